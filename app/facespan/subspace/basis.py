"""From a set of sample vectors to the orthonormal basis of its subspace."""

import math
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.errors import Invalid, RankTooHigh
from facespan.invariance.network import NetworkMapper

Basis = NDArray[np.float32]
"""(rank, dimension) with orthonormal rows, the strongest direction first."""

# A weaker direction, as a share of the largest singular value, describes one photo rather than
# the person, and gives a stranger one more way to come close.
STRONG_SHARE = 0.6
# With this many sources or more, a direction must also be stronger, by this factor, than the best
# source could make it alone. One photo may show a stranger whom screening did not catch.
CORROBORATING_SOURCES = 4
CORROBORATING_MARGIN = 1.2
# A direction weaker than this share is only rounding error among linearly dependent samples.
ROUNDING_SHARE = 1e-5
# Illumination spans about 10 dimensions, and the paper's largest set is 16 images and 16 mirrors.
MAX_AUTO_RANK = 32
UNKNOWN_QUALITY = 0.0


@dataclass(frozen=True)
class SampleSet:
    """Vectors (samples, dimension) and the source of each: frames of one clip share a number."""

    vectors: NDArray[np.float32]
    sources: NDArray[np.integer]
    qualities: NDArray[np.floating]
    """About 1 for a good photo, less for a poor one, or UNKNOWN_QUALITY."""

    @classmethod
    def of(cls, vectors: NDArray[np.floating], qualities: ArrayLike = UNKNOWN_QUALITY) -> Self:
        """A set in which every sample is its own source."""
        each = np.broadcast_to(np.asarray(qualities, np.float64), len(vectors))
        return cls(np.asarray(vectors, np.float32), np.arange(len(vectors)), each)

    def take(self, which: NDArray[np.integer] | NDArray[np.bool_]) -> Self:
        return type(self)(self.vectors[which], self.sources[which], self.qualities[which])

    def shuffled_sources(self, rng: np.random.Generator) -> NDArray[np.int64]:
        """For each sample, the place of its source in a random order of the sources."""
        sources, which = np.unique(self.sources, return_inverse=True)
        return rng.permutation(len(sources))[which]

    def shares(self) -> NDArray[np.float64]:
        """Each sample's weight within its source, such that every source's weights add up to 1."""
        ordered = np.sort(self.sources)
        counts = ordered.searchsorted(self.sources, "right") - ordered.searchsorted(self.sources)
        return 1 / counts


@dataclass(frozen=True)
class BasisRule:
    """How a space turns samples into a basis."""

    rank: Literal["auto", "full"] | int = "auto"
    strong_only: bool = True
    """Whether `auto` drops the weak directions."""
    by_quality: bool = False
    """Whether better samples weigh more. A vector's length never counts."""
    mirror: NDArray[np.intp] | None = None
    """The permutation that mirrors a vector, to add each sample's mirror image."""
    mapper: NetworkMapper | None = None
    """Takes the nuisances out of each sample first."""

    def mapped(self, vectors: NDArray[np.floating]) -> NDArray[np.floating]:
        """Single samples as unit vectors that can be compared with this rule's bases."""
        return self.mapper.map(vectors)[0] if self.mapper else unit(vectors)


@dataclass(frozen=True)
class Subspace:
    basis: Basis
    size: int
    """How many samples it was estimated from."""
    quality: float = 1.0
    """The root mean square of their qualities, about 1 if good, or else UNKNOWN_QUALITY."""
    nuisances: tuple[float, ...] = ()
    """For each nuisance that the rule's mapper knows, the share of the samples that have it."""

    @property
    def rank(self) -> int:
        return len(self.basis)


def rank_limit(dimension: int) -> int:
    """Subspaces whose ranks add up to the dimension always meet, so stay well below that."""
    return max(1, dimension // 4)


def unit(vectors: NDArray[np.floating]) -> NDArray[np.float64]:
    """The vectors along the last axis scaled to length 1. Zero stays zero."""
    wide = vectors.astype(np.float64)
    lengths = np.sqrt(np.einsum("...i,...i", wide, wide))[..., None]
    wide /= np.maximum(lengths, np.finfo(np.float64).tiny)
    return wide


def estimate(samples: SampleSet, rule: BasisRule) -> Subspace:
    """The subspace of a set: the leading singular directions of its weighted samples.

    The mean is not subtracted, since it is the direction that says most about the person.
    """
    samples = samples.take(_canonical_order(samples.vectors))
    shares = samples.shares()
    weights, quality = _weigh(samples.qualities, shares) if rule.by_quality else (shares, 1.0)
    if rule.mapper:
        rows, posterior = rule.mapper.map(samples.vectors)
        nuisances = (weights @ posterior / weights.sum()).astype(np.float32).tolist()
    else:
        rows, nuisances = unit(samples.vectors), []
    rows = rows * np.sqrt(weights)[:, None]
    if rule.mirror is not None:
        rows = np.concatenate([rows, rows[:, rule.mirror]])

    # Decomposing the smaller Gram matrix is several times faster than an SVD, and in float64
    # it resolves singular values far below ROUNDING_SHARE.
    few = len(rows) < rows.shape[1]
    energies, axes = np.linalg.eigh(rows @ rows.T if few else rows.T @ rows)
    corroborated = rule.by_quality and round(shares.sum()) >= CORROBORATING_SOURCES
    floor = CORROBORATING_MARGIN * (weights / shares).max() if corroborated else 0
    rank = _choose_rank(energies[::-1], floor, rule, dimension=rows.shape[1])
    leading = axes.T[: -rank - 1 : -1]
    basis = unit(leading @ rows) if few else leading
    return Subspace(np.ascontiguousarray(basis, np.float32), len(shares), quality, tuple(nuisances))


def _weigh(
    qualities: NDArray[np.floating], shares: NDArray[np.float64]
) -> tuple[NDArray[np.float64], float]:
    """Each sample's weight, and the quality of the set. One of unknown quality weighs in full."""
    unknown = qualities == UNKNOWN_QUALITY
    weights = shares * np.where(unknown, 1, qualities) ** 2
    return weights, UNKNOWN_QUALITY if unknown.any() else math.sqrt(weights.sum() / shares.sum())


def _canonical_order(vectors: NDArray[np.float32]) -> NDArray[np.intp]:
    """An order that depends on content alone, so that the order of arrival breaks no tie."""
    packed = np.ascontiguousarray(vectors)
    return np.argsort(packed.view(f"V{packed[0].nbytes}")[:, 0])


def _choose_rank(
    energies: NDArray[np.float64], floor: float, rule: BasisRule, dimension: int
) -> int:
    """How many directions to keep, given the squared singular values, largest first.

    A strong direction other than the first has to pass the `floor`.
    """
    if not energies[0] > 0:
        raise Invalid("Every vector of this set is zero.")
    needed = ROUNDING_SHARE**2 * energies[0]
    if rule.rank == "auto" and rule.strong_only:
        needed = max(STRONG_SHARE**2 * energies[0], floor)
    spanned = 1 + int(np.count_nonzero(energies[1:] > needed))
    limit = rank_limit(dimension)
    if rule.rank == "auto":
        return min(spanned, limit, MAX_AUTO_RANK)
    wanted = spanned if rule.rank == "full" else rule.rank
    if wanted > limit:
        raise RankTooHigh(
            f"The rank may be at most {limit}, a quarter of the dimension {dimension}, but would "
            f'be {wanted}. Use the rank "auto", a lower rank or fewer samples.'
        )
    return min(wanted, spanned)
