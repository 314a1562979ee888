"""A mapper's life: training, use, moving and erasure."""

import base64
import json

import pytest

from facespan import synthetic
from facespan.client.mapper import TrainingFailed
from facespan.errors import Conflict, Invalid, ModelsUnavailable, NotFound, TooLarge, Unreadable
from testkit.live import Server, new_gallery
from tests.service.training.uploads import images, labels, new_mapper, start, zipped

CSV = labels().encode()


def test_a_mapper_is_trained_used_and_erased(client):
    mapper = start(client, people=12)
    info = mapper.wait()
    assert (info.status, info.progress, info.transform) == ("ready", 1, "linear")
    assert [(n.name, n.kind, n.values) for n in info.nuisances] == [
        ("azimuth", "continuous", [-45.5, 0, 45.5])
    ]
    metrics = info.metrics
    assert (metrics.subjects, metrics.held_out_subjects, metrics.images) == (12, 4, 36)
    assert metrics.rank1.after > metrics.rank1.before
    assert metrics.discriminability.after > metrics.discriminability.before
    assert info in client.mappers()

    gallery = new_gallery(client, space="invariant", crop="aligned", mapper=mapper.name)
    for person in range(100, 105):
        gallery.enroll(f"p{person}", [synthetic.photo(person, (-45, 0))])
    assert gallery.identify([synthetic.photo(102, (45, 0))]).candidates[0].subject == "p102"

    with pytest.raises(Conflict, match="never change"):
        mapper.train(images(), CSV, crop="aligned")
    with pytest.raises(Conflict, match="in use"):
        mapper.erase()
    gallery.erase()
    mapper.erase()
    with pytest.raises(NotFound):
        mapper.info()


def test_the_built_in_mapper_cannot_be_erased_or_replaced(sqlite_client):
    with pytest.raises(Conflict):
        sqlite_client.mapper().erase()
    with pytest.raises(Conflict):
        sqlite_client.mapper().train(images(), CSV, crop="aligned")


def test_options_choose_the_transform_and_the_kind_of_nuisance(sqlite_client):
    mapper = start(
        sqlite_client, transform="rotation", invariance="sequential", discrete=["Azimuth"]
    )
    info = mapper.wait()
    assert (info.transform, info.invariance) == ("rotation", "sequential")
    (feature,) = mapper.features([synthetic.photo(100, (45, 0))], crop="aligned").features
    assert feature.nuisance == {"azimuth": "45.5"}


def test_files_that_cannot_be_used_are_skipped_and_named_only_to_admins(sqlite_client):
    files = images() | {"p0/0.png": b"broken", "unlisted.png": synthetic.photo(9)}
    mapper = new_mapper(sqlite_client).train(files, CSV, crop="aligned")
    info = mapper.wait()
    assert {each.name for each in info.skipped_files} == {"p0/0.png", "unlisted.png"}
    key = sqlite_client.create_key("reader", ["match"]).key
    shown = sqlite_client.http.get(mapper.path, headers={"authorization": f"Bearer {key}"}).json()
    assert (shown["skipped"], shown["skipped_files"]) == (2, [])


def test_training_that_fails_says_why_and_cannot_be_used(client):
    mapper = new_mapper(client).train(dict.fromkeys(images(), b"broken"), CSV, crop="aligned")
    with pytest.raises(TrainingFailed, match="18 of 18 files"):
        mapper.wait()
    with pytest.raises(Conflict, match="failed"):
        new_gallery(client, space="invariant", mapper=mapper.name)
    mapper.erase()


def test_a_job_whose_mapper_is_erased_cannot_write_to_its_successor(client):
    mapper = start(client, people=30)
    mapper.erase()
    assert mapper.train(images(), CSV, crop="aligned").wait().metrics.subjects == 6


def test_a_folder_for_each_person_is_enough(sqlite_client, data, models):
    people = sorted((data / "pointing04").glob("Person*"))[:6]
    files = {f"{p.name}/{f.name}": f for p in people for f in sorted(p.glob("*.jpg"))[::5]}
    info = new_mapper(sqlite_client).train(files).wait()
    yaw, light = info.nuisances
    assert (yaw.name, light.name) == ("yaw", "light")
    assert yaw.values[0] < -40 < 40 < yaw.values[-1]
    assert info.metrics.rank1.after > info.metrics.rank1.before


def test_an_export_carries_the_mapper(client):
    mapper, probe = start(client), [synthetic.photo(100, (30, 0))]
    digest = mapper.wait().digest
    gallery = new_gallery(client, space="invariant", crop="aligned", mapper=mapper.name)
    gallery.enroll("Ada", [synthetic.photo(100)])
    before = gallery.identify(probe).candidates
    export = client.http.get(f"{gallery.path}/export").content
    gallery.erase()
    mapper.erase()

    first, rest = export.split(b"\n", 1)
    header = json.loads(first)
    header["mapper"] = base64.b64encode(base64.urlsafe_b64decode(header["mapper"])[:-99]).decode()
    damaged = json.dumps(header).encode() + b"\n" + rest
    refusal = client.http.post(f"{gallery.path}/import", content=damaged)
    assert (refusal.status_code, "damaged" in refusal.text) == (422, True)

    client.http.post(f"{gallery.path}/import", content=export).raise_for_status()
    assert mapper.info().digest == digest
    assert gallery.identify(probe).candidates == before


@pytest.mark.parametrize(
    ("files", "error", "message"),
    [
        (zipped(images()) | images(), Invalid, "one zip and nothing else"),
        ({"cut.zip": zipped(images())["faces.zip"][:-50]}, Unreadable, "cut off"),
        (zipped({".DS_Store": b""}), Invalid, "none was sent"),
    ],
    ids=["mixed", "cut off", "empty"],
)
def test_a_bad_upload_is_refused(sqlite_client, files, error, message):
    with pytest.raises(error, match=message):
        new_mapper(sqlite_client).train(files, CSV, crop="aligned")


def test_limits_and_missing_models_are_answered_at_once(tmp_path):
    limits = {"max_training_bytes": 1_000_000, "max_training_files": 18}
    with Server(tmp_path, models=tmp_path, **limits) as server:
        mapper = new_mapper(server.client)
        for files, setting in (
            (zipped({"zeros.png": bytes(1_000_001)}), "BYTES"),
            (images(7), "FILES"),
            (zipped(images(7)), "FILES"),
            (zipped({f"{number}/": b"" for number in range(100)}), "FILES"),
        ):
            with pytest.raises(TooLarge, match=f"FACESPAN_MAX_TRAINING_{setting}"):
                mapper.train(files, CSV, crop="aligned")
        with pytest.raises(ModelsUnavailable):
            mapper.train(images(), CSV)
        assert mapper.train(images(), CSV, crop="aligned").wait().status == "ready"
        assert server.client.mapper().features([synthetic.photo(1)], crop="aligned").features


def test_a_crash_ends_in_failed(tmp_path):
    server = Server(tmp_path).start()
    try:
        name = start(server.client, people=60).name
    finally:
        server.kill()
    with server:
        mapper = server.client.mapper(name)
        with pytest.raises(TrainingFailed, match="server stopped"):
            mapper.wait()
        mapper.erase()
        assert mapper.train(images(), CSV, crop="aligned").wait().status == "ready"
