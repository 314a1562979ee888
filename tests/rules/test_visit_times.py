"""The times that a caller gives a visit decide neither its retention nor its links."""

from datetime import UTC, datetime, timedelta

from testkit.live import Server, new_gallery, wait_for
from tests.rules.conftest import faces

LINKED_AMONG = 1000


def wait_for_a_sweep(client):
    """Once two visits have expired in turn, a whole sweep lies between them."""
    gallery = new_gallery(client, visit_retention_days=1e-9)
    for _ in range(2):
        gallery.visits.post("door", faces("P1"))
        wait_for(lambda: not list(gallery.visits.find()))


def test_retention_counts_from_when_a_visit_was_stored(tmp_path, database_url, models):
    settings = {"database_url": database_url, "models": models, "retention_sweep_seconds": 0.05}
    with Server(tmp_path, **settings) as server:
        gallery, start = new_gallery(server.client), datetime.now(UTC)
        old = gallery.visits.post("door", faces("P1"), ended_at=start - timedelta(30)).id
        gallery.visits.enroll(old, "Ada")
        wait_for_a_sweep(server.client)
        assert [each.id for each in gallery.visits.find()] == [old]

        page = server.client.http.get(f"{gallery.path}/visits").json()
        kept_since = datetime.fromisoformat(page["kept_since"])
        assert start <= kept_since + timedelta(7) <= datetime.now(UTC)

        gallery.create(visit_retention_days=1e-9)
        wait_for(lambda: not list(gallery.visits.find()))
        assert gallery.identify(faces("P1", 1)).subject == "Ada", "What it taught stays"


def test_visits_dated_in_the_future_do_not_stop_linking(sqlite_client, models):
    gallery, next_year = new_gallery(sqlite_client), datetime.now(UTC) + timedelta(365)
    gallery.enroll("Ada", faces("P1"))
    for _ in range(LINKED_AMONG):
        gallery.visits.post("wrong clock", faces("P2"), ended_at=next_year, ongoing=True)
    first, second = (gallery.visits.post("door", faces("P3", take)) for take in (1, 2))
    assert first.visitor == second.visitor
