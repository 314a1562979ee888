"""Memory stays bounded when the server is away, and delay when the processor is slow."""

import threading
import time
from datetime import UTC, datetime

import av

from facespan.watch import live
from facespan.watch.backlog import Backlog, Frame, Report
from facespan.watch.feed import Feed
from facespan.watch.losses import Losses
from facespan.watch.timeline import Timeline
from testkit.cameras import scenes


def report(visit_id, ongoing=False):
    now = datetime.now(UTC)
    return Report(visit_id, "door", now, now, ongoing, (Frame(bytes(100), ""),))


def drain(backlog):
    backlog.close()
    while oldest := backlog.oldest():
        yield oldest.id, oldest.ongoing
        backlog.done(oldest)


def test_a_full_backlog_drops_its_oldest_visit():
    backlog = Backlog(losses := Losses(), max_bytes=250)
    for each in (report("a"), report("b", ongoing=True), report("c"), report("b")):
        backlog.put(each)
    assert list(drain(backlog)) == [("b", False), ("c", False)]
    assert losses.counts == {"visit": 1}


def test_a_report_that_arrives_while_its_visit_is_being_sent_is_sent_too():
    backlog = Backlog(Losses())
    backlog.put(report("a", ongoing=True))
    being_sent = backlog.oldest()
    backlog.put(report("a"))
    backlog.done(being_sent)
    assert list(drain(backlog)) == [("a", False)]


def test_a_recording_waits_for_room_and_loses_nothing():
    backlog = Backlog(Losses(), max_bytes=250)
    ids = [str(number) for number in range(20)]
    writer = threading.Thread(target=lambda: [backlog.put(report(each), wait=True) for each in ids])
    writer.start()
    for expected in ids:
        oldest = backlog.oldest()
        assert oldest.id == expected
        backlog.done(oldest)
    writer.join()


def test_frames_that_have_waited_too_long_are_not_given_out(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "STALE_SECONDS", 1)
    with av.open(scenes.write(tmp_path / "burst.ts", scenes.shot(3))) as container:
        frames = live.LiveReader(Feed.of(container, "stream"), Timeline()).frames(lambda: 0)
        next(filter(None, frames))
        time.sleep(1.5)
        assert not any(frames)
