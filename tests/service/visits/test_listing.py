import csv
import io
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from facespan.schemas.visits import VisitFilter
from facespan.store.encryption.columns import KEYRINGS
from facespan.store.encryption.keyring import Keyring
from facespan.store.visits import reading
from facespan.store.visits.reading import Selection
from facespan.store.visits.tables import visits
from testkit.live import KEY, new_gallery
from testkit.shell import Shell
from testkit.vectors import DIMENSION, lines, person
from tests.service.visits.conftest import frames

NOON = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) - timedelta(2)


def at(hours):
    return {
        "started_at": NOON + timedelta(hours=hours),
        "ended_at": NOON + timedelta(hours=hours + 1),
    }


def test_visits_are_found_by_camera_subject_decision_and_time(client, gallery):
    posts = [("door", 1, 0), ("yard", 1, 2), ("door", 100, 2), ("door", 2, 1)]
    a, b, c, d = (
        gallery.visits.post(camera, frames(number), **at(hours)).id
        for camera, number, hours in posts
    )

    def found(**wanted):
        return [visit.id for visit in gallery.visits.find(**wanted)]

    assert found() == found(liveness="unsure") == [c, b, d, a]
    assert found(camera="door") == [c, d, a]
    assert found(subject="s1") == [b, a]
    assert found(subject="s1", camera="yard") == [b]
    assert found(decision="unknown") == [c]
    assert found(decision="unknown", subject="s1") == found(liveness="spoof") == []
    assert found(since=at(1)["started_at"], until=at(2)["started_at"]) == [d]
    assert gallery.visits.cameras() == ["door", "yard"]

    paged, params = [], {"limit": 1}
    while params.get("after", "") is not None:
        page = client.http.get(f"{gallery.path}/visits", params=params).json()
        paged, params["after"] = paged + [each["id"] for each in page["visits"]], page["next"]
    assert paged == [c, b, d, a]


def test_the_event_stream_resumes_with_no_gap(client, gallery):
    first = gallery.visits.post("door", frames(1))
    revision = client.http.get(f"{gallery.path}/visits").json()["revision"]
    gallery.visits.post("yard", frames(2))
    missed = gallery.visits.post("door", frames(3))
    with closing(gallery.visits.follow(revision, camera="door")) as events:
        assert next(events).id == missed.id
        gallery.visits.name(first.id, "s4")
        assert ((renamed := next(events)).id, renamed.subject) == (first.id, "s4")

    headers = {"last-event-id": str(missed.revision)}
    with client.http.stream("GET", f"{gallery.path}/visits/events", headers=headers) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        assert {"event: visit", f"id: {renamed.revision}"} < set(islice(response.iter_lines(), 3))
    assert client.http.get("/v1/galleries/missing/visits/events").status_code == 404


def test_the_command_writes_visits_and_days_for_a_spreadsheet(sqlite_server, tmp_path):
    gallery = new_gallery(sqlite_server.client, space="vectors", dimension=DIMENSION)
    gallery.import_(lines({f"={number}+1": person(number) for number in range(30)}))
    for number, hours in [(1, 0), (1, 4), (100, 5), (1, 24), (2, 1)]:
        gallery.visits.post("@door", frames(number), **at(hours))
    facespan = Shell(tmp_path, url=sqlite_server.url, key=KEY)
    facespan.env["TZ"] = "UTC-2"  # In POSIX's notation, two hours ahead.
    day, next_day = (str(NOON.date() + timedelta(days)) for days in (0, 1))

    facespan("visits", "-g", gallery.name, "--until", day, "--csv", "visits.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "visits.csv").read_text("utf-8-sig"))))
    assert [row["subject"] for row in rows] == ["", "'=1+1", "'=2+1", "'=1+1"]
    assert (rows[-1]["started_at"], rows[-1]["camera"]) == (f"{day} 14:00:00", "'@door")

    daily = facespan("visits", "-g", gallery.name, "--daily", "--csv", "-").stdout
    assert list(csv.reader(io.StringIO(daily)))[1:] == [
        [next_day, "'=1+1", f"{next_day} 14:00:00", f"{next_day} 15:00:00", "1", "1"],
        [day, "'=1+1", f"{day} 14:00:00", f"{day} 19:00:00", "2", "2"],
        [day, "'=2+1", f"{day} 15:00:00", f"{day} 16:00:00", "1", "1"],
    ]
    assert facespan("visits", "-g", gallery.name, "--subject", "=2+1").stdout.count("@door") == 1
    assert "--since takes a time" in facespan("visits", "--since", "5/6/2030", code=2).stderr


@pytest.mark.parametrize(
    ("wanted", "index"),
    [
        ({}, "gallery_id_started_at"),
        ({"camera": "door", "decision": "match", "liveness": "live"}, "gallery_id_camera"),
        ({"camera": "door", "decision": "unknown"}, "gallery_id_decision"),
        ({"camera": "door", "liveness": "spoof", "since": NOON}, "gallery_id_verdict"),
        ({"camera": "door", "subject": "ada", "until": NOON}, "subject_id"),
        ({"visitor": "visitor1", "decision": "unknown"}, "gallery_id_visitor"),
    ],
)
def test_on_sqlite_a_page_is_read_in_order_from_the_most_selective_index(wanted, index):
    engine, plan = sa.create_engine("sqlite://", poolclass=sa.NullPool), []
    KEYRINGS[engine.dialect] = Keyring(None)
    with engine.connect() as connection:
        visits.create(connection)

        @sa.event.listens_for(connection, "before_cursor_execute")
        def explain(_connection, cursor, statement, parameters, *_):
            plan.extend(
                row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters)
            )

        subject_id = 1 if "subject" in wanted else None
        selection = Selection(SimpleNamespace(id=1), VisitFilter(**wanted), subject_id)
        reading.page(connection, selection, (1, 1), 100)
    (step,) = plan
    assert f"USING INDEX ix_visits_{index}_" in step
