"""Made-up embeddings, with about the lengths and cosines of real ones."""

import numpy as np

from facespan.subspace.basis import unit


def faces(person, count, length=1.05, fidelity=0.83, draw=0):
    own = unit(np.random.default_rng(person).normal(size=128))
    noise = unit(np.random.default_rng([person, draw, 1]).normal(size=(count, 128)))
    return (length * unit(fidelity * own + np.sqrt(1 - fidelity**2) * noise)).astype(np.float32)
