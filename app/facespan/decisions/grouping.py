"""Sorting the faces of a crowd into people."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.clusters import Values, cluster, tally
from facespan.decisions.prior import embedding_prior

# The chance that a person in a crowd is taken for any other in it.
CONFUSION = 0.02
# One person's faces reach this share of their expected cosine; look-alikes seldom do.
EXPECTED_SHARE = 0.65


def group(vectors: NDArray[np.float32], scenes: NDArray[np.integer]) -> NDArray[np.intp]:
    """Number the people among (faces, dimension) embeddings from 0, in order of appearance.

    Two faces of one scene (a photo or a frame) are different people.
    """
    if not len(vectors):
        return np.zeros(0, np.intp)
    labels = cluster(tally(vectors, np.ones(len(vectors))), scenes, _bar)
    _, first_seen = np.unique(labels, return_index=True)
    return np.argsort(np.argsort(first_seen))[labels]


def _bar(expected: Values, quality: Values, people: int) -> Values:
    score = _nearest_stranger(people) * embedding_prior().tail.widening(quality, quality)
    return np.asarray(np.maximum(EXPECTED_SHARE * expected, np.tanh(score)))


@lru_cache(maxsize=16)
def _nearest_stranger(people: int) -> float:
    """The score that a stranger may reach: the larger the crowd, the closer one comes."""
    prior = embedding_prior()
    return float(prior.centres[0][0] + prior.tail.excess(CONFUSION / people))
