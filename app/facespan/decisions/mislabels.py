"""Finding stored samples that seem to show someone other than their subject."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.screening import screen
from facespan.decisions.tail import to_score
from facespan.errors import MixedPeople
from facespan.subspace.angles import Panel
from facespan.subspace.basis import BasisRule, SampleSet, estimate, unit

# Sources are held out in this many parts: nearly as telling as one at a time, at a fixed cost.
FOLDS = 4
# Held-out samples are compared in batches of this many, to bound memory.
BATCH = 256


class Suspect(NamedTuple):
    subject: int
    sample: int
    angle: float
    """To the subject's other samples."""
    resembles: int | None


def find_mislabels(
    subjects: Sequence[SampleSet], rule: BasisRule, *, can_group_faces: bool
) -> list[Suspect]:
    """Samples that fit their own subject badly and another one better, worst first.

    Where the space `can_group_faces`, also those that enrolling would have left out. At least two
    subjects are needed, one of them with two sources.
    """
    owners, positions, own, usual, best, rivals = _held_out(subjects, rule).T
    own_scores = to_score(own)
    halfway = (to_score(usual) + np.median(own_scores)) / 2
    suspect = (best < own) & (own_scores < halfway)
    if can_group_faces:
        disagreeing = [_disagreeing(samples) for samples in subjects]
        suspect |= [disagreeing[int(o)][int(p)] for o, p in zip(owners, positions, strict=True)]
    resembling = to_score(best) > halfway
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
    rows = []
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
            lines = unit(np.stack([subjects[owner].vectors[position] for owner, position in batch]))
            angles = panel.minimal_angles(list(lines.astype(np.float32)[:, None]))
            mine = np.arange(len(batch)), [owner for owner, _ in batch]
            own = angles[mine]
            angles[mine] = np.pi / 2
            usual = np.quantile(angles, 0.5, axis=1, method="lower")
            rows.append(np.column_stack([batch, own, usual, angles.min(1), angles.argmin(1)]))
    return np.concatenate(rows)


def _disagreeing(samples: SampleSet) -> NDArray[np.bool_]:
    try:
        return ~screen(samples)
    except MixedPeople:
        return np.ones(len(samples.vectors), bool)
