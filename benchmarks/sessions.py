"""Who passes a capture session, over HTTP: the tables of docs/reference/challenge.md.

The limits were chosen on the first 10 people of Pointing'04, the first 100 of CFP, and the live
clips of NUAA's first 4. NUAA's prints had no part in it. A refusal of person 13 led to a change of
the replay rule.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.harness import heading, row
from facespan.client import Client, Gallery
from facespan.errors import NothingUsable
from testkit import datasets, people
from testkit.cameras import scenes
from testkit.live import Server, new_gallery
from testkit.sessions import attacks, pictures
from testkit.sessions.people import PEOPLE, TILTS, Camera, Turner, jpeg, looping, poses, sweeping
from testkit.sessions.playing import play

GROUPS = {"held out": PEOPLE[10:], "tuned": PEOPLE[:10]}
SEEN = ("session", "imported session", "enrolled photos")
BENDS = (0, 1.2, -1.0)
SHUFFLES, SLIDE_SHOWS, BURST = 8, 40, 5
FAR_PANS = (-90, -75, -60, 60, 75, 90)


def tally(title: str, outcomes: Iterable[str]) -> None:
    counts = Counter(outcomes)
    causes = ", ".join(f"{name} {n}" for name, n in counts.most_common() if name != "passed")
    row(title, str(counts.total()), str(counts["passed"]), causes)


def logins(client: Client) -> None:
    """Enroll by one series and log in with the other. Both sessions must pass."""
    cameras: dict[str, tuple[Callable[[int, int, int], Camera], Sequence[int]]] = {
        "follows the steps": (Turner, TILTS),
        "looping video": (sweeping, [0]),
    }
    heading("people", "pairs", "passed", "otherwise")
    for title, (camera, tilts) in cameras.items():
        frames = []
        for tilt, (group, members) in product(tilts, GROUPS.items()):
            outcomes = []
            for series, person in product((1, 2), members):
                gallery = new_gallery(client)
                outcome, sent = play(client, gallery, "p", camera(person, series, tilt), "enroll")
                if outcome == "passed":
                    outcome, sent = play(client, gallery, "p", camera(person, 3 - series, tilt))
                outcomes.append(outcome)
                frames.append(sent)
            tally(f"{title}, tilt {tilt}, {group}", outcomes)
        row(f"{title}: frames", "", "", f"median {median(frames)}, at most {max(frames)}")


def webcams(client: Client) -> None:
    """Nobody in NUAA's live clips turns, so a session should stay open. Five frames a second."""
    everyone = list(datasets.webcam_clips().values())
    heading("live clips", "sessions", "passed", "otherwise")
    for group, members in ("tuned", everyone[:4]), ("held out", everyone[4:]):
        clips = ([*map(jpeg, scenes.frames_of(clip)[::2])] for own in members for clip in own)
        plays = (
            play(client, new_gallery(client), "p", looping(c), "enroll", len(c)) for c in clips
        )
        tally(group, (outcome for outcome, _ in plays))


def pictures_of(person: int) -> Iterator[tuple[str, Camera, int]]:
    """Each attack's kind, its camera, and the calls after which it has nothing new to show."""
    own = poses(person, 1)
    yield "still photo", attacks.still(own[0]), 3
    for bend, pan in product(BENDS, (0, 15, 30)):
        camera = attacks.tilted(own[pan], bend, degrees=20, mirror=bool(pan))
        yield "tilted or bent photo", camera, 24 if pan else 12
    for seed in range(SHUFFLES):
        yield "shuffled poses", attacks.shuffled([*own.values()], SHUFFLES * person + seed), 30
    one_side = [pictures.read(photo) for pan, photo in own.items() if pan >= 0]
    yield "one side and its mirror image", attacks.slides(one_side, mirror=True), 12
    for pan in 45, 90:
        three = [pictures.read(own[each]) for each in (-pan, 0, pan)]
        yield "three photos of one sitting", attacks.slides(three), 12


def knowing(client: Client, kind: str, person: int) -> Gallery:
    """A new gallery that has seen the person's first series in one of the ways of SEEN."""
    gallery = new_gallery(client)
    if kind == "session":
        play(client, gallery, "p", Turner(person, 1), "enroll")
    else:
        gallery.import_(backup(client, kind, person))
    return gallery


@cache
def backup(client: Client, kind: str, person: int) -> bytes:
    if kind == "imported session":
        gallery = knowing(client, "session", person)
    else:
        (gallery := new_gallery(client)).enroll("p", [*poses(person, 1).values()])
    return b"".join(gallery.export())


def replays(client: Client) -> None:
    """Each has a gallery of its own, so that it is not known from the replay before it."""
    cameras = {"honest login": partial(Turner, series=2)}
    cameras |= {name: partial(Turner, series=1, disguise=name) for name in pictures.DISGUISES}
    heading("replay", "sessions", "passed", "otherwise")
    for kind, (name, camera), group in product(SEEN, cameras.items(), GROUPS):
        plays = (play(client, knowing(client, kind, n), "p", camera(n)) for n in GROUPS[group])
        tally(f"{kind}, {name}, {group}", (outcome for outcome, _ in plays))


def against(client: Client, enrolled: Sequence[Path | bytes], camera: Camera, calls: int) -> str:
    """The victim is enrolled from other photos than the attack shows."""
    gallery = new_gallery(client)
    gallery.enroll("p", enrolled)
    return play(client, gallery, "p", camera, calls=calls)[0]


def attacks_on_pointing(client: Client) -> None:
    heading("attack", "sessions", "passed", "otherwise")
    for group, members in GROUPS.items():
        outcomes: list[tuple[str, str]] = []
        for person in members:
            victim = [poses(person, 2)[0]]
            for kind, camera, calls in pictures_of(person):
                outcomes.append((kind, against(client, victim, camera, calls)))
            play(client, gallery := new_gallery(client), "p", Turner(person, 2), "enroll")
            for other in (each for each in members if each != person):
                outcomes.append(("another person", play(client, gallery, "p", Turner(other, 1))[0]))
        for kind in dict(outcomes):
            tally(f"{kind}, {group}", (outcome for own, outcome in outcomes if own == kind))


def other_attacks(client: Client) -> None:
    def slide_shows(*, fitted: bool) -> Iterator[str]:
        frontals, profiles = people.cfp(fitted=fitted)
        for name in list(frontals)[:SLIDE_SHOWS]:
            photos = [*map(attacks.framed, frontals[name][1:] + profiles[name])]
            yield against(client, frontals[name][:1], attacks.slides(photos, mirror=True), 12)

    def prints() -> Iterator[str]:
        for name, live in datasets.webcam_clips().items():
            victim = scenes.jpegs(live[0], 1)
            for clip in sorted((datasets.DATA / "webcam" / "print" / name).iterdir()):
                frames = scenes.frames_of(clip)[::2]
                yield against(client, victim, looping(map(jpeg, frames)), len(frames))

    heading("attack", "sessions", "passed", "otherwise")
    tally("CFP slide show, tuned", slide_shows(fitted=True))
    tally("CFP slide show, held out", slide_shows(fitted=False))
    tally("NUAA print, held out", prints())


def enrolling(client: Client) -> None:
    """Single photos of the other series are verified against a turn, and against a burst."""

    def by_burst(gallery: Gallery, person: int) -> None:
        frontal = pictures.read(poses(person, 1)[0])
        gallery.enroll(str(person), [*map(jpeg, pictures.burst(frontal, BURST))])

    def by_turn(gallery: Gallery, person: int) -> None:
        play(client, gallery, str(person), Turner(person, 1), "enroll")

    heading("enrolled by", "pans", "photos", "missed", "median angle")
    for title, enroll in ("burst", by_burst), ("turn", by_turn):
        gallery = new_gallery(client)
        for person in PEOPLE:
            enroll(gallery, person)
        for name, pans in ("up to 45", range(-45, 46, 15)), ("60 to 90", FAR_PANS):
            answers = []
            for person, tilt, pan in product(PEOPLE, TILTS, pans):
                with suppress(NothingUsable):
                    answers.append(gallery.verify(str(person), poses(person, 2, tilt)[pan]))
            missed = sum(answer.decision != "match" for answer in answers)
            angle = median(answer.angle for answer in answers)
            row(title, name, str(len(answers)), str(missed), f"{angle:.2f}")


def main() -> None:
    every = logins, webcams, replays, attacks_on_pointing, other_attacks, enrolling
    parts = {part.__name__: part for part in every}
    settings = dict.fromkeys(["session_failures_to_wait", "session_failures_to_lock"], 1000)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), models=datasets.MODELS, **settings) as server,
    ):
        for name in sys.argv[1:] or parts:
            parts[name](server.client)


if __name__ == "__main__":
    main()
