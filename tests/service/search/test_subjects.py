import base64
from dataclasses import replace

import pytest

from facespan.client import Appearance, Client
from facespan.errors import Conflict, Forbidden, Invalid, NotFound
from testkit import people
from testkit.live import new_gallery
from testkit.vectors import DIMENSION, lines, person
from tests.service.search.conftest import appearance, names, seen

HERS = {f"1-{draw}" for draw in range(5)}


def holder(client, scopes, galleries=None):
    return Client(str(client.http.base_url), client.create_key("k", scopes, galleries).key)


def test_photos_find_every_appearance_with_its_face(sqlite_client, data):
    photos = list(people.cfp(fitted=False)[0].values())[:4]
    files = [photo for own in photos for photo in own[1:5]]
    found = sqlite_client.faces(files, crops=True, everyone=False).faces
    archive = new_gallery(sqlite_client, archive=True, keep_faces=True)
    archive.add_appearances(Appearance(f"a{f.index}", [f], {"file": f.index}) for f in found)

    answer = archive.search(photos[0][0], crops=True)
    assert sorted(each.metadata["file"] for each in answer.matches) == [0, 1, 2, 3]
    assert (answer.searched, answer.truncated, answer.inputs[0].status) == (16, False, "used")
    best = answer.matches[0]
    assert best.crop == found[best.metadata["file"]].crop
    assert archive.face(best.subject, best.portrait).startswith(b"\x89PNG")
    assert names(archive.search(base64.b64decode(best.crop)).matches) == names(answer.matches)


def test_thousands_match_and_a_limit_is_reported(sqlite_client, models):
    gallery = new_gallery(sqlite_client)
    gallery.add_appearances(appearance(number, draw) for number in (1, 2) for draw in range(1200))
    answer = gallery.search(seen(1))
    assert names(answer.matches) == {f"1-{draw}" for draw in range(1200)}
    assert not answer.truncated
    for limit in (3, 1199):
        cut = gallery.search(seen(1), limit=limit)
        assert (len(cut.matches), cut.truncated, cut.possible) == (limit, True, [])
    assert not gallery.search(seen(1), limit=1200).truncated


def test_the_probe_can_be_a_subject_of_a_gallery_that_the_key_reaches(client, archive, vectors):
    staff = new_gallery(client)
    staff.enroll("Ada", seen(1, 9))
    ada = {"subject": "Ada", "subject_gallery": staff.name}
    assert names(archive.search(**ada).matches) == HERS
    assert names(archive.search(subject="1-0").matches) == HERS
    for gallery in staff, archive:
        events = client.http.get("/v1/audit", params={"gallery": gallery.name}).json()["events"]
        assert events[0]["action"] == "search"

    with holder(client, ["match", "enroll"], [archive.name]) as limited, pytest.raises(Forbidden):
        limited.gallery(archive.name).search(**ada)
    with pytest.raises(Conflict, match="different spaces"):
        vectors.search(**ada)
    staff.enroll("Ada L.", seen(1, 8))
    for name in "Ada L.", "Ada":
        staff.suspend(name)
        with pytest.raises(Conflict, match="suspended"):
            archive.search(**ada)


def test_a_search_needs_exactly_one_probe(archive):
    for faces, options in [(None, {}), (seen(1), {"subject": "1-0"})]:
        with pytest.raises(Invalid, match="either"):
            archive.search(faces, **options)
    with pytest.raises(NotFound):
        archive.search(seen(1), confirmed=["absent"])


def test_a_confirmed_appearance_joins_the_probe(archive):
    archive.add_appearances(appearance(2, draw) for draw in range(3))
    answer = archive.search(seen(1), confirmed=["2-0"])
    assert names(answer.matches) == HERS | {"2-0", "2-1", "2-2"}
    assert [each.subject for each in answer.matches if each.confirmed] == ["2-0"]


def test_a_suspended_person_is_not_found_under_any_name(archive):
    archive.suspend("1-3")
    for options in [{}, {"limit": 1}, {"false_match_rate": 1e-30}, {"confirmed": ["1-0"]}]:
        answer = archive.search(seen(1), **options)
        assert not names(answer.matches + answer.possible)
    assert archive.search(seen(1)).withheld == 5
    assert names(archive.search(seen(100)).matches) == {"100-0"}


def test_a_space_without_a_card_learns_its_threshold_or_says_so(vectors):
    assert vectors.search(person(1)).matches == []
    vectors.import_(lines({f"1-{draw}": person(1, draw=draw) for draw in range(5)}))
    with pytest.raises(Conflict, match="too few"):
        vectors.search(person(1))
    vectors.import_(lines({f"s{number}": person(number) for number in range(100, 160)}))
    assert names(vectors.search(person(1, draw=9, dimension=DIMENSION)).matches) == HERS


def test_an_erased_person_is_not_imported_again_even_after_a_restore(client, archive):
    assert archive.erase_subjects([*names(archive.search(seen(1)).matches), "1-9"]) == 5
    archive.erase_subject("100-0")
    assert archive.erase_subjects(["101-0"], may_return=True) == 1
    restored = client.gallery(f"{archive.name}-restored")
    restored.import_(b"".join(archive.export()))
    again = [*(appearance(1, draw) for draw in (0, 4, 9)), *map(appearance, (100, 101, 102))]
    for gallery in archive, restored:
        summary = gallery.add_appearances(again)
        assert (summary.kept_erased, summary.imported, summary.skipped) == (4, 1, 1)
        assert gallery.search(seen(1)).matches == []
        assert gallery.erased(["1-0", "1-9", "101-0", "102-0", "new"]) == {"1-0", "1-9"}
        with pytest.raises(Conflict, match="erased"):
            gallery.enroll("1-0", seen(1))


def test_an_erased_face_stays_out_under_another_name(archive):
    archive.erase_subject("1-0")
    retagged = replace(appearance(1, 0), name="retagged")
    assert archive.add_appearances([retagged]).kept_erased == 1
    assert archive.erased(["retagged"]) == {"retagged"}


def test_a_newer_backup_brings_its_erasures_with_it(client, archive):
    restored = client.gallery(f"{archive.name}-restored")
    restored.import_(b"".join(archive.export()))
    erased = archive.erase_subjects(names(archive.search(seen(1)).matches))
    assert restored.import_(b"".join(archive.export()), "replace").kept_erased == erased > 0
    assert restored.search(seen(1)).matches == []


def test_an_appearance_keeps_the_name_that_ties_it_to_its_file(archive):
    for change in archive.rename, archive.merge:
        with pytest.raises(Conflict, match="cannot be renamed"):
            change("1-0", "1-1")


def test_a_changed_file_does_not_end_a_suspension(archive):
    archive.suspend("1-0")
    assert archive.erase_subjects(["1-0", "1-1"], may_return=True) == 1
    assert archive.subject("1-0").suspended


def test_the_metadata_of_many_subjects_is_replaced_in_as_many_requests_as_it_takes(archive):
    moved = {f"{number}-0": {"file": f"{number}" * 5000} for number in range(100, 200)}
    assert archive.set_each_metadata(moved) == 60
    stored = {each.subject: each.metadata for each in archive.subjects()}
    assert stored.pop("1-0") == appearance(1, 0).metadata
    assert all(stored[f"{number}-0"] == moved[f"{number}-0"] for number in range(100, 160))


def test_an_archive_names_nobody_and_takes_nothing_from_a_narrow_key(client, archive):
    vector = {"embeddings": seen(1).vectors.tolist()}
    for scopes in ["match", "add", "visits", "export"], ["admin"]:
        with holder(client, scopes, [archive.name]) as other:
            gallery = other.gallery(archive.name)
            calls = [
                (gallery.identify, seen(1)),
                (gallery.identify_all, seen(1)),
                (gallery.verify, "1-0", seen(1)),
                (gallery.visits.post, "door", seen(1)),
            ]
            if "add" in scopes:
                calls += [(gallery.search, seen(1)), (gallery.enroll, "new", seen(1, 7))]
                calls += [(gallery.add_appearances, [appearance(1, 7)])]
            for call, *arguments in calls:
                with pytest.raises(Forbidden):
                    call(*arguments)
            key = {"x-api-key": other.http.headers["authorization"].removeprefix("Bearer ")}
            path = "/api/v1/recognition/embeddings/recognize"
            assert other.http.post(path, json=vector, headers=key).status_code == 403
