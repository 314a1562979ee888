"""Subjects without samples, and samples that are addressed by their id alone."""

import pytest

from facespan import errors
from facespan.schemas.galleries import GallerySettings
from facespan.schemas.matching import IdentifyOptions
from facespan.schemas.subjects import PageOptions
from facespan.schemas.transfer import ImportOptions
from facespan.service import galleries
from facespan.service.enrollment import conflicts, erase, samples, subjects
from facespan.service.intake.inputs import Inputs
from facespan.service.matching.identify import identify
from facespan.service.transfer import exporting, importing
from facespan.store import galleries as gallery_rows
from facespan.store.samples import SampleRef
from testkit.vectors import DIMENSION, person
from tests.service.enrollment.in_process import GALLERY, add, opened, service_with_gallery


@pytest.fixture
def service(tmp_path, database_url):
    with service_with_gallery(tmp_path, database_url) as service:
        yield service


def candidates(service, gallery=GALLERY):
    answer = identify(
        opened(service, gallery), Inputs(vectors=person(1).tolist()), IdentifyOptions()
    )
    return [each.subject for each in answer.candidates]


def enrolled(service, name, vectors):
    return [SampleRef(each.samples[0], name) for each in add(service, name, vectors).inputs]


def test_a_subject_without_samples_is_stored_but_no_candidate(service):
    subjects.create(opened(service), "ada")
    with pytest.raises(errors.Conflict):
        subjects.create(opened(service), "ada")
    add(service, "bob", person(2))
    assert candidates(service) == ["bob"]
    add(service, "ada", person(1))
    assert candidates(service) == ["ada", "bob"]
    assert erase.erase_all_samples(opened(service), "ada") == 4
    assert candidates(service) == ["bob"]

    backup = b"".join(exporting.export(opened(service)))
    importing.import_lines(opened(service, "copy"), backup.splitlines(), ImportOptions())
    assert subjects.describe(opened(service, "copy"), "ada").samples == 0
    assert candidates(service, "copy") == ["bob"]


def test_samples_are_found_paged_and_erased_by_id(service):
    ada, bob = enrolled(service, "ada", person(1, 3)), enrolled(service, "bob", person(2, 2))
    galleries.put(opened(service, "other"), GallerySettings(space="vectors", dimension=DIMENSION))
    assert samples.find(opened(service), bob[1].id) == bob[1]
    with pytest.raises(errors.NotFound):
        samples.find(opened(service, "other"), bob[1].id)
    assert erase.erase_samples(opened(service, "other"), [bob[1].id]) == []
    assert samples.page(opened(service), None, 2, 2) == ([ada[2], bob[0]], 5)
    assert samples.page(opened(service), "bob", 1, 9) == (bob[1:], 2)

    erased = erase.erase_samples(opened(service), [ada[0].id, "0", *(s.id for s in bob)])
    assert set(erased) == {ada[0], *bob}
    assert (service.gallery(GALLERY).subjects, candidates(service)) == (2, ["ada"])
    assert erase.erase_all_samples(opened(service)) == 2
    assert erase.erase_all_subjects(opened(service)) == 2
    gallery = service.gallery(GALLERY)
    assert (gallery.subjects, gallery.searchable) == (0, 0)


def test_an_enrollment_that_is_stored_does_not_fail_with_its_search(service, monkeypatch):
    def unavailable(*_, **__):
        raise errors.IndexUnavailable("A shard is lost.")

    monkeypatch.setattr(conflicts, "Search", unavailable)
    dimension = galleries.put(opened(service, "faces"), GallerySettings())[0].dimension
    enrollment = add(service, "ada", person(1, dimension=dimension), "faces")
    assert (enrollment.samples, enrollment.also_matches_failed) == (4, True)


def test_a_request_crosses_a_rebuild_that_is_visible_before_it_is_counted(service):
    stored = service.gallery(GALLERY)
    before = opened(service)
    assert before.stored.fingerprint == stored.fingerprint

    def fingerprint_read_with(now):
        subjects.page(now, PageOptions())
        return now.stored.fingerprint

    with service.database.write() as connection:
        gallery_rows.configure(connection, stored, stored.settings, "another model")
        connection.commit()
        assert before.run_across_rebuild(fingerprint_read_with) == "another model"
