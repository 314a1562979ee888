"""Mappers that a user trains on the face model's vectors."""

import base64
import json

import numpy as np
import pytest

from benchmarks.rigs import Faces
from facespan import errors
from facespan.client import Client
from facespan.client.mapper import TrainingFailed
from testkit import rigs
from testkit.live import new_gallery
from tests.service.training import uploads

FITTED, TESTED, SHOTS = 20, 14, 10


@pytest.fixture(scope="module")
def rig(data, models):
    return rigs.pie(SHOTS, placed=False, people=FITTED + TESTED)


@pytest.fixture(scope="module")
def mapper(sqlite_client, rig):
    mapper = rigs.train(sqlite_client, "five cameras", rig[:FITTED])
    mapper.wait()
    return mapper


@pytest.fixture(scope="module")
def vectors(sqlite_client, rig):
    """(people, shots, dimension)"""
    found = sqlite_client.faces([shot.file for own in rig for shot in own], crop="aligned")
    return np.reshape([each.vector for each in found.faces], (len(rig), SHOTS, -1))


def enrolled(client, vectors, **settings):
    gallery = new_gallery(client, crop="aligned", **settings)
    for person, own in enumerate(vectors):
        gallery.enroll(f"p{person}", own, force=True)
    return gallery


def angles(gallery, probe):
    return {each.subject: each.angle for each in gallery.identify(probe).candidates}


def test_it_names_more_of_the_people_that_it_never_saw(sqlite_client, rig, mapper, vectors):
    info = mapper.info()
    assert (info.model, info.dimension, info.metrics.subjects) == ("sface", 128, FITTED)
    assert info.metrics.rank1.after > info.metrics.rank1.before
    people = np.repeat(np.arange(TESTED), SHOTS)
    faces = Faces(np.vstack(vectors[FITTED:]), people, np.ones(len(people)))
    raw, mapped = faces.errors(sqlite_client, mapper=mapper.name, crop="aligned")
    assert mapped < raw


def test_it_estimates_the_camera_unless_it_is_told(rig, mapper, vectors):
    found = mapper.features(np.vstack(vectors[FITTED:]), crop="aligned").features
    cameras = [shot.camera for own in rig[FITTED:] for shot in own]
    assert np.mean([f.nuisance["camera"] == c for f, c in zip(found, cameras, strict=True)]) > 0.4
    assert 0 <= found[0].nuisance["sunglasses"] <= 1
    told = mapper.features(vectors[-1], crop="aligned", known={"camera": "c05"}).features
    assert {each.nuisance["camera"] for each in told} == {"c05"}


def test_a_gallery_takes_it_up_and_drops_it_without_enrolling_again(sqlite_client, mapper, vectors):
    known, probe = vectors[FITTED:, :4], vectors[FITTED, 4:7]
    gallery = enrolled(sqlite_client, known)
    gallery.visits.post("door", probe)
    before, visit = angles(gallery, probe), gallery.visits.search(probe).matches[0]

    assert gallery.use_mapper(mapper.name).mapper == mapper.name
    assert gallery.create(keep_faces=True).info().mapper == mapper.name
    from_the_start = enrolled(sqlite_client, known, mapper=mapper.name)
    assert angles(gallery, probe) == pytest.approx(angles(from_the_start, probe), abs=1e-4)
    assert angles(gallery, probe) != pytest.approx(before, abs=1e-2)
    assert gallery.visits.search(probe).matches[0].angle == pytest.approx(visit.angle, abs=1e-2)
    with pytest.raises(errors.Conflict, match="set their `mapper` to null"):
        mapper.erase()

    assert gallery.use_mapper(None).mapper is None
    assert angles(gallery, probe) == pytest.approx(before, abs=1e-4)


def test_its_gallery_names_its_people_and_no_stranger(sqlite_client, rig, mapper, vectors):
    gallery = enrolled(sqlite_client, vectors[FITTED::2, :6], mapper=mapper.name)
    named = [gallery.identify(own[6:]).subject for own in vectors[FITTED::2]]
    assert sum(name == f"p{person}" for person, name in enumerate(named)) >= TESTED // 4
    strangers = np.vstack(vectors[FITTED + 1 :: 2])
    assert not any(gallery.identify([each]).subject for each in strangers)
    assert gallery.identify([rig[FITTED][0].file]).subject == "p0"


def test_a_gallery_trains_one_on_its_visits_and_an_export_carries_it(
    client, rig, vectors, tmp_path
):
    gallery = enrolled(client, vectors[:17, :2])
    for person, own in enumerate(vectors[:17]):
        for vector, shot in zip(own[2:6], rig[person][2:6], strict=True):
            visit = gallery.visits.post(shot.camera, [vector])
            gallery.visits.name(visit.id, f"p{person}", linked=False, force=True)
    gallery.visits.post("seen by strangers alone", vectors[-1, :1])
    gallery.suspend("p0")
    gallery.erase_subject("p1")
    mapper = uploads.new_mapper(client).train_on_gallery(gallery.name)
    info = mapper.wait()
    assert (info.crop, info.metrics.subjects, info.metrics.images) == ("aligned", 15, 15 * 6)
    assert set(info.nuisances[0].values) == {"(enrolled)", "c05", "c07", "c09", "c27", "c29"}

    gallery.use_mapper(mapper.name)
    before = angles(gallery, vectors[2, 6:])
    gallery.export_to(export := tmp_path / "export.ndjson")
    gallery.erase()
    mapper.erase()
    gallery.import_(export)
    assert mapper.info().digest == info.digest
    assert angles(gallery, vectors[2, 6:]) == pytest.approx(before, abs=1e-4)
    assert gallery.identify(vectors[0, :2]).cause == "suspended"

    gallery.erase_subject("p2")
    with pytest.raises(errors.Invalid, match=r"needs 15 people.*There are 14"):
        uploads.new_mapper(client).train_on_gallery(gallery.name)


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file["scores"]["mapper"]["mean"].pop(),
        lambda file: file["scores"]["mapper"]["nuisances"].pop(),
        lambda file: file["scores"]["centre"].update({"age*age": 1}),
        lambda file: file["scores"]["centre"].update({"one*one": float("nan")}),
        lambda file: file["scores"]["spread"].clear(),
    ],
)
def test_a_damaged_mapper_in_an_export_is_refused(sqlite_client, mapper, damage, tmp_path):
    export = new_gallery(sqlite_client, crop="aligned", mapper=mapper.name).export()
    header = json.loads(b"".join(export).splitlines()[0])
    damage(file := json.loads(base64.urlsafe_b64decode(header["mapper"])))
    header["mapper"] = base64.urlsafe_b64encode(json.dumps(file).encode()).decode()
    header["settings"]["mapper"] = "damaged"
    (path := tmp_path / "export.ndjson").write_text(json.dumps(header))
    with pytest.raises(errors.Invalid, match="file is damaged"):
        sqlite_client.gallery("damaged").import_(path)


def test_a_mapper_is_refused_where_it_does_not_belong(sqlite_client, rig, mapper):
    with pytest.raises(errors.Invalid, match="trained with the crop aligned"):
        new_gallery(sqlite_client).use_mapper(mapper.name)
    with pytest.raises(errors.Invalid, match="belongs to the space invariant"):
        new_gallery(sqlite_client).use_mapper("builtin")
    with pytest.raises(errors.Invalid, match="belongs to the space embedding"):
        new_gallery(sqlite_client, space="invariant", mapper=mapper.name)
    with pytest.raises(errors.Invalid, match="cannot render"):
        mapper.render([rig[0][0].file])
    with pytest.raises(errors.Conflict, match="cannot change"):
        new_gallery(sqlite_client, space="invariant").use_mapper(mapper.name)


def test_too_few_people_are_refused_before_or_after_their_files_are_read(sqlite_client, rig):
    with pytest.raises(errors.Invalid, match=r"needs 15 people.*There are 14"):
        rigs.train(sqlite_client, "few", rig[:14])
    unreadable = [rigs.Shot(b"no image", "c27")] * 2
    mapper = rigs.train(sqlite_client, "few", [*(own[:2] for own in rig[:14]), unreadable])
    with pytest.raises(TrainingFailed, match=r"2 of 30 files could not be used.*There are 14"):
        mapper.wait()


def test_a_key_for_one_gallery_may_take_a_mapper_up_but_not_train_one(sqlite_server, mapper):
    name = new_gallery(sqlite_server.client, crop="aligned").name
    key = sqlite_server.client.create_key(name, ["admin"], [name]).key
    with Client(sqlite_server.url, key) as limited:
        assert limited.gallery(name).use_mapper(mapper.name).mapper == mapper.name
        with pytest.raises(errors.Forbidden):
            limited.mapper("own").train_on_gallery(name)


def test_the_command_line_trains_uses_and_drops_one(facespan, sqlite_client, vectors):
    gallery = enrolled(sqlite_client, vectors[:15, :3])
    assert "Rank-1" in facespan("mapper", "train", "door", "-g", gallery.name).stdout
    facespan("mapper", "use", "door", "-g", gallery.name)
    assert gallery.info().mapper == "door"
    facespan("mapper", "use", "--drop", "-g", gallery.name)
    facespan("mapper", "erase", "door", "--yes")
