"""Made-up embeddings: a person's own direction, plus noise, plus a condition that people share."""

import numpy as np

from facespan.subspace.basis import BasisRule, SampleSet, estimate, unit


def faces(person, count, draw=0, noise=0.6, shared=0.0, dimension=128):
    """`shared` is a vector, or the length of one that every face has."""
    own = unit(np.random.default_rng(person).normal(size=dimension))
    rng = np.random.default_rng([person, draw, 1])
    errors = unit(rng.normal(size=(count, dimension))) * noise * rng.uniform(0.8, 1.2, (count, 1))
    condition = shared if np.ndim(shared) else shared * unit(np.ones(dimension))
    return unit(own + errors + condition).astype(np.float32)


def subspace(vectors, quality=1.1, rank="auto", mapper=None):
    return estimate(SampleSet.of(vectors, quality), BasisRule(rank, by_quality=True, mapper=mapper))
