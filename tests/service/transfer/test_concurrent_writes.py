"""A backup that is taken during writes restores, with each subject once."""

import numpy as np
import orjson
import pytest

from facespan import errors
from facespan.schemas.subjects import Merge, SampleMove, SubjectChange
from facespan.schemas.transfer import ImportOptions
from facespan.service import galleries
from facespan.service.enrollment import erase, merge, subjects
from facespan.service.transfer import exporting, importing
from testkit.vectors import person
from tests.service.enrollment.in_process import ADMIN, GALLERY, add, opened, service_with_gallery

EARLY, LATE = ["a", "b", "c", "d"], ["u", "v", "w", "x", "y", "z"]
PEOPLE = {name: person(number) for number, name in enumerate(EARLY + LATE)}


@pytest.fixture
def service(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(exporting, "PAGE_SUBJECTS", len(EARLY))
    with service_with_gallery(tmp_path, database_url) as service:
        for name, vectors in PEOPLE.items():
            add(service, name, vectors)
        yield service


def test_each_subject_of_the_start_is_exported_once(service):
    stream = exporting.export(opened(service))
    sent = next(stream) + next(stream)
    assert sent.count(b'"subject"') == len(EARLY)

    for name in "a", "u":
        erase.erase_subject(opened(service), name)
        add(service, name, person(100))
    subjects.relabel(opened(service), "b", SubjectChange(subject="renamed"))
    subjects.relabel(opened(service), "v", SubjectChange(subject="b"))
    merge.merge(opened(service), "w", Merge(into="c"))
    misfiled = subjects.describe(opened(service), "x").sample_details[0].id
    merge.move_sample(opened(service), "x", misfiled, SampleMove(to="d"))
    erase.erase_subject(opened(service), "y")
    add(service, "newcomer", person(101))

    lines = (sent + b"".join(stream)).splitlines()
    exported = [orjson.loads(line) for line in lines[1:-1]]
    expected = {name: rows for name, rows in PEOPLE.items() if name != "y"} | {"u": person(100)}
    assert [line["subject"] for line in exported] == list(expected)
    for line in exported:
        assert np.array_equal(np.float32(line["vectors"]), expected[line["subject"]])
    summary = importing.import_lines(opened(service, "copy"), lines, ImportOptions())
    assert (summary.imported, summary.left_out) == (len(expected) - 1, ["a"])


def test_the_export_of_an_erased_gallery_has_no_trailer(service):
    stream = exporting.export(opened(service))
    next(stream)
    galleries.erase(service, ADMIN, GALLERY)
    with pytest.raises(errors.NotFound):
        list(stream)
