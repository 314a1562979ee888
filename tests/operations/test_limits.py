import socket
from contextlib import suppress

import pytest

from facespan import errors
from facespan.api.bodies.json_sets import MAX_NUMBERS
from facespan.schemas.subjects import MAX_METADATA_DEPTH
from facespan.settings import KIB, MIB, Limits
from testkit.drills.fuzz import fuzz
from testkit.drills.limits import JSON, TRIALS, try_limits
from testkit.drills.usage import spending
from testkit.live import Server, new_gallery
from testkit.vectors import DIMENSION, lines, person

SMALL = Limits(
    max_request_bytes=2 * MIB,
    max_files=20,
    max_jpeg_megapixels=2,
    max_image_megapixels=1,
    max_video_seconds=5,
    max_request_megapixels=4,
    max_training_bytes=4 * MIB,
    max_training_files=30,
    max_samples=50,
    max_metadata_bytes=KIB,
)


@pytest.fixture(scope="module")
def server(tmp_path_factory, models):
    folder = tmp_path_factory.mktemp("limits")
    with Server(folder, models=models, workers=2, **SMALL.model_dump()) as server:
        yield server


@pytest.fixture
def gallery(sqlite_client):
    return new_gallery(sqlite_client, space="vectors", dimension=DIMENSION)


@pytest.mark.parametrize("name", Limits.model_fields)
def test_a_limit_admits_its_value_and_refuses_more(server, name):
    assert name in TRIALS
    try_limits(server, SMALL, [name], max_mb=2000)


def test_a_body_of_unstated_length_is_bounded_but_an_import_is_not(server):
    gallery = new_gallery(server.client, space="vectors", dimension=DIMENSION)
    blank = [b" " * MIB + b"\n"] * 3
    assert server.client.http.post("/v1/compare", content=iter(blank)).status_code == 413
    assert gallery.import_([*blank, lines({"ada": person(1)})]).imported == 1
    with pytest.raises(errors.TooLarge, match="FACESPAN_MAX_REQUEST_BYTES"):
        gallery.import_([b" " * MIB] * 3)


def test_samples_count_across_additions_and_in_imports(server):
    gallery = new_gallery(server.client, space="vectors", dimension=DIMENSION)
    gallery.import_(lines({"ada": person(1, SMALL.max_samples)}))
    with pytest.raises(errors.TooLarge, match="FACESPAN_MAX_SAMPLES"):
        gallery.enroll("ada", person(1, 1, draw=1))
    with pytest.raises(errors.TooLarge, match="FACESPAN_MAX_SAMPLES"):
        gallery.import_(lines({"bob": person(2, SMALL.max_samples + 1)}))
    assert [each.samples for each in gallery.subjects()] == [SMALL.max_samples]


def test_random_requests_get_no_5xx_and_only_documented_answers(server):
    assert fuzz(server, examples=5, phases="examples,fuzzing")["cases"] > 100


@pytest.mark.parametrize("call", ["identify", "import"])
@pytest.mark.parametrize("value", [b"1,", b"[],", b"{},", b'"",'])
def test_json_that_would_swell_is_refused_before_it_is_parsed(sqlite_server, gallery, call, value):
    body = b'{"vectors": [[' + value * MAX_NUMBERS + b"1]]}"
    with spending(sqlite_server) as spent:
        answer = sqlite_server.client.http.post(
            f"{gallery.path}/{call}", content=body, headers=JSON
        )
    assert answer.status_code == 413
    assert spent["peak_rise_mb"] < 4 * len(body) / 1e6


def test_the_deepest_metadata_survives_every_answer(sqlite_client, gallery):
    metadata = {}
    for _ in range(MAX_METADATA_DEPTH - 1):
        metadata = {"a": metadata}
    gallery.enroll("ada", person(1))
    gallery.set_metadata("ada", metadata)
    gallery.import_(b"".join(gallery.export()), "replace")
    assert gallery.identify(person(1)).candidates[0].metadata == metadata
    with pytest.raises(errors.Invalid, match="nested"):
        gallery.set_metadata("ada", {"a": metadata})


def test_endless_headers_are_cut_off(sqlite_server):
    sent = 0
    with socket.create_connection(("127.0.0.1", sqlite_server.port)) as caller:
        caller.sendall(b"GET /healthz HTTP/1.1\r\nLong: ")
        with suppress(ConnectionError):
            while sent < 64 * MIB:
                sent += caller.send(b"a" * MIB)
    assert sent < 64 * MIB
