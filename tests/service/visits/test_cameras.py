"""The cameras' statuses, as they are reported, listed, streamed and scraped."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from facespan import errors
from facespan.client import Client
from facespan.service.cameras import MAX_CAMERAS
from testkit.live import new_gallery
from testkit.vectors import DIMENSION, person


def statuses(gallery):
    return {state.camera: state.status for state in gallery.cameras.list()}


def test_a_camera_has_the_status_of_its_latest_report(vectors):
    seen = datetime(2020, 5, 17, tzinfo=UTC)
    first = vectors.cameras.report("front door", "online", last_frame_at=seen)
    assert vectors.cameras.report("front door", "online") == first
    vectors.cameras.report("front door", "offline", reason="It does not answer.")
    vectors.cameras.report("attic", "offline")
    attic, door = vectors.cameras.list()
    assert (attic.status, attic.last_frame_at) == ("offline", None)
    assert (door.reason, door.last_frame_at) == ("It does not answer.", seen)
    assert door.since > first.since

    vectors.cameras.forget("attic")
    assert statuses(vectors) == {"front door": "offline"}
    with pytest.raises(errors.NotFound):
        vectors.cameras.forget("attic")


def test_a_camera_whose_reports_stop_is_offline_everywhere(sqlite_server):
    client = sqlite_server.client
    gallery = new_gallery(client, space="vectors", dimension=DIMENSION)
    metric = f'facespan_camera_online{{camera="door \\"1\\"",gallery="{gallery.name}"}}'
    gallery.cameras.report('door "1"', "online")
    assert f"{metric} 1.0" in client.http.get("/metrics").text

    with closing(gallery.visits.events(after=0)) as events:
        assert next(events).status == "online"
        with closing(sqlite3.connect(sqlite_server.data / "facespan.db")) as database, database:
            database.execute("UPDATE cameras SET reported_at = reported_at - ?", [60 * 10**6])
        assert "has died" in next(events).reason
    assert statuses(gallery) == {'door "1"': "offline"}
    assert f"{metric} 0.0" in client.http.get("/metrics").text


def test_following_visits_passes_over_the_cameras_events(vectors):
    vectors.cameras.report("door", "online")
    vectors.cameras.report("yard", "online")
    first = vectors.visits.post("door", person(0))
    with closing(vectors.visits.events(after=0, camera="yard")) as events:
        assert next(events).camera == "yard"
    with closing(vectors.visits.follow(after=0)) as visits:
        assert next(visits).id == first.id
        second = vectors.visits.post("door", person(1))
        assert next(visits).id == second.id


def test_a_key_cannot_speak_for_another_keys_camera_or_crowd_it_out(sqlite_server):
    admin = sqlite_server.client
    gallery = new_gallery(admin, space="vectors", dimension=DIMENSION)
    keys = [admin.create_key(name, ["match"]) for name in ("own", "other")]
    with (
        Client(sqlite_server.url, keys[0].key) as first,
        Client(sqlite_server.url, keys[1].key) as second,
    ):
        own, other = (each.gallery(gallery.name).cameras for each in (first, second))
        own.report("door", "offline")
        with pytest.raises(errors.Conflict, match="Another key"):
            other.report("door", "online")
        for number in range(MAX_CAMERAS):
            other.report(str(number), "online")
        with pytest.raises(errors.Conflict, match="Use another key"):
            other.report("one more", "online")
        own.report("yard", "online")
        assert statuses(gallery)["door"] == "offline"

        admin.revoke_key(keys[1].id)
        assert own.report("0", "offline").status == "offline"
