"""Finding stored samples that seem to show someone other than their subject."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.scores import to_score
from facespan.decisions.screening import doubtful
from facespan.decisions.statistics import ScoreStatistics
from facespan.subspace.angles import Panel
from facespan.subspace.basis import BasisRule, SampleSet, estimate

# Sources are held out in this many parts: nearly as telling as one at a time, at a fixed cost.
FOLDS = 4
# Held-out samples are compared in batches of this many, to bound memory.
BATCH = 256
# How far under the median a sample's score with its own subject must be to count as out of line.
OUTLIER_DEVIATIONS = 3.5
# The standard deviation of a normal distribution over its median absolute deviation.
MAD_TO_DEVIATION = 1.4826


class Suspect(NamedTuple):
    subject: int
    sample: int
    angle: float
    """To the subject's other samples."""
    resembles: int | None


def find_mislabels(
    subjects: Sequence[SampleSet], rule: BasisRule, statistics: ScoreStatistics | None
) -> list[Suspect]:
    """The samples that clearly show someone other than their subject, worst first.

    A poor photo fits its subject badly too, and some other subject better by chance, so that is
    not enough. It must fit that other one as well as samples usually fit their own, or be far out
    of line: by the model's `statistics` if there are any, and else among the gallery's samples.
    """
    if len(subjects) < 2 or not len(rows := _held_out(subjects, rule)):
        return []
    owners, positions, own, usual, best, rivals = rows.T
    own_scores = to_score(own)
    typical = np.median(own_scores)
    halfway = (to_score(usual) + typical) / 2
    misfit = (best < own) & (own_scores < halfway)
    resembling = to_score(best) > halfway
    if statistics:
        flags = [doubtful(statistics, samples) for samples in subjects]
        outlying = np.array([flags[int(o)][int(p)] for o, p in zip(owners, positions, strict=True)])
    else:
        deviation = MAD_TO_DEVIATION * np.median(np.abs(own_scores - typical))
        outlying = misfit & (own_scores < typical - OUTLIER_DEVIATIONS * deviation)
    suspect = outlying | (misfit & (to_score(best) > typical))
    return [
        Suspect(
            int(owners[i]), int(positions[i]), own[i], int(rivals[i]) if resembling[i] else None
        )
        for i in sorted(np.flatnonzero(suspect), key=lambda i: -own[i])
    ]


def _held_out(subjects: Sequence[SampleSet], rule: BasisRule) -> NDArray[np.float64]:
    """A row for each sample: its subject, its position, its angles to the rest of that subject,
    to the median other subject and to the nearest, and which that is."""
    rng = np.random.default_rng(0)
    folds = [samples.shuffled_sources(rng) % FOLDS for samples in subjects]
    whole = [estimate(samples, rule).basis for samples in subjects]
    rows = [np.empty((0, 6))]
    for fold in range(FOLDS):
        bases, held = list(whole), []
        for owner, (samples, own_folds) in enumerate(zip(subjects, folds, strict=True)):
            out = own_folds == fold
            if out.any() and not out.all():
                bases[owner] = estimate(samples.take(~out), rule).basis
                held += [(owner, position) for position in np.flatnonzero(out).tolist()]
        panel = Panel(bases)
        for start in range(0, len(held), BATCH):
            batch = held[start : start + BATCH]
            lines = rule.mapped(np.stack([subjects[owner].vectors[at] for owner, at in batch]))
            angles = panel.minimal_angles(list(lines.astype(np.float32)[:, None]))
            mine = np.arange(len(batch)), [owner for owner, _ in batch]
            own = angles[mine]
            angles[mine] = np.pi / 2
            usual = np.quantile(angles, 0.5, axis=1, method="lower")
            rows.append(np.column_stack([batch, own, usual, angles.min(1), angles.argmin(1)]))
    return np.concatenate(rows)
