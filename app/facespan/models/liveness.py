"""Scores one frame for liveness, with Minivision's MiniFASNetV2 (Apache-2.0)."""

import numpy as np

from facespan.media.picture import Pixels
from facespan.models.files import LIVENESS, ModelFiles
from facespan.models.runtime import CPU, Lazy, Network

LIVE_CLASS = 1  # The other two outputs are kinds of attack.


class LivenessModel:
    """Thread-safe. The file is loaded, and fetched if need be, on first use."""

    def __init__(self, files: ModelFiles) -> None:
        self._network = Lazy(lambda: _adapted(files.load(LIVENESS)))

    def load(self) -> None:
        self._network.get()

    def log_odds(self, context: Pixels) -> float:
        """The log-odds that a face is live, from its `Face.context`."""
        planes = np.ascontiguousarray(context[..., ::-1].transpose(2, 0, 1), np.float32)
        logits = self._network.get()(planes[None])[0]
        return float(logits[LIVE_CLASS] - np.logaddexp.reduce(np.delete(logits, LIVE_CLASS)))


def _adapted(model_file: bytes) -> Network:
    from facespan.models import graphs  # onnx is slow to import

    return graphs.adapted(model_file, CPU)
