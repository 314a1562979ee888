"""The API reference: its examples run, its page can make a call, and a client can be generated."""

import base64
import shutil
import subprocess

import orjson
from playwright.sync_api import sync_playwright

from facespan.api.app import describe_app
from testkit import datasets
from testkit.live import KEY, Server, new_gallery
from tests.conftest import require
from tests.service.training import uploads

SPEC = describe_app().openapi()
OPERATIONS = {
    operation["operationId"]: (method, path, operation)
    for path, methods in SPEC["paths"].items()
    for method, operation in methods.items()
}
JSON, FORM = "application/json", "multipart/form-data"


class Reader:
    """Sends each call as the page fills it in. A reader adds only photos and the ids of answers."""

    def __init__(self, http, photos):
        self.http, self.photos, self.tried = http, photos, set()

    def send(self, name, kind=None, files=None, or_status=None, token=None, **given):
        method, path, operation = OPERATIONS[name]
        values = {each["name"]: each.get("example") for each in operation.get("parameters", ())}
        values = {key: value for key, value in (values | given).items() if value is not None}
        query = {key: value for key, value in values.items() if f"{{{key}}}" not in path}
        content = operation.get("requestBody", {}).get("content", {})
        kind = kind or (FORM if FORM in content else next(iter(content), None))
        body = {"files": files} if files else self._body(kind, content[kind]) if kind else {}
        if token:
            body["headers"] = {"authorization": f"Bearer {token}"}
        with self.http.stream(method, path.format(**values), params=query, **body) as answer:
            assert answer.is_success or answer.status_code == or_status, (name, kind, answer.read())
            self.tried |= {name, (name, kind)}
            self.last_headers = answer.headers
            if answer.status_code != 204 and answer.headers["content-type"] == JSON:
                return orjson.loads(answer.read())
        return None

    def _body(self, kind, content):
        if kind == FORM:
            fields = resolved(content["schema"])["required"]
            return {"files": [(field, photo) for field in fields for photo in self.photos]}
        if kind != JSON:
            return {"content": content["example"]}
        text = orjson.dumps(content.get("example") or example_of(content["schema"]))
        photo = base64.b64encode(self.photos[0])
        return {
            "content": text.replace(b"BASE64_OF_A_PHOTO", photo),
            "headers": {"content-type": JSON},
        }


def first_photos():
    return next(iter(datasets.lfw_sets().values()))[:2]


def resolved(schema):
    return SPEC["components"]["schemas"].get(schema.get("$ref", "").rpartition("/")[2], schema)


def example_of(schema):
    fields = resolved(schema)["properties"]
    return {name: each.get("examples", [each.get("default")])[0] for name, each in fields.items()}


def test_every_example_runs(tmp_path, data, models):
    photos = [path.read_bytes() for path in first_photos()]
    with Server(tmp_path, models=models) as server:
        reader = Reader(server.client.http, photos)
        send = reader.send
        takes_a_set = [
            name
            for name, (_, _, operation) in OPERATIONS.items()
            if {FORM, JSON} <= operation.get("requestBody", {}).get("content", {}).keys()
        ]
        for kind in JSON, FORM:
            send("put_gallery")
            for name in takes_a_set:
                send(name, kind)
            if kind == JSON:
                send("import_gallery", "text/plain")
                send("erase_gallery")

        first, second = (each["id"] for each in send("read_subject")["sample_details"])
        send("read_face", id=first)
        send("enroll_set", subject="Grace")
        send("enroll_set", subject="Ada Lovelace")
        send("evaluate_gallery")
        visit = send("list_visits")["visits"][0]["id"]
        for name in "read_visit", "read_visit_face", "name_visit", "enroll_from_visit":
            send(name, id=visit)
        send("erase_visit", id=visit)
        send("change_subject")
        send("move_sample", id=second)
        send("merge_subject")
        send(
            "erase_sample",
            subject="Grace",
            id=send("read_subject", subject="Grace")["sample_details"][0]["id"],
        )
        send("enroll_set")
        session = send("open_session")
        send("read_prompt", token=session["token"])
        send("send_frames", token=session["token"])
        send("read_session", id=session["id"])
        send("read_lock")
        send("lift_lock")
        send("export_subject")
        send("erase_subject")
        send("check_erasure", receipt=reader.last_headers["Erasure-Receipt"])
        send("revoke_key", id=send("create_key")["id"])

        send("report_camera")
        send("forget_camera")

        training = [("files", each) for each in uploads.images().items()]
        send("train_mapper", files=[*training, ("labels", uploads.labels())], crop="aligned")
        send("erase_mapper", mapper="office")
        send("start_encryption", or_status=409)  # This server has no key.
        send("start_rebuild")
        send("read_rebuild")
        send("cancel_rebuild", or_status=409)  # It may be done already.
        for name in OPERATIONS.keys() - reader.tried:
            send(name)


def test_the_page_makes_a_call_and_loads_nothing_from_another_host(sqlite_server, data):
    gallery = new_gallery(sqlite_server.client)
    program = shutil.which("chromium")
    require(program, "chromium on the PATH")
    flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    urls, errors = [], []
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=flags) as chromium,
    ):
        page = chromium.new_page()
        page.set_default_timeout(120_000)
        page.on("request", lambda request: urls.append(request.url))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(f"{sqlite_server.url}/docs#/subjects/enroll_set")
        page.get_by_role("button", name="Authorize", exact=True).click()
        page.locator(".modal-ux input").first.fill(KEY)
        page.keyboard.press("Enter")
        page.locator(".close-modal").click()
        page.get_by_placeholder("gallery").fill(gallery.name)
        page.locator("input[type=file]").set_input_files(first_photos()[0])
        page.locator(".json-schema-form-item-add").last.click()  # This row stays empty.
        with page.expect_response("**/samples*") as sent:
            page.get_by_role("button", name="Execute").click()
        assert sent.value.status == 201, (sent.value.url, sent.value.text())
        page.locator("#operations-matching-identify_set .opblock-summary-control").click()
        example = page.locator("#operations-matching-identify_set .response .example").first
        answer = orjson.loads(example.inner_text())
        assert (answer["decision"], answer["cause"], answer["tied"]) == ("match", None, [])
    assert errors == []
    assert all(url.startswith((sqlite_server.url, "data:")) for url in urls)


def test_openapi_python_client_generates_every_call(tmp_path):
    """The tool needs an older httpx than we do, so it must be installed apart, as by pipx."""
    program = shutil.which("openapi-python-client")
    require(program, "openapi-python-client on the PATH")
    (tmp_path / "openapi.json").write_bytes(orjson.dumps(SPEC))
    command = [program, "generate", "--path", "openapi.json", "--meta", "none"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert {file.stem for file in tmp_path.glob("*/api/*/[a-z]*.py")} == OPERATIONS.keys()
