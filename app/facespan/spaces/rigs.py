"""A mapper that a user has trained on a face model's vectors, and its file, which is JSON."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from facespan.decisions.statistics import ScoreStatistics
from facespan.errors import Invalid, TooLarge
from facespan.invariance.file import MAX_BYTES
from facespan.invariance.labelled import LabelledMapper
from facespan.invariance.nuisances import Nuisance
from facespan.models.cards import ModelCard
from facespan.schemas.base import Crop
from facespan.schemas.mappers import MapperFacts


class RigFile(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal[2] = 2
    """Format 1 is the file of a mapper on pixels."""
    fingerprint: str
    """Of the face model."""
    about: MapperFacts
    scores: ScoreStatistics

    @property
    def labelled(self) -> LabelledMapper:
        labels = (Nuisance(each.name, tuple(each.values)) for each in self.about.nuisances)  # type: ignore[arg-type]
        return LabelledMapper(self.scores.mapper, tuple(labels))

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        """Map and judge one face, which needs all shapes and names to agree."""
        scores = self.scores
        with np.errstate(over="raise", invalid="raise"):
            mapped, _ = self.labelled.map(np.ones((1, self.about.dimension or 0)), {})
            traits = scores.traits_of([1], [1], np.ones(1), scores.mapper.map(mapped)[1])
            spread = scores.between(traits, traits).spread
        is_sound = mapped.any() and spread > 0 and min(scores.spread.values()) >= 0
        if not (is_sound and self.about.model and 0 < scores.genuine.fidelity <= 1):
            raise ValueError("it gives no features or no thresholds")
        return self

    @classmethod
    def load(cls, data: bytes) -> Self:
        """From bytes that need not be trusted."""
        if len(data) > MAX_BYTES:
            raise TooLarge(f"A mapper's file may have {MAX_BYTES} bytes, and this has {len(data)}.")
        try:
            return cls.model_validate_json(data)
        except (ValueError, LookupError, ArithmeticError) as error:
            raise Invalid("The mapper's file is damaged, or needs a newer Facespan.") from error


@dataclass(frozen=True)
class RigMapper:
    name: str
    mapper_id: int
    file: RigFile

    def check(self, card: ModelCard, crop: Crop) -> None:
        """Its statistics hold only for vectors that are made as those of its training were."""
        about = self.file.about
        if (card.fingerprint, card.dimension) != (self.file.fingerprint, about.dimension):
            raise Invalid(
                f"The mapper '{self.name}' was trained on the vectors of {self.file.fingerprint}, "
                f"and the model {card.name} gives those of {card.fingerprint}. Train another.",
                cause="wrong_mapper",
            )
        if crop != about.crop:
            raise Invalid(
                f"The mapper '{self.name}' was trained with the crop {about.crop}, and does not "
                f"work with the crop {crop}.",
                cause="wrong_mapper",
            )
