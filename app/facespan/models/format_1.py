"""Model cards of format 1, which have no mapper and a table of centres."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from facespan.decisions.fitting import RANK_TERMS
from facespan.decisions.genuine import GenuineScores
from facespan.decisions.statistics import ScoreStatistics
from facespan.invariance.network import NetworkMapper, Table
from facespan.models.cards import ModelCard

# As multiples of a card's spread. They follow the fixed rule by which format 1 widened it.
SPREAD_TERMS = {"one*one": 0.85, "fidelity*fidelity": 0.4, "poorness*poorness": 5.5}


class _Scores(BaseModel):
    directions: Table
    """Orthonormal rows: the mean face, and the ways in which degraded faces differ from it."""
    ranks: tuple[int, ...]
    centres: Table
    """For each two of `ranks`, the impostors' score apart from those directions."""
    spread: float
    genuine: GenuineScores


class CardOfFormat1(BaseModel, extra="allow"):
    format: Literal[1] = 1
    scores: _Scores

    def upgraded(self) -> ModelCard:
        """Its mapper knows no nuisance, and removes the directions that conditions share."""
        from scipy.optimize import nnls

        old = self.scores
        mapper = NetworkMapper(mean=(0,) * len(old.directions[0]), damping=old.directions)
        blank, count = ScoreStatistics(mapper, {}, {}, old.genuine), len(old.ranks)
        traits = blank.traits_of(old.ranks, old.ranks, np.ones(count), np.zeros((count, 0)))
        terms = [(traits @ blank.matrix({term: 1}) @ traits.T).ravel() for term in RANK_TERMS]
        # Nearly all bases have a low rank, so those centres must be met most closely.
        weights = 1 / np.outer(old.ranks, old.ranks).ravel() ** 0.5
        centre, _ = nnls((terms * weights).T, np.ravel(old.centres) * weights)
        scores = ScoreStatistics(
            mapper,
            dict(zip(RANK_TERMS, centre.tolist(), strict=True)),
            {term: old.spread * multiple for term, multiple in SPREAD_TERMS.items()},
            old.genuine,
        )
        return ModelCard(**self.model_extra or {}, scores=scores)
