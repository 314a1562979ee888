import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from facespan import synthetic
from facespan.decisions.cohort import MIN_SUBJECTS
from testkit import files
from testkit.added_model import two_models as two_models
from testkit.live import new_gallery
from tests.conftest import require
from tests.console.tab import Tab, scene

TIMEOUT_MS = 120_000  # Generous, for a busy machine.
FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--use-fake-device-for-media-stream",
)


@pytest.fixture(scope="package")  # Playwright holds the thread's event loop for as long as it runs.
def window(tmp_path_factory):
    """Its camera films the rendered person 0."""
    program = shutil.which("chromium")
    require(program, "chromium on the PATH")
    film = tmp_path_factory.mktemp("camera") / "film.mjpeg"
    film.write_bytes(b"".join(scene({0: (200, 70)}, (turn, 0)) for turn in range(-30, 31)))
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        flags = [*FLAGS, f"--use-file-for-fake-video-capture={film}"]
        with playwright.chromium.launch(executable_path=program, args=flags) as chromium:
            window = chromium.new_context(viewport={"width": 1200, "height": 800})
            window.set_default_timeout(TIMEOUT_MS)
            window.new_page()  # Without a tab the window closes, and opening it again is slow.
            yield window


@pytest.fixture
def tab(window, sqlite_server):
    """Any test fails on an error in the page, or a request to another origin."""
    window.clear_permissions()
    with window.new_page() as page:
        tab = Tab(page, sqlite_server.url)
        yield tab
    assert tab.faults == []


@pytest.fixture
def gallery(sqlite_client):
    return new_gallery(sqlite_client, space="pixels", crop="aligned")


@pytest.fixture(scope="package")
def calibrated(sqlite_client):
    """A gallery of the rendered people 1, 2 and so on. Tests leave it as they find it."""
    gallery = new_gallery(sqlite_client, space="pixels", crop="aligned")
    for person in range(1, MIN_SUBJECTS + 2):
        gallery.enroll(f"person {person}", synthetic.photos(person, 8))
    return gallery


@pytest.fixture(scope="package")
def photos(data, models):
    """The photos of some LFW people, by the names that these tests give them."""
    names = ["Ada", "Grace", "Alan", "stranger"]
    sets = files.people(data, 8)[4:]
    return {
        name: [path.read_bytes() for path in paths] for name, paths in zip(names, sets, strict=True)
    }


@pytest.fixture(scope="package")
def two_people(photos):
    """A photo of Ada and Alan, side by side."""
    placed = (photos["Ada"][3], 0, 0, 250), (photos["Alan"][3], 250, 0, 250)
    return files.saved(files.scene((500, 250), *placed))


@pytest.fixture(scope="package")
def staff(sqlite_client, photos):
    """A gallery with kept faces, and three photos of each person. Tests leave it as it is."""
    gallery = new_gallery(sqlite_client, keep_faces=True)
    for name in ("Ada", "Grace", "Alan"):
        gallery.enroll(name, photos[name][:3])
    gallery.set_metadata("Ada", {"Department": "Analysis"})
    return gallery
