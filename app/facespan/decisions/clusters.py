"""Joining face embeddings into clusters that each show one person.

Clusters are compared by the cosine of their summed vectors, against a bar that follows what one
person would reach: less is asked of a blurred profile than of a portrait or of many photos.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from facespan.subspace.basis import unit

Values = NDArray[np.floating]
Bar = Callable[[Values, Values, int], Values]
"""The cosine that two clusters need, given the one expected of the same person, the quality of
the better cluster, and the count of clusters."""

# A face's fidelity is its embedding's cosine with the person's true direction. It rises about
# linearly with the embedding's length, between these ends.
LENGTHS = (0.45, 1.0)
FIDELITIES = (0.2, 0.83)
# Photos of one occasion share their errors, so no number of them gives the direction exactly.
MAX_FIDELITY = 0.95
# Such photos can also agree better than their lengths say. Then as much is expected of another
# of the same quality, up to what good photos of different occasions reach.
MAX_COHERENCE = 0.68
# Rounds ask this much more than the bar, so that the sure joins come first.
ROUND_MARGINS = (0.25, 0.1, 0.0, 0.0)

TINY = 1e-30


def tally(vectors: NDArray[np.float32], weights: Values) -> Values:
    """One row for each face, such that the row of a cluster is the sum of its faces' rows.

    With pull = weight * fidelity, the columns are: pull * direction, pull, pull², pull * fidelity.
    """
    fidelities = np.interp(np.linalg.norm(vectors.astype(np.float64), axis=1), LENGTHS, FIDELITIES)
    pulls = weights * fidelities
    return np.column_stack([unit(vectors) * pulls[:, None], pulls, pulls**2, pulls * fidelities])


def compare(one: Values, others: Values) -> tuple[Values, Values]:
    """The cosines between a tally and others, and those expected if all are one person."""
    return _compare(_describe(one), _describe(others))


def cluster(tallies: Values, scenes: NDArray[np.integer], bar: Bar) -> NDArray[np.intp]:
    """A label for each tally. Two of one scene never share a label."""
    labels = np.arange(len(tallies))
    seen_in = [{scene} for scene in scenes.tolist()]
    for margin in ROUND_MARGINS:
        # Strongest first, each cluster goes into the kept one that clears the bar by most.
        order = np.argsort(-tallies[:, -1], kind="stable")
        tallies, seen_in = tallies[order], [seen_in[index] for index in order]
        traits = _describe(tallies)
        homes, kept = np.zeros_like(order), 1
        for index in range(1, len(order)):
            cosines, expected = _compare(traits[index], traits[:kept])
            better = np.maximum(traits[index, -3], traits[:kept, -3])
            needed = bar(expected, np.interp(better, FIDELITIES, LENGTHS), len(order))
            spare = cosines - needed - margin
            passing = sorted(np.flatnonzero(spare > 0), key=lambda other: -spare[other])
            home = next((h for h in passing if seen_in[h].isdisjoint(seen_in[index])), kept)
            if home == kept:
                tallies[home], traits[home] = tallies[index], traits[index]
                seen_in[home] = seen_in[index]
                kept += 1
            else:
                tallies[home] += tallies[index]
                traits[home] = _describe(tallies[home])
                seen_in[home] |= seen_in[index]
            homes[order[index]] = home
        labels, tallies, seen_in = homes[labels], tallies[:kept], seen_in[:kept]
    return labels


def _describe(tallies: Values) -> NDArray[np.float32]:
    """Along the last axis: the direction, its fidelity, and of the faces: their mean fidelity,
    their mean cosine with each other (0 for a lone face) and with the direction."""
    sums, (pull, squared_pull, signal) = tallies[..., :-3], np.split(tallies[..., -3:], 3, axis=-1)
    length = np.maximum(np.linalg.norm(sums, axis=-1, keepdims=True), TINY)
    crossed = pull**2 - squared_pull
    coherence = np.where(crossed > TINY, (length**2 - squared_pull) / np.maximum(crossed, TINY), 0)
    fidelity = np.minimum(signal / length, MAX_FIDELITY)
    coherence = np.minimum(coherence, MAX_COHERENCE)
    traits = [sums / length, fidelity, signal / pull, coherence, length / pull]
    return np.concatenate(traits, axis=-1, dtype=np.float32)


def _compare(one: NDArray[np.float32], others: NDArray[np.float32]) -> tuple[Values, Values]:
    fidelity, quality, coherence, focus = one[-4:]
    fidelities, qualities, coherences, focuses = others[:, -4:].T
    likeness = np.minimum(quality, qualities) / np.maximum(quality, qualities)
    by_coherence = likeness * np.maximum(coherence, coherences) / (focus * focuses)
    expected = np.maximum(fidelity * fidelities, np.minimum(by_coherence, MAX_FIDELITY**2))
    return others[:, :-4] @ one[:-4], expected
