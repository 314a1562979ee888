"""Sorting the faces of a crowd into people."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.clusters import Clusters, JoinRule, Labels, join
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.basis import SampleSet

# The chance that a face in a crowd is put with any other person of it.
CONFUSION = 0.02


def group(
    statistics: ScoreStatistics,
    faces: SampleSet,
    scenes: Sequence[Hashable],
    confusion: float = CONFUSION,
) -> Labels:
    """Number the people among the faces from 0, in order of appearance.

    Faces of one scene (a photo or a frame) are different people. Faces of one source are one
    person: they are the frames of a track.
    """
    if not len(scenes):
        return np.zeros(0, np.intp)
    tracks = numbered(faces.sources.tolist())
    clusters = Clusters.of_faces(statistics, faces).joined(tracks)
    seen_in: list[set[int]] = [set() for _ in range(len(clusters))]
    for track, scene in zip(tracks, numbered(scenes).tolist(), strict=True):
        seen_in[track].add(scene)
    rule = JoinRule(false_match_rate=confusion, in_crowd=True)
    return numbered(join(clusters, rule, seen_in)[tracks].tolist())


def numbered(keys: Iterable[Hashable]) -> Labels:
    """The same number for equal keys, counting from 0 in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def members(labels: NDArray[np.integer]) -> list[Labels]:
    """The positions that have each label, ascending."""
    return np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum()[:-1])
