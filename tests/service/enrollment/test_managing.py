"""What an HR system does to subjects: metadata, searching, suspending and merging."""

import pytest

from facespan import errors
from facespan.client import Client
from facespan.synthetic import photos
from testkit.files import people
from testkit.live import new_gallery
from testkit.vectors import DIMENSION, angles, lines, person

NAMES = ["Zoë O\u2019Neil", "ada lovelace", "Łukasz Groß", "Émile_Borel", "李明", "100%"]


def names(gallery, *search, **options):
    return [each.subject for each in gallery.subjects(*search, **options)]


def cause(error, call, *arguments, **options):
    with pytest.raises(error) as refusal:
        call(*arguments, **options)
    return refusal.value.cause


def test_metadata_comes_with_an_enrollment(vectors, pixels):
    for gallery, faces in (vectors, person(1)), (pixels, photos(1, 1)):
        gallery.enroll("ada", faces, metadata={"team": "é"})
        gallery.enroll("ada", faces)
        assert gallery.subject("ada").metadata == {"team": "é"}
        gallery.enroll("ada", faces, metadata={"floor": 3})
        assert gallery.subject("ada").metadata == {"floor": 3}


def test_of_two_editors_the_second_is_refused(client, vectors):
    vectors.enroll("ada", person(1))
    etag = client.http.get(f"{vectors.path}/subjects/ada").headers["etag"]
    saved = vectors.set_metadata("ada", {"editor": 1}, if_match=etag)
    with pytest.raises(errors.PreconditionFailed):
        vectors.set_metadata("ada", {"editor": 2}, if_match=etag)
    assert vectors.subject("ada") == saved
    vectors.set_metadata("ada", {"editor": 2}, if_match=f"W/{saved.etag}")


def test_a_key_that_adds_cannot_erase_or_overwrite(sqlite_server):
    owner = new_gallery(sqlite_server.client, space="vectors", dimension=DIMENSION)
    with Client(sqlite_server.url, sqlite_server.client.create_key("desk", ["add"]).key) as desk:
        gallery = desk.gallery(owner.name)
        gallery.enroll("ada", person(1), metadata={"team": 1})
        gallery.enroll("ada", person(1, draw=1), metadata={"team": 1})
        gallery.import_(lines({"bob": person(2)}))
        before = b"".join(owner.export())
        for call in (
            lambda: gallery.enroll("ada", person(1, draw=2), metadata={"team": 2}),
            lambda: gallery.enroll("ada", person(3), force=True),
            lambda: gallery.import_(lines({"ada": person(3)}), "replace"),
            lambda: gallery.erase_subject("ada"),
            lambda: gallery.merge("ada", "bob"),
            lambda: gallery.suspend("ada"),
        ):
            assert cause(errors.Forbidden, call) == "scope_missing"
    assert b"".join(owner.export()) == before


def test_search_and_sort_ignore_how_a_name_is_typed(client, vectors):
    vectors.import_(lines({name: person(n, n + 1) for n, name in enumerate(NAMES)}))
    searches = ["o'neil ZOE", "Lovelace, Ada", "gross lukasz", "borel e\u0301mile", "明", "%"]
    assert [names(vectors, search) for search in searches] == [[name] for name in NAMES]
    assert names(vectors, "ada borel") == []
    by_name = [NAMES[place] for place in (5, 1, 3, 2, 0, 4)]
    assert names(vectors, sort="name") == by_name
    assert names(vectors, sort="-samples") == names(vectors, sort="-created") == NAMES[::-1]
    query = {"search": "L", "sort": "name", "limit": 3}
    first = client.http.get(f"{vectors.path}/subjects", params=query).json()
    second = client.http.get(f"{vectors.path}/subjects", params=query | {"after": first["next"]})
    assert [each["subject"] for each in first["subjects"] + second.json()["subjects"]] == by_name[
        1:5
    ]
    assert (first["total"], second.json()["next"]) == (4, None)


def test_a_name_that_differs_only_in_case_or_spacing_is_pointed_out(vectors):
    assert vectors.enroll("Ada Lovelace", person(1)).similar_names == []
    assert vectors.enroll("Ada Lovelac", person(2)).similar_names == []
    assert vectors.enroll("ada  love lace ", person(3)).similar_names == ["Ada Lovelace"]


def test_a_suspended_subject_is_never_named(client, vectors):
    vectors.import_(lines({"ada": person(1), "bob": person(2)}))
    before = angles(vectors, person(1))
    vectors.suspend("ada")
    assert vectors.enroll("ada", person(1)).suspended
    assert vectors.verify("ada", person(1), max_angle=1).decision != "match"
    copy = client.gallery(f"{vectors.name}-copy")
    copy.import_(vectors.export())
    for gallery in vectors, copy:
        assert list(angles(gallery, person(1))) == ["bob"]
        assert names(gallery, suspended=True) == ["ada"]
        gallery.resume("ada")
        assert angles(gallery, person(1)) == before


def test_a_merge_gives_what_enrolling_together_would(client):
    gallery = new_gallery(client, space="pixels", crop="aligned")
    faces = photos(1, 5)
    gallery.enroll("ada", faces[:3], metadata={"team": 1})
    gallery.create(keep_faces=True).enroll("Ada", faces[2:], metadata={"team": 2, "floor": 3})
    gallery.enroll("together", faces)
    assert cause(errors.Conflict, gallery.rename, "Ada", "ada") == "subject_exists"
    merged = gallery.merge("Ada", "ada")
    assert (merged.samples, merged.metadata) == (5, {"team": 1, "floor": 3})
    assert [each.has_face for each in merged.sample_details] == [False] * 2 + [True] * 3
    found = angles(gallery, photos(1, 2, seed=1))
    assert found == pytest.approx(dict.fromkeys(["ada", "together"], found["together"]), abs=1e-6)
    with pytest.raises(errors.Invalid):
        gallery.merge("ada", "ada")


def test_a_merge_moves_the_visits(vectors):
    vectors.import_(lines({"ada": person(1), "Ada": person(1, draw=1)}))
    visit = vectors.visits.post("door", person(1, draw=2))
    vectors.visits.name(visit.id, "Ada")
    vectors.merge("Ada", "ada")
    assert vectors.visits.get(visit.id).subject == "ada"


def test_a_merge_does_not_end_a_suspension(vectors):
    vectors.import_(lines({"ada": person(1), "Ada": person(1, draw=1)}))
    vectors.suspend("Ada")
    assert vectors.merge("Ada", "ada").suspended
    assert angles(vectors, person(1)) == {}


def test_merging_two_people_takes_force(sqlite_client, models, data):
    (ada, bob), gallery = people(data, 2), new_gallery(sqlite_client)
    for name, files in {"ada": ada[:2], "Ada": ada[2:4], "bob": bob[:2]}.items():
        gallery.enroll(name, files)
    assert gallery.merge("Ada", "ada").samples == 4
    assert cause(errors.Conflict, gallery.merge, "bob", "ada") == "different_people"
    assert gallery.merge("bob", "ada", force=True).samples == 6


def test_a_misfiled_sample_moves_to_its_subject(vectors):
    vectors.import_(lines({"ada": person(1), "bob": person(2)[:3], "whole": person(2)}))
    before = angles(vectors, person(3))
    [misfiled] = vectors.enroll("ada", person(2)[3:]).inputs[0].samples
    assert vectors.move_sample("ada", misfiled, "bob").sample_details[-1].id == misfiled
    assert angles(vectors, person(3)) == pytest.approx(before | {"bob": before["whole"]}, abs=1e-6)
    assert vectors.move_sample("bob", misfiled, "new").samples == 1
    assert cause(errors.Conflict, vectors.move_sample, "new", misfiled, "bob") == "last_sample"


def test_a_stale_page_cannot_erase_the_subject_with_a_sample(vectors):
    first, last = (each.samples[0] for each in vectors.enroll("ada", person(1, 2)).inputs)
    vectors.erase_sample("ada", first, keep_subject=True)
    refused = cause(errors.Conflict, vectors.erase_sample, "ada", last, keep_subject=True)
    assert (refused, vectors.subject("ada").samples) == ("last_sample", 1)


def test_no_change_reaches_another_subject_that_has_taken_the_name(client, vectors):
    seen = []
    for number, name in enumerate(["Noël", "José"]):
        vectors.enroll(name, person(number))
        seen.append(vectors.subject(name).etag)
    vectors.rename("Noël", "Noël B")
    now = vectors.rename("José", "Noël")
    sample = f"Noël/samples/{now.sample_details[0].id}"
    for method, path, body in [
        ("DELETE", "Noël", None),
        ("DELETE", "Noël/lock", None),
        ("DELETE", sample, None),
        ("POST", f"{sample}/move", {"to": "Ada"}),
        ("PATCH", "Noël", {"expires_at": None}),
        ("POST", "Noël/merge", {"into": "Noël B", "force": True}),
    ]:
        url = f"{vectors.path}/subjects/{path}"
        answer = client.http.request(method, url, json=body, headers={"if-match": seen[0]})
        assert (answer.status_code, answer.json()["cause"]) == (412, "subject_changed")
    merge = {"into": "Noël", "into_etag": seen[0], "force": True}
    assert client.http.post(f"{vectors.path}/subjects/Noël B/merge", json=merge).status_code == 412
    assert vectors.subject("Noël") == now
