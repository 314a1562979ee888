import time
from datetime import UTC, datetime, timedelta

import orjson
import pytest

from facespan import errors
from facespan.client import Client
from testkit.live import new_gallery
from tests.rules.conftest import faces

LATER = datetime(2090, 5, 17, tzinfo=UTC)


def test_nobody_matches_or_is_listed_after_their_expiry(client, models):
    gallery = new_gallery(client)
    gallery.enroll("Ada", faces("P1"), expires_at=LATER)
    gallery.enroll("Bob", faces("P2"))
    assert gallery.visits.post("door", faces("P1", 1)).subject == "Ada"
    backup = b"".join(gallery.export())
    gallery.set_expiry("Ada", datetime.now(UTC) + timedelta(seconds=1))
    time.sleep(1)
    assert gallery.identify(faces("P1", 2)).subject is None
    assert [each.subject for each in gallery.subjects()] == ["Bob"]
    assert not client.http.get(f"{gallery.path}/visits").json()["visits"]
    events = client.http.get("/v1/audit", params={"gallery": gallery.name}).json()["events"]
    assert (events[0]["action"], events[0]["key_name"]) == ("erase", "expiry")
    assert orjson.loads(backup.splitlines()[1])["expires_at"] == "2090-05-17T00:00:00Z"


def test_an_expiry_lasts_through_enrolling_merging_and_importing(client, models):
    gallery, copy = new_gallery(client), new_gallery(client)
    gallery.enroll("Ada", faces("P1"))
    without = b"".join(gallery.export())
    gallery.enroll("Ada L.", faces("P1", 1), expires_at=LATER)
    gallery.enroll("Ada L.", faces("P1", 2))
    assert gallery.merge("Ada L.", "Ada").expires_at == LATER
    backup = b"".join(gallery.export())
    copy.import_(backup)
    copy.import_(without, "replace")
    assert copy.subject("Ada").expires_at == LATER

    summary = copy.import_(backup.replace(b"2090-05-17", b"2001-05-17"), "replace")
    assert (summary.imported, summary.expired) == (0, 1)
    assert copy.set_expiry("Ada", None).expires_at is None


def test_neither_a_past_date_nor_a_key_that_only_adds_can_erase(sqlite_client, models):
    gallery = new_gallery(sqlite_client)
    with Client(
        str(sqlite_client.http.base_url), sqlite_client.create_key("a", ["add"]).key
    ) as add:
        add.gallery(gallery.name).enroll("Ada", faces("P1"), expires_at=LATER)
        with pytest.raises(errors.Forbidden):
            add.gallery(gallery.name).enroll("Ada", faces("P1"), expires_at=LATER - timedelta(1))
    with pytest.raises(errors.Invalid, match="future"):
        gallery.set_expiry("Ada", datetime(2001, 5, 17, tzinfo=UTC))
    assert gallery.subject("Ada").expires_at == LATER
