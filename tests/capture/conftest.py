import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect, sync_playwright

from testkit.live import new_gallery
from tests.capture.visitor import Film, Visitor
from tests.conftest import require
from tests.console.conftest import FLAGS, TIMEOUT_MS

INSECURE_HOST = "insecure.test"  # The browser trusts 127.0.0.1 as it does https.


@pytest.fixture(scope="package")
def film(tmp_path_factory, data):
    return Film(tmp_path_factory.mktemp("camera") / "film.mjpeg")


@pytest.fixture(scope="package")
def chromium(film):
    program = shutil.which("chromium")
    require(program, "chromium on the PATH")
    expect.set_options(timeout=TIMEOUT_MS)
    flags = [
        *FLAGS,
        f"--use-file-for-fake-video-capture={film.path}",
        f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1",
    ]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=flags) as chromium,
    ):
        yield chromium


@pytest.fixture
def visitor(chromium, film):
    """With a phone. Any test fails on an error in the page, such as a breach of its policy."""
    film.of_wall()
    phone = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}
    with chromium.new_context(permissions=["camera"], **phone) as window:
        window.set_default_timeout(TIMEOUT_MS)
        visitor = Visitor(window.new_page())
        yield visitor
    assert visitor.faults == []


@pytest.fixture
def gallery(sqlite_client, models):
    return new_gallery(sqlite_client)


@pytest.fixture(scope="package")
def shop(sqlite_server):
    """Another origin, with a strict policy. `shop(token)` is a page with the element."""
    facespan = sqlite_server.url
    policy = (
        f"default-src 'none'; script-src {facespan}; connect-src {facespan}; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    )

    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("content-type", "text/html; charset=utf-8")
            self.send_header("content-security-policy", policy)
            self.end_headers()
            page = f"""<!doctype html><meta name="viewport" content="width=device-width">
                <facespan-capture {unquote(self.path[1:])}></facespan-capture>
                <script type="module" src="{facespan}/capture/element.js"></script>"""
            self.wfile.write(page.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever).start()
        yield lambda token: f"http://localhost:{server.server_port}/token={token}"
        server.shutdown()
