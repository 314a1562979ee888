"""Kept faces, and the details of each sample."""

import io
import secrets
from datetime import UTC, datetime

import numpy as np
import orjson
import pytest
from PIL import Image

from facespan import errors
from facespan.client import Client
from facespan.synthetic import photos
from testkit.drills.residue import on_disk
from testkit.files import people
from testkit.live import new_gallery
from testkit.vectors import DIMENSION, person

KEEPING = {"space": "pixels", "crop": "aligned", "keep_faces": True}


def faces_of(gallery, name):
    details = gallery.subject(name).sample_details
    return [gallery.face(name, each.id) if each.has_face else None for each in details]


def pieces(png):
    """Short enough that most do not span two of SQLite's pages."""
    return [png[start : start + 40] for start in range(200, len(png) - 100, 500)]


def noise(seed=None):
    """Unlike two faces with flat backgrounds, two of these share no bytes."""
    return np.random.default_rng(seed).integers(256, size=(112, 112, 3), dtype=np.uint8)


def test_a_face_is_kept_without_loss(client):
    gallery, pixels = new_gallery(client, **KEEPING), noise(0)
    [sample_id] = gallery.enroll("ada", pixels).inputs[0].samples
    assert np.array_equal(Image.open(io.BytesIO(gallery.face("ada", sample_id))), pixels)
    assert [each.portrait for each in gallery.subjects()] == [sample_id]


def test_no_face_is_kept_by_default_and_a_repeated_photo_attaches_it(pixels):
    first, second = (each.samples[0] for each in pixels.enroll("ada", photos(1, 2)).inputs)
    with pytest.raises(errors.NotFound) as refusal:
        pixels.face("ada", first)
    assert refusal.value.cause == "face_not_kept"
    enrolled_at = pixels.subject("ada").enrolled_at
    again = pixels.create(keep_faces=True).enroll("ada", photos(1, 2)[1:])
    assert (again.samples, again.faces_attached, again.duplicate_of) == (2, 1, {0: second})
    assert [bool(png) for png in faces_of(pixels, "ada")] == [False, True]
    assert pixels.subject("ada").enrolled_at == enrolled_at
    pixels.create(keep_faces=False).create(keep_faces=True)
    assert faces_of(pixels, "ada") == [None, None]


@pytest.mark.parametrize("how", ["sample", "subject", "gallery", "setting", "replace"])
def test_on_sqlite_an_erased_face_is_in_no_file(sqlite_server, how):
    gallery = new_gallery(sqlite_server.client, **KEEPING)
    sample_id = gallery.enroll("ada", [noise(), noise()]).inputs[0].samples[0]
    traces = pieces(gallery.face("ada", sample_id))
    assert any(trace in on_disk(sqlite_server) for trace in traces)
    line = orjson.dumps({"subject": "ada", "vectors": [[1] * gallery.info().dimension]})
    {
        "sample": lambda: gallery.erase_sample("ada", sample_id),
        "subject": lambda: gallery.erase_subject("ada"),
        "gallery": gallery.erase,
        "setting": lambda: gallery.create(keep_faces=False),
        "replace": lambda: gallery.import_(line, "replace"),
    }[how]()
    files = on_disk(sqlite_server)
    assert not any(trace in files for trace in traces)


@pytest.mark.parametrize("scope", ["match", "add", "visits"])
def test_a_face_needs_the_scope_enroll(sqlite_server, scope):
    gallery = new_gallery(sqlite_server.client, **KEEPING)
    [sample_id] = gallery.enroll("ada", photos(1, 1)).inputs[0].samples
    key = sqlite_server.client.create_key(scope, [scope]).key
    with Client(sqlite_server.url, key) as limited, pytest.raises(errors.Forbidden):
        limited.gallery(gallery.name).face("ada", sample_id)


def test_an_export_carries_the_faces(sqlite_server, postgres_server):
    original = new_gallery(sqlite_server.client, **KEEPING)
    for number, name in enumerate(["ada", "bob"]):
        original.enroll(name, photos(number, 2))
    backup = b"".join(original.export())
    copy = postgres_server.client.gallery(secrets.token_hex(4))
    with pytest.raises(errors.Invalid, match="cut off"):
        copy.import_(b"".join(backup.splitlines(keepends=True)[:4]))
    copy.import_(backup, "skip")
    assert b"".join(copy.export()) == backup
    assert faces_of(copy, "bob") == faces_of(original, "bob")

    not_keeping = new_gallery(sqlite_server.client, **KEEPING | {"keep_faces": False})
    assert not_keeping.import_(backup).faces_dropped == 4
    assert faces_of(not_keeping, "bob") == [None, None]
    not_keeping.create(keep_faces=True).import_(backup, "skip")
    assert faces_of(not_keeping, "bob") == faces_of(original, "bob")

    face = orjson.loads(backup.splitlines()[-2])
    with pytest.raises(errors.Invalid, match="PNG"):
        copy.import_(orjson.dumps(face | {"face": face["face"][:400]}))


def test_the_details_show_which_sample_is_someone_else(sqlite_client, models, data):
    own, other = people(data, 2)
    gallery, started = new_gallery(sqlite_client, keep_faces=True), datetime.now(UTC)
    gallery.enroll("ada", own[:4])
    gallery.enroll("ada", other[:1], force=True)
    details = gallery.subject("ada").sample_details
    assert [each.doubtful for each in details] == [False] * 4 + [True]
    assert details[-1].agreement < min(each.agreement for each in details[:-1]) - 0.2
    assert all(0.5 < each.quality < 1.5 for each in details)
    assert started < details[0].added_at < details[-1].added_at


def test_a_sharper_photo_of_a_stranger_does_not_become_the_portrait(sqlite_client, models, data):
    (own, other), gallery = people(data, 2), new_gallery(sqlite_client, keep_faces=True)
    gallery.enroll("ada", own[:2])
    gallery.enroll("ada", other, force=True)
    details = gallery.subject("ada").sample_details
    assert max(details, key=lambda each: each.quality) in details[2:]
    assert next(gallery.subjects()).portrait in [each.id for each in details[:2]]


def test_adding_a_sample_does_not_rewrite_the_others(sqlite_server):
    gallery = new_gallery(sqlite_server.client, space="vectors", dimension=DIMENSION)
    gallery.erase_sample("ada", gallery.enroll("ada", person(1, 2000)).inputs[0].samples[0])
    gallery.enroll("ada", person(1, 1, draw=1))  # The erasure has emptied the write-ahead log.
    assert (sqlite_server.data / "facespan.db-wal").stat().st_size < 50_000
