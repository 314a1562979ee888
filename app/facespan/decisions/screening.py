"""Keeping other people's faces out of a set of embeddings that should show one person."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.clusters import Clusters, JoinRule, Labels, Values, join
from facespan.decisions.duplicates import first_occurrences
from facespan.decisions.grouping import members, numbered
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.basis import SampleSet, Subspace

# The caller says that a set shows one person, so a face stays unless it is clearly someone else.
PLAUSIBLE = JoinRule(odds=20)
# A face that is stored lets its person in from then on, so it has to show that it is the subject.
PROVEN = JoinRule(odds=4, false_match_rate=0.002)
# For a new subject whose faces are too poor for that.
LIKELY = JoinRule(odds=4)
# Two faces of one photo are two people, unless one is in a mirror.
MIRRORED = JoinRule(false_match_rate=0.0001, in_crowd=True)
# The share of impostors that may take over a track by appearing in its place, if the two faces
# share no condition. In one clip they do, so more pass, and screening finds those later.
TRACKING_RATE = 0.001
# By how many standard deviations a face of a group photo must lead the next to be clearly the one.
CLEAR_LEAD = 1.0
# Shares of a clip are fractions, and their sum must not win a tie by rounding.
ROUNDING = 1e-9
# A clip's vote is divided in this many parts, so that about equal times in view are a tie.
CLIP_PARTS = 8


@dataclass(frozen=True)
class Tracks:
    """For each sample of a set with clips, the track that it belongs to. A photo is one too."""

    numbers: Labels
    seconds: Values
    """How long that track is in view."""

    def take(self, which: NDArray[np.bool_]) -> Self:
        return type(self)(self.numbers[which], self.seconds[which])


@dataclass(frozen=True)
class Screening:
    """What each sample of a set is."""

    is_repeat: NDArray[np.bool_]
    repeated: dict[int, int]
    """For each sample that repeats a known one, the position of that one."""
    people: Labels
    """0 for the set's own person, and for repeats."""
    is_mixed: bool = False
    """Whether nobody is in the majority. The set is then of no use."""

    @property
    def is_kept(self) -> NDArray[np.bool_]:
        return np.asarray(~self.is_repeat & (self.people == 0))


def screen(
    statistics: ScoreStatistics | None,
    samples: SampleSet,
    same_image_angle: float,
    *,
    known: SampleSet | None = None,
    trusted: SampleSet | None = None,
    tracks: Tracks | None = None,
    to_store: bool = False,
) -> Screening:
    """Find the repeats in a set and, given `statistics`, the faces of other people.

    `known` holds the samples of the subject that the set is to be added to, and `trusted` those of
    them that say who the subject is, if not all do.
    """
    # Repeats go first, so that five copies of a stranger are no majority.
    stored = known.vectors if known else samples.vectors[:0]
    firsts = first_occurrences(samples.vectors, stored, same_image_angle)
    is_new = firsts == len(stored) + np.arange(len(firsts))
    repeated = {place: int(first) for place, first in enumerate(firsts) if first < len(stored)}

    people, new, is_mixed = np.zeros(len(firsts), np.intp), samples.take(is_new), False
    if statistics and is_new.any() and known:
        people[is_new] = ~_may_be_added(statistics, trusted or known, new)
    elif statistics and is_new.sum() > 1:
        tracks = tracks.take(is_new) if tracks else None
        votes = _votes(new, tracks) if tracks else new.shares()
        split = (
            split_for_storing(statistics, new, tracks)
            if to_store
            else split_people(statistics, new)
        )
        people[is_new] = by_votes(split, votes)
        is_mixed = not is_majority(votes, people[is_new] == 0)
    return Screening(~is_new, repeated, people, is_mixed)


def _may_be_added(
    statistics: ScoreStatistics, trusted: SampleSet, samples: SampleSet
) -> NDArray[np.bool_]:
    """Faces can prove together what none can alone, but each is held against the trusted ones.

    A chain of faces that each resemble the last would otherwise lead to anyone.
    """
    subject = Clusters.of_faces(statistics, trusted).joined()
    is_plausible = subject.margins(Clusters.of_faces(statistics, samples), PLAUSIBLE)[0] > 0
    accepted = np.zeros_like(is_plausible)
    if is_plausible.any():
        accepted[is_plausible] = same_person(statistics, trusted, samples.take(is_plausible))
    return np.asarray(accepted)


def _votes(samples: SampleSet, tracks: Tracks) -> Values:
    """Each source has one vote. The tracks of a clip divide it by their time in view."""
    sources, within_track = samples.sources, replace(samples, sources=tracks.numbers).shares()
    of_source = tracks.seconds / np.bincount(sources, tracks.seconds * within_track)[sources]
    votes = np.maximum(np.round(CLIP_PARTS * of_source), 1) * within_track
    return np.asarray(votes / np.bincount(sources, votes)[sources])


def split_people(
    statistics: ScoreStatistics, samples: SampleSet, rule: JoinRule = PLAUSIBLE
) -> Labels:
    """Number the people of a set from 0, starting with the one who is in most of its sources."""
    return by_votes(join(Clusters.of_faces(statistics, samples), rule), samples.shares())


def by_votes(people: Labels, votes: Values) -> Labels:
    """The same people, numbered from the one whose faces have the most votes."""
    return np.argsort(np.argsort(-np.bincount(people, votes), kind="stable"))[people]


def is_majority(votes: Values, chosen: NDArray[np.bool_]) -> bool:
    return bool(votes[chosen].sum() > votes.sum() / 2 + ROUNDING)


def split_for_storing(
    statistics: ScoreStatistics, samples: SampleSet, tracks: Tracks | None = None
) -> Labels:
    """As `split_people`, for a new subject. Where most faces prove to be one person, all must.

    A set of nothing but poor faces can prove nothing, and is taken at the caller's word. That word
    does not cover whoever else walks through a clip, so its tracks always need the proof.
    """
    people = split_people(statistics, samples, PROVEN)
    if not is_majority(samples.shares(), people == 0):
        people = split_people(statistics, samples, LIKELY)
    if tracks is None:
        return people
    faces, parts = (
        Clusters.of_faces(statistics, samples),
        numbered(zip(people, tracks.numbers, strict=True)),
    )
    proven = join(faces.joined(parts), PROVEN)[parts]
    clips = [set(samples.sources[own].tolist()) for own in members(proven)]
    return join(faces.joined(proven), LIKELY, clips)[proven]


def doubtful(statistics: ScoreStatistics, samples: SampleSet) -> NDArray[np.bool_]:
    """Which of a subject's samples seem to show another person. All, if no one is the majority."""
    main: NDArray[np.bool_] = split_people(statistics, samples) == 0
    return ~main if is_majority(samples.shares(), main) else np.ones_like(main)


def same_person(
    statistics: ScoreStatistics, known: SampleSet, samples: SampleSet, rule: JoinRule = PROVEN
) -> NDArray[np.bool_]:
    """Which samples show the person of `known`. However many they are, they cannot outvote it."""
    subject = Clusters.of_faces(statistics, known).joined()
    labels = join(subject.extended(Clusters.of_faces(statistics, samples)), rule)
    return np.asarray(labels[1:] == labels[0])


def pick_face(statistics: ScoreStatistics, candidates: SampleSet, known: SampleSet) -> int | None:
    """Which face of a group photo is the person of `known`. None if none clearly is."""
    subject = Clusters.of_faces(statistics, known).joined()
    faces = Clusters.of_faces(statistics, candidates)
    cosines = (subject.directions() @ faces.directions().T)[0]
    (passing,) = np.nonzero(subject.margins(faces, PROVEN)[0] > 0)
    if not len(passing):
        return None
    best = passing[cosines[passing].argmax()]
    close = passing[cosines[passing] > cosines[best] - CLEAR_LEAD * statistics.genuine.spread]
    has_rival = split_people(statistics, candidates.take(close), MIRRORED).any()
    return None if has_rival else int(close[0])


def tracking_cosine(statistics: ScoreStatistics, dimension: int) -> float:
    """The cosine above which a face may be the one that was in its place a moment ago."""
    face = statistics.traits([Subspace(np.zeros((1, dimension), np.float32), size=1, quality=1)])
    impostors = statistics.between(face, face, shown=np.inf)
    return float(np.cos(impostors.threshold(TRACKING_RATE)).item())
