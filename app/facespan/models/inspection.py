"""Works out how an unknown ONNX embedder is to be used, by trying it on labelled faces."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.external_data_helper import uses_external_data

from facespan.errors import Invalid
from facespan.media.picture import Pixels
from facespan.models import graphs
from facespan.models.cards import InputFormat, LengthQuality
from facespan.models.chip import CHIP_SIDE
from facespan.models.embedder import as_input, run_on_chips
from facespan.models.runtime import CPU, Array
from facespan.subspace.basis import unit

# As (mean, scale): the ranges -1..1, 0..1, 0..255 and -128..128.
SCALINGS = ((127.5, 127.5), (0, 255), (0, 1), (127.5, 1))
# A network's own length measures quality if it correlates this well with the default model's.
QUALITY_CORRELATION = 0.7
# A face in a batch gives the same output as alone, but for rounding.
BATCH_TOLERANCE = 1e-2
JOIN_FILES = """python -c 'import onnx; onnx.save(onnx.load("MODEL.onnx"), "whole.onnx")'"""

Labels = NDArray[np.intp]


class UnknownNetwork:
    def __init__(self, model_file: bytes) -> None:
        self._file = model_file
        self._shape = _input_shape(model_file)
        try:
            self._network = graphs.adapted(model_file, CPU)
            output = self._network(as_input([_blank_chip()], self._shape))
        except Exception as error:  # The runtime's errors share no narrower base.
            raise _unusable(f"ONNX Runtime cannot run it on one face: {error}") from error
        if output.squeeze().ndim != 1:
            raise _unusable(f"its first output has the shape {output.shape}, and is not a vector.")
        self.dimension = output.size

    def outputs(self, chips: Sequence[Pixels], form: InputFormat) -> Array:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            rows = pool.map(lambda chip: run_on_chips(self._network, [chip], form), chips)
            return np.asarray(np.nan_to_num(np.concatenate(list(rows)), posinf=0, neginf=0))

    def best_format(self, chips: Sequence[Pixels], people: Labels) -> InputFormat:
        """The scaling, and then the channel order, that tell these people apart best."""

        def score(form: InputFormat) -> float:
            return separation(self.outputs(chips, form), people)

        if not any(np.ptp(chip, axis=2).any() for chip in chips):
            raise Invalid("The photos are all grey, so they cannot show the model's channel order.")
        scalings = [self._shape.model_copy(update={"mean": m, "scale": s}) for m, s in SCALINGS]
        rgb = max(scalings, key=score)
        best = max([rgb, rgb.model_copy(update={"channels": "BGR"})], key=score)
        return best.model_copy(update={"takes_batches": self._takes_batches(chips[:3], best)})

    def _takes_batches(self, chips: Sequence[Pixels], form: InputFormat) -> bool:
        """Some exported graphs have a batch size of 1 built into their steps."""
        alone = self.outputs(chips, form)
        try:
            network = graphs.adapted(self._file, replace(CPU, batch_size=len(chips)))
            together = run_on_chips(network, chips, form, len(chips))
            return bool(np.linalg.norm(together - alone) < BATCH_TOLERANCE * np.linalg.norm(alone))
        except Exception:
            return False


def pair_cosines(vectors: Array, people: Labels) -> tuple[Array, Array]:
    """The cosines of all genuine pairs of faces, and of all impostor pairs."""
    directions = unit(vectors).astype(np.float32)
    cosines, same = directions @ directions.T, people[:, None] == people
    return cosines[np.triu(same, 1)], cosines[np.triu(~same, 1)]


def separation(vectors: Array, people: Labels) -> float:
    """How many of the impostors' standard deviations the genuine pairs lie above them.

    A wrong channel order changes error rates too little to measure on a small folder, but it
    lowers this reliably, even with 20 people.
    """
    genuine, impostor = pair_cosines(vectors, people)
    spread = impostor.std()
    return float((genuine.mean() - impostor.mean()) / spread) if spread else 0


def fit_length_quality(outputs: Array, qualities: Array) -> LengthQuality | None:
    """The rule that turns these outputs' lengths into the known qualities, if there is one."""
    lengths = np.linalg.norm(outputs, axis=1)
    covariance = np.cov(lengths, qualities)[0, 1]
    if covariance <= QUALITY_CORRELATION * lengths.std() * qualities.std():
        return None
    # Matching the spreads keeps poor faces poor, where least squares would pull them to the mean.
    slope = lengths.std() / qualities.std()
    zero = lengths.mean() - slope * qualities.mean()
    return LengthQuality(zero_length=float(zero), good_length=float(zero + slope))


def _input_shape(model_file: bytes) -> InputFormat:
    """The size and layout that the file declares, with the commonest order and scaling."""
    try:
        model = onnx.load_from_string(model_file)
        inputs = graphs.image_inputs(model)
    except Exception as error:  # That of the protobuf library, which onnx does not name.
        raise _unusable("it is not an ONNX file, or it is cut short.") from error
    if any(map(uses_external_data, model.graph.initializer)):
        raise _unusable(
            "its weights are in another file. Export it from PyTorch with external_data=False, "
            f"or join the files in their folder with: {JOIN_FILES}"
        )
    shapes = [[dim.dim_value for dim in each.type.tensor_type.shape.dim] for each in inputs]
    mean, scale = SCALINGS[0]
    usual = InputFormat(side=CHIP_SIDE, channels="RGB", mean=mean, scale=scale)
    match shapes:  # A size that is not fixed reads as 0.
        case [[_, 3 | 0, height, width]] if height == width:
            return usual.model_copy(update={"side": height or CHIP_SIDE})
        case [[_, height, width, 3]] if height == width:
            return usual.model_copy(update={"side": height or CHIP_SIDE, "layout": "NHWC"})
    raise _unusable(f"it must take one square colour image, but its inputs' shapes are {shapes}.")


def _blank_chip() -> Pixels:
    return np.full((CHIP_SIDE, CHIP_SIDE, 3), 128, np.uint8)


def _unusable(reason: str) -> Invalid:
    return Invalid(f"The file cannot be used as a face embedder: {reason}", cause="unusable_model")
