"""The figures of a receiver operating characteristic, from angles: smaller is nearer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.trials import operating_point
from facespan.subspace.angles import Angles

FALSE_MATCH_RATES = (0.1, 0.01, 0.001, 0.0001, 0.00001)


@dataclass(frozen=True)
class RocPoint:
    false_match_rate: float
    true_match_rate: float
    threshold: float


@dataclass(frozen=True)
class Roc:
    auc: float
    equal_error_rate: float
    points: list[RocPoint]
    """At each rate that the list has enough impostor pairs to show."""
    accuracy: float | None
    """LFW's figure: the mean over the folds, each at the best threshold of the others."""
    accuracy_error: float | None
    """The standard error of that mean."""


def roc(angles: Angles, same: NDArray[np.bool_], folds: int = 1) -> Roc:
    """There must be both genuine and impostor pairs."""
    _, true_matches, false_matches = _curve(angles, same)
    true_rates, false_rates = true_matches / same.sum(), false_matches / (~same).sum()
    impostors = np.sort(angles[~same])
    points = [
        RocPoint(rate, 1 - point[1], point[0])
        for rate in FALSE_MATCH_RATES
        if (point := operating_point(angles[same], impostors, rate))
    ]
    accuracies = _fold_accuracies(angles, same, folds) if folds > 1 else None
    return Roc(
        auc=float(np.diff(false_rates) @ (true_rates[1:] + true_rates[:-1]) / 2),
        equal_error_rate=float(np.interp(1, false_rates + true_rates, false_rates)),
        points=points,
        accuracy=float(np.mean(accuracies)) if accuracies else None,
        accuracy_error=float(np.std(accuracies, ddof=1) / np.sqrt(folds)) if accuracies else None,
    )


def _curve(angles: Angles, same: NDArray[np.bool_]) -> tuple[Angles, Angles, Angles]:
    """Thresholds between all angles, and how many genuine and impostor pairs are under each."""
    distinct = np.unique(angles)
    thresholds = np.r_[-np.inf, (distinct[1:] + distinct[:-1]) / 2, np.inf]
    genuine, impostors = (np.sort(angles[each]).searchsorted(thresholds) for each in (same, ~same))
    return thresholds, genuine.astype(float), impostors.astype(float)


def _fold_accuracies(angles: Angles, same: NDArray[np.bool_], folds: int) -> list[float]:
    accuracies = []
    for held in np.repeat(np.eye(folds, dtype=np.bool_), len(angles) // folds, axis=1):
        thresholds, true_matches, false_matches = _curve(angles[~held], same[~held])
        best = thresholds[(true_matches - false_matches).argmax()]
        accuracies.append(float(np.mean((angles[held] < best) == same[held])))
    return accuracies
