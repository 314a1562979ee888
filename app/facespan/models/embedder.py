"""Turns chips into vectors and qualities, with any network that has a model card."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from facespan.media.exposure import brighten
from facespan.media.picture import Pixels
from facespan.models.batching import Batcher
from facespan.models.cards import DEFAULT_MODEL, InputFormat, LengthQuality, ModelCard
from facespan.models.chip import INNER_FACE
from facespan.models.files import ModelFiles
from facespan.models.restoring import embed_restored
from facespan.models.runtime import CPU, Array, Device, Lazy

# A quality of 0 means "unknown", so a measured one stays above it.
LEAST_QUALITY = 0.05

Run = Callable[[Array], Array]


class Embedder:
    """Thread-safe. `quality_model` measures quality if the card's own network cannot."""

    def __init__(
        self,
        card: ModelCard,
        files: ModelFiles,
        device: Device = CPU,
        quality_model: "Embedder | None" = None,
    ) -> None:
        self.card = card
        self.batch_size = device.batch_size if card.input.takes_batches else 1
        self._files = files
        self._device = device
        self._quality_model = quality_model
        self._run = Lazy(self._load)

    def load(self) -> None:
        """Raise now if the model's file is missing or damaged."""
        self._run.get()

    def directions(self, chips: Sequence[Pixels]) -> Array:
        """Unit vectors (chips, dimension)."""
        return self.embed(chips)[0]

    def embed(self, chips: Sequence[Pixels]) -> tuple[Array, Array]:
        """Unit vectors (chips, dimension), and qualities that are about 1 for a good photo."""
        return embed_restored(self.embed_as_they_are, chips)

    def embed_as_they_are(self, chips: Sequence[Pixels]) -> tuple[Array, Array]:
        """The same without restoring poor faces."""
        outputs = self._outputs(chips)
        if self.card.quality:
            return unit_rows(outputs), length_quality(outputs, self.card.quality)
        assert self._quality_model, "the card needs another model to measure quality"
        return unit_rows(outputs), self._quality_model.embed_as_they_are(chips)[1]

    def _outputs(self, chips: Sequence[Pixels]) -> Array:
        return run_on_chips(self._run.get(), chips, self.card.input, self.batch_size)

    def _load(self) -> Run:
        from facespan.models import graphs, sface  # onnx is slow to import

        load: Callable[[bytes, Device], Run]
        load = sface.load if self.card.name == DEFAULT_MODEL else graphs.adapted
        network = load(self._files.load(self.card.file), self._device)
        return Batcher(network, self.batch_size) if self.batch_size > 1 else network


def run_on_chips(
    run: Run, chips: Sequence[Pixels], form: InputFormat, batch_size: int = 1
) -> Array:
    """A network's output for each chip, as (chips, dimension)."""
    batches = (chips[start : start + batch_size] for start in range(0, len(chips), batch_size))
    return np.concatenate([run(as_input(batch, form)) for batch in batches]).reshape(len(chips), -1)


def as_input(chips: Sequence[Pixels], form: InputFormat) -> Array:
    """The chips as a network's input. Dark ones are brightened."""
    planes = cv2.dnn.blobFromImages(
        [brighten(chip, chip[INNER_FACE]) for chip in chips],
        1 / form.scale,
        (form.side, form.side),
        (form.mean,) * 3,
        swapRB=form.channels == "BGR",
    )
    ordered = planes if form.layout == "NCHW" else planes.transpose(0, 2, 3, 1)
    return np.ascontiguousarray(ordered, np.float32)


def length_quality(outputs: Array, rule: LengthQuality) -> Array:
    lengths = np.linalg.norm(outputs, axis=1)
    qualities = (lengths - rule.zero_length) / (rule.good_length - rule.zero_length)
    return np.asarray(qualities.clip(min=LEAST_QUALITY), np.float32)


def unit_rows(outputs: Array) -> Array:
    return np.asarray(outputs / np.linalg.norm(outputs, axis=1, keepdims=True), np.float32)
