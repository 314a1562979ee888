"""No visit is recorded twice, comes back after its erasure, or is lost without a word."""

import json
import re
from dataclasses import replace

import pytest

from facespan import errors
from facespan.client import Client
from facespan.client.transport import Unreachable
from facespan.watch.backlog import Backlog, Frame
from facespan.watch.events import who
from facespan.watch.losses import Losses
from facespan.watch.reporting import blank_report
from facespan.watch.sender import Sender
from testkit.cameras import scenes
from testkit.cameras.peers import WebhookReceiver
from testkit.cameras.watcher import shell
from testkit.live import new_gallery


def test_a_recording_is_recorded_once_by_any_key_and_way(
    gallery, facespan, recording, sqlite_server, tmp_path
):
    words = "--json", "-g", gallery.name
    events = facespan("watch", recording, *words).stdout.splitlines()
    visits = list(gallery.visits.find())
    assert {json.loads(event)["data"]["id"] for event in events} == {each.id for each in visits}
    assert sorted(visit.subject for visit in visits) == ["ada", "bob"]

    with recording.open("rb") as pipe:
        piped = facespan("watch", "-", *words, stdin=pipe)
    other_key = sqlite_server.client.create_key("camera", ["match"]).key
    by_other = shell(tmp_path, sqlite_server, key=other_key)("watch", recording, *words)
    for again in (piped, by_other):
        assert not again.stdout
        assert "recorded before, and not again: 2." in again.stderr
    assert list(gallery.visits.find()) == visits


def test_a_gallery_that_cannot_take_visits_stops_it_at_the_start(
    sqlite_client, facespan, recording, models
):
    gallery = new_gallery(sqlite_client, crop="aligned")
    error = facespan("watch", recording, "-g", gallery.name, code=2).stderr
    assert "crop `detect`" in error
    assert "Watching" not in error


def test_a_refused_event_shows_in_the_exit_code(gallery, facespan, recording):
    with WebhookReceiver() as webhook:
        webhook.refusals = [(400, {})]
        failed = facespan("watch", recording, "-g", gallery.name, "--webhook", webhook.url, code=1)
    assert "Lost 1 event." in failed.stderr
    assert len(webhook.events) == 5


class Run:
    """A sender on a real server, which is given its reports one at a time."""

    def __init__(self, visits):
        self.events, self.losses = [], Losses()
        self._backlog = Backlog(self.losses)
        self._backlog.close()
        self._sender = Sender(
            visits, {}, self._backlog, self.losses, self.events.append, wait_for_models=False
        )

    def send(self, report, **changes):
        self._backlog.put(replace(report, **changes))
        self._sender.run()

    @property
    def told(self):
        return [(event.type, event.data.subject) for event in self.events]


@pytest.fixture
def report_of_ada(sqlite_client):
    frames = []
    for jpeg in scenes.jpegs(scenes.live("0004", 2)):
        face = sqlite_client.faces(jpeg).faces[0]
        numbers = [*face.box, *(number for point in face.landmarks for number in point)]
        frames.append(Frame(jpeg, ",".join(f"{number:.2f}" for number in numbers)))
    return replace(blank_report(), frames=tuple(frames))


def test_a_refused_visit_counts_as_lost(gallery):
    run = Run(gallery.visits)
    run.send(blank_report())
    assert run.losses.counts == {"visit": 1}


def test_a_visit_that_is_erased_meanwhile_ends_without_a_name(gallery, report_of_ada, monkeypatch):
    monkeypatch.setattr("facespan.watch.sender.NAMED_INTERVAL_SECONDS", 0)
    gallery.set_metadata("ada", {"department": "Ada's own"})
    run = Run(gallery.visits)
    run.send(report_of_ada, ongoing=True)
    assert run.events[-1].data.metadata == {"department": "Ada's own"}
    gallery.erase_subject("ada")
    run.send(report_of_ada, ongoing=True)
    run.send(report_of_ada)
    assert run.told == [("visit.started", "ada"), ("visit.named", "ada"), ("visit.ended", None)]
    assert not re.search(r"\bada\b", run.events[-1].model_dump_json(), re.IGNORECASE)
    assert not list(gallery.visits.find())
    assert not run.losses.counts


def test_a_suspended_person_is_an_event_of_its_own(gallery, report_of_ada):
    gallery.suspend("ada")
    run = Run(gallery.visits)
    run.send(report_of_ada, ongoing=True)
    run.send(report_of_ada)
    assert run.told == [("visit.started", None), ("visit.suspended", None), ("visit.ended", None)]
    assert who(run.events[1].data) == "ada (suspended)"


def test_a_rate_that_the_key_may_not_use_stops_it_at_the_start(
    gallery, recording, sqlite_server, tmp_path
):
    key = sqlite_server.client.create_key("camera", ["match"]).key
    words = "watch", recording, "-g", gallery.name, "--false-match-rate", "0.5"
    assert "Watching" not in shell(tmp_path, sqlite_server, key=key)(*words, code=4).stderr


def test_a_key_that_is_revoked_meanwhile_stops_it(gallery, report_of_ada, sqlite_server):
    key = sqlite_server.client.create_key("camera", ["match"])
    with Client(sqlite_server.url, key.key) as client:
        run = Run(client.gallery(gallery.name).visits)
        run.send(report_of_ada)
        sqlite_server.client.revoke_key(key.id)
        with pytest.raises(errors.Unauthorized):
            run.send(report_of_ada, id="another-visit")


def test_a_visit_whose_answer_was_lost_still_has_its_events(gallery, report_of_ada):
    class LosingOneAnswer:
        answers = 0

        def post(self, *words, **options):
            answer = gallery.visits.post(*words, **options)
            self.answers += 1
            if self.answers == 1:
                raise Unreachable("The connection failed.")
            return answer

    run = Run(LosingOneAnswer())
    run.send(report_of_ada)
    assert run.told == [("visit.started", "ada"), ("visit.named", "ada"), ("visit.ended", "ada")]
