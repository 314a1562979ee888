"""Keeping other people's faces out of a set of embeddings that should show one person."""

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.clusters import Values, cluster, compare, tally
from facespan.errors import MixedPeople
from facespan.subspace.basis import SampleSet

# The cosine needed, by the one expected of the same person. The caller says that the faces are
# one person, so it is lower than in a crowd: about halfway from a stranger's. Two very poor faces
# can be neither told apart nor together, so they stay.
EXPECTED = (0.2, 0.33, 0.9)
NEEDED = (-0.15, 0.14, 0.455)
# By how much cosine a face of a group photo must lead the next to be clearly the one.
CLEAR_LEAD = 0.1
# Shares of a clip are fractions, and their sum must not win a tie by rounding.
ROUNDING = 1e-9


def screen(samples: SampleSet, known: SampleSet | None = None) -> NDArray[np.bool_]:
    """Which samples show the subject: the person of `known`, or else of most sources.

    New samples never outvote known ones, however many they are.
    """
    shares = samples.shares()
    tallies = tally(samples.vectors, shares)
    if known is not None and len(known.vectors):
        labels = _people(np.vstack([tally(known.vectors, known.shares()).sum(axis=0), tallies]))
        return np.asarray(labels[1:] == labels[0])
    labels = _people(tallies)
    votes = np.bincount(labels, shares)
    if votes.max() <= votes.sum() / 2 + ROUNDING:
        raise MixedPeople(
            f"A set must show one person in most of its images, but this one seems to show "
            f"{len(votes)} people and none is in the majority. Send each person's images "
            f"separately, or enroll with force=true if they are one person."
        )
    return np.asarray(labels == votes.argmax())


def agrees(vector: NDArray[np.float32], others: NDArray[np.float32]) -> bool:
    """Whether a face shows the person that `others` (faces, dimension) show."""
    return pick_face(vector[None], others) is not None


def pick_face(candidates: NDArray[np.float32], others: NDArray[np.float32]) -> int | None:
    """Which face of a group photo is the person that `others` show. None if none clearly is."""
    if not len(others) or not len(candidates):
        return None
    person = tally(others, np.ones(len(others))).sum(axis=0)
    cosines, expected = compare(person, tally(candidates, np.ones(len(candidates))))
    best = int(cosines.argmax())
    rivals = np.count_nonzero(cosines > cosines[best] - CLEAR_LEAD) - 1
    return best if cosines[best] > _bar(expected)[best] and not rivals else None


def _people(tallies: Values) -> NDArray[np.intp]:
    return cluster(tallies, np.arange(len(tallies)), lambda expected, *_: _bar(expected))


def _bar(expected: Values) -> Values:
    return np.interp(expected, EXPECTED, NEEDED)
