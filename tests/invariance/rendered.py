"""Labelled sets of rendered faces."""

from functools import cache

import numpy as np

from facespan import synthetic
from facespan.invariance.eigenfaces import SIDE
from facespan.invariance.fitting import Faces, Recipe, fit
from facespan.invariance.nuisances import quantise

AZIMUTHS = (-60.0, -30.0, 0.0, 30.0, 60.0)
CAMERAS = {"left": -20, "right": 20}


@cache
def faces(first, count):
    """Each person under every lamp, from both cameras."""
    shots = [(p, a, c) for p in range(count) for a in AZIMUTHS for c in CAMERAS]
    images = [synthetic.render(first + p, (a, 0), CAMERAS[c], (SIDE, SIDE)) for p, a, c in shots]
    subjects, azimuths, cameras = map(np.array, zip(*shots, strict=True))
    labels = {"azimuth": azimuths, "camera": cameras}
    return Faces(np.divide(images, 255, dtype=np.float32), subjects, labels)


@cache
def mapper(**settings):
    recipe, seen = Recipe(components=60, **settings), faces(0, 20)
    return fit(seen, quantise(seen.labels, joint=recipe.joint), recipe)
