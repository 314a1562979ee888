"""Turns chips into vectors and qualities, with any network that has a model card."""

from collections.abc import Sequence

import cv2
import numpy as np

from facespan.media.exposure import brighten
from facespan.media.picture import Pixels
from facespan.models.cards import DEFAULT_MODEL, InputFormat, ModelCard
from facespan.models.chip import INNER_FACE
from facespan.models.files import ModelFiles
from facespan.models.runtime import BATCH_SIZES, Array, Device, Lazy, Network

# A quality of 0 means "unknown", so a measured one stays above it.
LEAST_QUALITY = 0.05


class Embedder:
    """Thread-safe. `quality_model` measures quality if the card's own network cannot."""

    def __init__(
        self,
        card: ModelCard,
        files: ModelFiles,
        device: Device = "cpu",
        quality_model: "Embedder | None" = None,
    ) -> None:
        self.card = card
        self.batch_size = BATCH_SIZES[device]
        self._quality_model = quality_model
        self._network = Lazy(lambda: _load(card, files.load(card.file)))

    def vectors(self, chips: Sequence[Pixels]) -> Array:
        """The network's output, (chips, dimension)."""
        network = self._network.get()
        return np.concatenate([network(as_input([chip], self.card.input)) for chip in chips])

    def embed(self, chips: Sequence[Pixels]) -> tuple[Array, Array]:
        """Unit vectors (chips, dimension), and qualities that are about 1 for a good photo."""
        vectors = self.vectors(chips)
        lengths = np.linalg.norm(vectors, axis=1)
        if rule := self.card.quality:
            qualities = (lengths - rule.zero_length) / (rule.good_length - rule.zero_length)
        else:
            assert self._quality_model
            qualities = self._quality_model.embed(chips)[1]
        return vectors / lengths[:, None], qualities.clip(min=LEAST_QUALITY)


def as_input(chips: Sequence[Pixels], form: InputFormat) -> Array:
    """The chips as a network's input, (chips, 3, side, side). Dark ones are brightened."""
    blob = cv2.dnn.blobFromImages(
        [brighten(chip, chip[INNER_FACE]) for chip in chips],
        1 / form.scale,
        (form.side, form.side),
        (form.mean,) * 3,
        swapRB=form.channels == "BGR",
    )
    return np.asarray(blob, np.float32)


def _load(card: ModelCard, model_file: bytes) -> Network:
    if card.name != DEFAULT_MODEL:
        return Network(model_file)
    from facespan.models import sface  # onnx is slow to import

    return sface.rebuild(model_file)
