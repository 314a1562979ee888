import secrets

import numpy as np
import orjson
import pytest

from facespan import errors
from facespan.synthetic import photos
from testkit.live import new_gallery
from testkit.vectors import DIMENSION, angles, lines, person

PEOPLE = {f"s{number}": person(number) for number in range(3)}


def unused(client):
    return client.gallery(secrets.token_hex(4))


def backup(gallery):
    return b"".join(gallery.export())


def test_an_export_restores_whole_on_the_other_database(sqlite_server, postgres_server):
    settings = {"space": "pixels", "crop": "aligned", "preprocess": "tan_triggs", "rank": 5}
    original = new_gallery(sqlite_server.client, false_match_rate=0.02, **settings)
    for number, name in enumerate(["José", "line\u2028break", "count"]):
        original.enroll(name, photos(number, 4))
    original.set_metadata("José", {"floor": 3})
    there, back = unused(postgres_server.client), unused(sqlite_server.client)
    assert there.import_(backup(original)).imported == 3
    back.import_(there.export())
    probe = photos(0, 3, seed=1)
    assert there.identify(probe) == back.identify(probe) == original.identify(probe)
    assert backup(back) == backup(there) == backup(original)


def test_any_file_name_and_source_of_an_earlier_export_is_taken(vectors):
    detail = {"id": "0" * 12, "source": 2**31 - 1, "name": "a\0.jpg"}
    line = {"subject": "ada", "vectors": person(1, 1).tolist(), "sample_details": [detail]}
    vectors.import_(orjson.dumps(line))
    vectors.enroll("ada", person(1, 1, draw=1))
    assert [each.name for each in vectors.subject("ada").sample_details] == ["a\ufffd.jpg", None]


def test_a_subject_larger_than_a_page_is_one_line(client, vectors):
    vectors.import_(lines({"large": person(1, 5000), "small": person(2)}))
    _, large, small, _ = map(orjson.loads, backup(vectors).splitlines())
    assert np.array_equal(np.float32(large["vectors"]), person(1, 5000))
    assert small["subject"] == "small"


def test_an_import_never_changes_a_gallery_that_exists(client):
    space = {"space": "vectors", "dimension": DIMENSION}
    original = new_gallery(client, retention_days=1, false_match_rate=0.5, **space)
    original.import_(lines(PEOPLE))
    empty = new_gallery(client, retention_days=3650, **space)
    before = empty.info()
    with pytest.raises(errors.Invalid, match="cut off"):
        empty.import_(backup(original).splitlines()[0])
    assert empty.info() == before
    summary = empty.import_(backup(original))
    assert {each.setting: (each.export, each.gallery) for each in summary.differing_settings} == {
        "retention_days": (1, 3650),
        "false_match_rate": (0.5, None),
    }
    assert empty.info() == before.model_copy(update={"subjects": 3})


def test_only_subjects_lines_have_a_subject(vectors):
    people = {f"s{number}": person(number, 1) for number in range(1201)}
    vectors.import_(lines(people))
    header, *subjects, trailer = map(orjson.loads, backup(vectors).splitlines())
    assert "subject" not in header
    assert trailer == {"count": 1201}
    assert [line["subject"] for line in subjects] == list(people)


def test_a_file_saved_on_windows_imports_like_a_clean_one(vectors):
    saved = b"\xef\xbb\xbf" + lines(PEOPLE).replace(b"\n", b"\r\n\r\n").rstrip()
    chunks = (saved[start : start + 7] for start in range(0, len(saved), 7))
    assert vectors.import_(chunks).imported == 3
    assert angles(vectors, PEOPLE["s2"])["s2"] < 1e-6


@pytest.mark.parametrize(
    ("on_conflict", "counts", "replaced"),
    [("skip", (1, 0, 1), False), ("replace", (2, 1, 0), True)],
)
def test_a_conflict_is_skipped_or_replaced(vectors, on_conflict, counts, replaced):
    vectors.import_(lines(PEOPLE))
    summary = vectors.import_(lines({"s1": person(8), "new": person(9)}), on_conflict)
    assert (summary.imported, summary.replaced, summary.skipped) == counts
    assert (angles(vectors, person(8))["s1"] < 1e-6) == replaced
    assert vectors.info().subjects == 4


def test_by_default_a_conflict_stops_the_import_there(vectors):
    with pytest.raises(errors.Conflict, match="s0") as refusal:
        vectors.import_(lines(PEOPLE) + lines({"s0": person(8), "late": person(9)}))
    assert refusal.value.extra["imported"] == 3
    assert [each.subject for each in vectors.subjects()] == list(PEOPLE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"1", "dictionary"),
        (b"[\n", "JSON array"),
        (b'{"subject": "\xc3\xa9", "vectors": [[NaN]]}', "NaN"),
        (b'{"subject": "a", "vectors": [[-Infinity]]}', "Infinity"),
        (lines({"a": person(1)}).decode().encode("utf-16"), "UTF-8"),
        (b'{"facespan_export": 99}', "newer Facespan"),
        (b"{'subject': 1}", "JSON"),
        (lines({"a/b": person(1)}), "subject"),
        (lines({"short": [[1, 2]]}), "has 2 values"),
        (lines({"zero": [[0] * DIMENSION]}), "zero"),
    ],
)
def test_a_bad_line_is_named_and_those_before_it_stay(vectors, line, cause):
    with pytest.raises(errors.Invalid, match=f"Line 4: .*{cause}"):
        vectors.import_(lines(PEOPLE) + line)
    assert vectors.info().subjects == 3


def test_an_empty_file_is_no_successful_restore(vectors):
    with pytest.raises(errors.Invalid, match="empty"):
        vectors.import_(b"\r\n")


@pytest.mark.parametrize("cut", [len(b'{"count":3}\n'), 100])
def test_a_cut_off_export_is_reported_and_can_be_finished(client, vectors, cut):
    vectors.import_(lines(PEOPLE))
    whole, copy = backup(vectors), unused(client)
    with pytest.raises(errors.Invalid, match="cut off"):
        copy.import_(whole[:-cut])
    copy.import_(whole, "skip")
    assert backup(copy) == whole


def test_an_export_does_not_go_into_another_space(client, vectors):
    vectors.import_(lines(PEOPLE))
    with pytest.raises(errors.SpaceChanged):
        new_gallery(client).import_(backup(vectors))
    with pytest.raises(errors.Conflict, match="rank"):
        new_gallery(client, space="vectors", dimension=DIMENSION, rank=2).import_(backup(vectors))
