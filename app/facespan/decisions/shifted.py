"""The impostor model for two sets of pixels, with no gallery to learn from.

How near two strangers come in pixels depends on their light, contrast, sharpness and ranks. A copy
of one set that is shifted a little keeps all of those, but its features no longer line up. It
scores about what a stranger would, and far less than the same person does.
"""

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.scores import FREEDOM, ImpostorScores, to_score
from facespan.subspace.angles import Panel
from facespan.subspace.basis import Basis

# As a share of the face's height. The shift is vertical, so that mirror images stay mirror images.
SHIFT = 1 / 24
# That of strangers about the shifted copies is 0.06 to 0.2, and up to 0.3 in sunglasses.
SPREAD = 0.25


def against_shifted_copies(left: Basis, right: Basis, mask: NDArray[np.bool_]) -> ImpostorScores:
    """What the sets would score as two people. A vector holds the pixels inside a convex `mask`."""
    rows = round(SHIFT * len(mask))
    copies = [np.linalg.qr(right[:, _shifted(mask, by)].T).Q.T for by in (-rows, rows)]
    centre = to_score(Panel([left]).minimal_angles(copies)).max(axis=0)
    return ImpostorScores(centre, np.array([SPREAD]), FREEDOM)


def _shifted(mask: NDArray[np.bool_], by: int) -> NDArray[np.intp]:
    """The order of a vector's values that moves the picture up. The edge's pixels are repeated."""
    places = mask.cumsum().reshape(mask.shape) - 1
    rows, columns = np.nonzero(mask)
    top, bottom = mask.argmax(axis=0), len(mask) - 1 - mask[::-1].argmax(axis=0)
    return np.asarray(places[np.clip(rows + by, top[columns], bottom[columns]), columns])
