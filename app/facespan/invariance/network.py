"""The mapper on the vectors of a face network.

A nuisance, such as sunglasses or one camera, moves everyone's vector the same way. The mapper
estimates each nuisance from the vector (equation 7), and subtracts its mean (equation 3), weighted
by that posterior. It leaves out the paper's rotations: a network has aligned the conditions
already, and a rotation that is fitted on a few hundred people only adds noise.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.invariance.marking import is_marked

Values = NDArray[np.floating]
Labels = NDArray[np.intp]
Row = tuple[float, ...]
Table = tuple[Row, ...]

# The covariances of faces with and without a nuisance are each mixed with this share of their
# mean, and get this share of the mean variance added in every direction.
POOLING, SHRINKAGE = 0.4, 0.1
# They are taken to differ along only so many axes, which keeps a mapper small.
AXES = 24
# Each part of the people is scored by a fit on the others, to learn how far to trust the scores.
FOLDS = 4
# The alternating fit of the means settles within a few rounds.
ROUNDS = 10
DIGITS = 4
TINY = 1e-12


@dataclass(frozen=True)
class Nuisance:
    """Its log odds for a unit vector x are bias + slope @ x + curvatures @ (axes @ x)²."""

    name: str
    bias: float
    slope: Row
    axes: Table
    curvatures: Row
    shift: Row = ()
    """How it moves a unit vector."""


class _LogOdds:
    """Those of several nuisances, for the cost of one matrix product."""

    def __init__(self, nuisances: Sequence[Nuisance], dimension: int) -> None:
        self.biases = np.array([each.bias for each in nuisances])
        rows = [(each.slope, *each.axes) for each in nuisances]
        self.rows = np.reshape(rows, (-1, dimension))
        self.curvatures = np.array([each.curvatures for each in nuisances])

    def of(self, directions: Values) -> Values:
        """(vectors, nuisances)"""
        if not len(self.biases):
            return np.zeros((len(directions), 0))
        count, axes = self.curvatures.shape
        along = (directions @ self.rows.T).reshape(len(directions), count, 1 + axes)
        curved = np.einsum("vna,na->vn", along[..., 1:] ** 2, self.curvatures)
        return np.asarray(self.biases + along[..., 0] + curved)


@dataclass(frozen=True)
class NetworkMapper:
    """Its fields are plain numbers, so that it is stored and sent as JSON."""

    mean: Row
    """The mean unit vector of faces without any nuisance."""
    nuisances: tuple[Nuisance, ...] = ()
    damping: Table = ()
    """Orthogonal rows. Of what lies along one, the share that is its squared length is removed."""

    @classmethod
    def fit(
        cls,
        vectors: Values,
        people: ArrayLike,
        nuisances: Sequence[Collection[str]],
        whitening: float = 0,
        kept: Sequence[Nuisance] = (),
    ) -> Self:
        """From each vector's person, and the names of the nuisances that it has.

        A nuisance is left out unless several people are seen with it and several without.
        `whitening`, from 0 to below 1, damps the directions in which one person's vectors still
        vary. That helps on a rig whose crops do not suit the network, and harms ordinary photos.
        `kept` are another mapper's nuisances. They stay as they are, and the rest is fitted.
        """
        directions = _unit(vectors)
        owners = np.unique(np.asarray(people), return_inverse=True)[1]
        fitted = []
        columns: list[Values] = [np.ones(len(directions))]
        for name in sorted({name for own in nuisances for name in own}):
            has = np.array([name in own for own in nuisances])
            if min(len(np.unique(owners[side] % FOLDS)) for side in (has, ~has)) > 1:
                nuisance, posterior = _calibrated(name, directions, owners, has)
                fitted.append(nuisance)
                columns.append(posterior)
        design = np.column_stack(columns)
        conditions = np.unique(["+".join(sorted(own)) for own in nuisances], return_inverse=True)[1]
        shifts = np.reshape([each.shift for each in kept], (-1, directions.shape[1]))
        directions -= _logistic(_LogOdds(kept, directions.shape[1]).of(directions)) @ shifts
        means = _means(directions, design, owners, conditions)
        rest = directions - design @ means
        new = (replace(n, shift=_row(row)) for n, row in zip(fitted, means[1:], strict=True))
        damping = _table(_damping(rest, owners, whitening)) if whitening else ()
        return cls(_row(means[0]), (*kept, *new), damping)

    def map(
        self, vectors: Values, known: Mapping[str, float] | None = None
    ) -> tuple[Values, Values]:
        """The invariant unit vectors, and the probability that each has each of `nuisances`.

        `known` gives some of those probabilities by name, in place of their estimates.
        A vector that is marked as mapped already keeps its direction.
        """
        directions = _unit(vectors)
        posterior = _logistic(self._log_odds.of(directions))
        for name, probability in (known or {}).items():
            posterior[:, [each.name for each in self.nuisances].index(name)] = probability
        means, damping = self._arrays
        mapped = directions - means[0] - posterior @ means[1:]
        mapped -= mapped @ damping.T @ damping
        mapped = np.where(is_marked(vectors)[:, None], directions, mapped)
        is_face = directions.any(axis=1, keepdims=True)  # Zero stays zero.
        return _unit(mapped) * is_face, posterior * is_face

    def shrunk(self, share: float) -> Self:
        """One that subtracts only this share of each nuisance's shift."""
        shifts = (replace(n, shift=_row(share * np.array(n.shift))) for n in self.nuisances)
        return replace(self, nuisances=tuple(shifts))

    @cached_property
    def digest(self) -> str:
        """Differs between two mappers that map differently."""
        arrays = [*self._arrays, *vars(self._log_odds).values()]
        values = np.concatenate(arrays, axis=None).astype("<f8")
        return hashlib.sha256(values.tobytes()).hexdigest()[:16]

    @cached_property
    def _log_odds(self) -> _LogOdds:
        return _LogOdds(self.nuisances, len(self.mean))

    @cached_property
    def _arrays(self) -> tuple[Values, Values]:
        means = np.array([self.mean, *(each.shift for each in self.nuisances)], float)
        return means, np.reshape(self.damping, (-1, len(self.mean)))


def _calibrated(
    name: str, directions: Values, owners: Labels, has: NDArray[np.bool_]
) -> tuple[Nuisance, Values]:
    """A nuisance whose odds hold for new people, and each vector's posterior as such a person's."""
    held_out = np.empty(len(has))
    for fold in range(FOLDS):
        out = owners % FOLDS == fold
        fitted = _two_gaussians(name, directions[~out], has[~out])
        held_out[out] = _LogOdds([fitted], directions.shape[1]).of(directions[out])[:, 0]
    gain, bias = _logistic_regression(held_out, has)
    whole = _two_gaussians(name, directions, has)
    nuisance = replace(
        whole,
        bias=round(gain * whole.bias + bias, DIGITS),
        slope=_row(gain * np.array(whole.slope)),
        curvatures=_row(gain * np.array(whole.curvatures)),
    )
    return nuisance, _logistic(gain * held_out + bias)


def _two_gaussians(name: str, directions: Values, has: NDArray[np.bool_]) -> Nuisance:
    """The log ratio of equation 1 for the faces that have a nuisance and for the others."""
    from scipy.linalg import eigh

    sides = directions[has], directions[~has]
    own, other = (_covariance(side - side.mean(axis=0), SHRINKAGE) for side in sides)
    towards_mean = POOLING * (other - own) / 2
    # Along these axes the others have variance 1, and those with the nuisance have `variances`.
    variances, axes = eigh(own + towards_mean, other - towards_mean)
    order = np.argsort(-np.abs(np.log(variances)))
    variances[order[AXES:]] = 1
    mean, other_mean = (side.mean(axis=0) @ axes for side in sides)
    return Nuisance(
        name,
        bias=float((other_mean**2 - mean**2 / variances - np.log(variances)).sum() / 2),
        slope=_row(axes @ (mean / variances - other_mean)),
        axes=_table(axes.T[order[:AXES]]),
        curvatures=_row((1 - 1 / variances[order[:AXES]]) / 2),
    )


def _logistic_regression(scores: Values, has: NDArray[np.bool_]) -> tuple[float, float]:
    """The gain and the bias that turn scores into log odds (Platt scaling)."""
    from scipy.optimize import minimize

    # Targets just inside 0 and 1 keep the gain finite where the scores separate perfectly.
    targets = np.where(has, (has.sum() + 1) / (has.sum() + 2), 1 / ((~has).sum() + 2))

    def loss(line: Values) -> float:
        log_odds = line[0] * scores + line[1]
        return float(np.mean(np.logaddexp(0, log_odds) - targets * log_odds))

    gain, bias = minimize(loss, np.zeros(2), bounds=[(0, None), (None, None)]).x
    return float(gain), float(bias)


def _means(directions: Values, design: Values, owners: Labels, conditions: Labels) -> Values:
    """Least squares for vector = design @ means + gain[condition] * identity[person].

    It alternates as Algorithm 1 does. The plain mean of a nuisance would also hold the faces of
    the few people who were seen with it.
    """
    # One more face, with one nuisance and no shift, steadies a posterior that hardly varies.
    ridge = np.diag([0] + [1] * (design.shape[1] - 1))
    solver = np.linalg.solve(design.T @ design + ridge, design.T)
    means, gains = solver @ directions, np.ones((len(directions), 1))
    for _ in range(ROUNDS):
        rest = directions - design @ means
        identities = _group_means(gains * rest, owners) / (_group_means(gains**2, owners) + TINY)
        own = (identities - identities.mean(axis=0))[owners]
        along, energy = (_group_means(own * each, conditions).sum(axis=1) for each in (rest, own))
        gains = (along / (energy + TINY))[conditions, None]
        means = solver @ (directions - gains * own)
    return np.asarray(means)


def _damping(rest: Values, owners: Labels, whitening: float) -> Values:
    """Brings the variance within a person down to its mean, wherever it is more."""
    within = rest - _group_means(rest, owners)[owners]
    variances, axes = np.linalg.eigh(_covariance(within, 1 / whitening - 1))
    removed = 1 - np.sqrt(variances.mean() / variances)
    return np.asarray((axes * np.sqrt(removed.clip(0))).T[removed > 0])


def _covariance(centred: Values, shrinkage: float) -> Values:
    sample = centred.T @ centred / len(centred)
    variance = max(np.trace(sample) / len(sample), TINY)
    return np.asarray(sample + shrinkage * variance * np.eye(len(sample)))


def _group_means(values: Values, groups: Labels) -> Values:
    order, counts = np.argsort(groups, kind="stable"), np.bincount(groups)
    return np.asarray(np.add.reduceat(values[order], counts.cumsum() - counts) / counts[:, None])


def _logistic(log_odds: Values) -> Values:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def _unit(vectors: Values) -> Values:
    wide = np.asarray(vectors, np.float64)
    lengths = np.linalg.norm(wide, axis=1, keepdims=True)
    return np.asarray(wide / np.maximum(lengths, np.finfo(np.float64).tiny))


def _row(values: Values) -> Row:
    return tuple(values.round(DIGITS).tolist())


def _table(values: Values) -> Table:
    return tuple(map(_row, values))
