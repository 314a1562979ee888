"""A person's own copy holds all that is theirs, and nothing of anyone else."""

import json
import re
from zipfile import ZipFile

import numpy as np
import pytest

from facespan.errors import Forbidden, NotFound
from testkit.datasets import lfw_sets
from testkit.live import new_gallery
from tests.rules.conftest import faces
from tests.rules.conftest import gallery as gallery
from tests.rules.conftest import with_key as with_key


@pytest.fixture
def copy_of(tmp_path):
    def unpacked(gallery, subject):
        gallery.export_subject(subject, tmp_path / "copy.zip")
        with ZipFile(tmp_path / "copy.zip") as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        return json.loads(files["data.json"]), files

    return unpacked


def test_the_copy_has_details_faces_visits_and_events(sqlite_client, data, models, copy_of):
    gallery = new_gallery(sqlite_client, keep_faces=True)
    (_, own), (other_name, other) = list(lfw_sets().items())[:2]
    name = "<b>José"
    gallery.enroll(name, own[:3], metadata={"team": "<script>"})
    gallery.enroll("Bystander", other[:3], metadata={"team": "secret"})
    gallery.visits.post("door", own[3:5])
    gallery.visits.post("hall", other[3:5])
    forced = gallery.enroll(name, other[5:6], force=True)

    record, files = copy_of(gallery, name)
    assert (record["subject"], record["metadata"]) == (name, {"team": "<script>"})
    assert [each["file"] for each in record["samples"]] == [each.name for each in own[:3]]
    assert (forced.samples, record["left_out"]) == (4, {"samples": 1, "visits": 0})
    assert [each["camera"] for each in record["visits"]] == ["door"]
    assert [each["action"] for each in record["audit"]] == ["enroll", "enroll", "export_subject"]
    assert np.shape(json.loads(files["templates/samples.json"])) == (3, 128)
    page = files["index.html"].decode()
    pictures = re.findall(r'<img src="(.*?)"', page)
    assert sorted(pictures) == sorted(name for name in files if name.endswith((".png", ".jpg")))
    assert len(pictures) == 5
    assert not re.search("<b>|<script", page)
    assert not re.search(f"Bystander|secret|hall|{other_name}".encode(), b"".join(files.values()))


def test_a_print_of_the_person_is_in_it(sqlite_client, data, models, copy_of):
    gallery = new_gallery(sqlite_client)
    gallery.enroll("Ada", data / "camera/print_upright_control.mp4")
    assert gallery.visits.post("door", data / "camera/print_upright_control.mp4").subject is None
    record, files = copy_of(gallery, "Ada")
    assert [each["cause"] for each in record["visits"]] == ["not_live"]
    assert b"a picture of you" in files["index.html"]


def test_a_tie_is_left_out_until_a_merge_makes_it_one_persons(gallery, copy_of):
    for name in ("Ada", "Twin"):
        gallery.enroll(name, faces("P1"))
    gallery.suspend("Twin")
    gallery.resume("Twin")
    assert gallery.visits.post("door", faces("P1", 1)).cause == "tie"
    for name, other in [("Ada", b"Twin"), ("Twin", b"Ada")]:
        record, files = copy_of(gallery, name)
        assert (record["visits"], record["left_out"]["visits"]) == ([], 1)
        assert other not in b"".join(files.values())

    gallery.merge("Twin", "Ada")
    record, _ = copy_of(gallery, "Ada")
    assert (len(record["visits"]), record["left_out"]["visits"]) == (1, 0)
    assert {"suspend", "resume", "merge"} < {each["action"] for each in record["audit"]}


def test_it_takes_a_key_that_may_read_all_of_it(client, gallery, with_key, copy_of, tmp_path):
    gallery.enroll("Ada", faces("P1"))
    for scopes in (["export"], ["visits", "enroll", "match"]):
        with pytest.raises(Forbidden):
            copy_of(with_key(client, gallery, *scopes), "Ada")
    with pytest.raises(NotFound):
        copy_of(gallery, "Bob")
    assert not list(tmp_path.glob("*.zip"))
    assert copy_of(with_key(client, gallery, "export", "visits"), "Ada")[0]["subject"] == "Ada"
