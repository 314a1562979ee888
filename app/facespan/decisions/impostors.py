"""The impostor model: what a stranger would score against each subject of a gallery."""

from collections.abc import Iterable, Sequence

import numpy as np

from facespan.decisions.calibration import HEADROOM, calibrate
from facespan.decisions.prior import embedding_prior
from facespan.decisions.scores import ImpostorScores
from facespan.decisions.statistics import ScoreStatistics
from facespan.decisions.tail import to_score
from facespan.subspace.basis import Subspace


class ImpostorModel:
    def __init__(
        self, statistics: ScoreStatistics | None, subjects: Iterable[Subspace] = ()
    ) -> None:
        """`subjects` are a gallery's, in random order. Only the first few hundred are read."""
        self._model = calibrate(subjects, embedding_prior() if statistics else None)

    def between(self, probe: Subspace, subjects: Sequence[Subspace]) -> ImpostorScores | None:
        """None if there is too little to go by."""
        near, far = (
            self._model.thresholds(probe, subjects, rate * HEADROOM, 1) for rate in (1e-3, 1e-6)
        )
        if near is None or far is None:
            return None
        spread = np.maximum(to_score(far) - to_score(near), 0.01) / (5.26 - 3.23)
        return ImpostorScores(to_score(near) - 3.1 * spread, spread, 60)
