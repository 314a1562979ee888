"""Regress the centre and the spread of impostors' scores on the terms of their pairs of sets.

It is a censored regression (Tobin 1958) with Student's t. Only the highest scores matter to false
matches, so of the others it uses nothing but that they were lower.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facespan.decisions.scores import Scores

Terms = NDArray[np.float64]
"""(pairs, terms). The first term is 1."""

FITTED_SHARE = 0.1
# Of the pairs under that share, one in so many stands for all.
THINNING = 10
# Heavier than the tail of a decision, so that the few worst conditions do not decide the fit.
ROBUST_FREEDOM = 40
# Keeps the weight of a term that hardly occurs near its prior.
RIDGE = 1e-4


def regress(
    scores: Scores,
    centre_terms: Terms,
    spread_terms: Terms,
    priors: ArrayLike = 0,
    ridge: float = RIDGE,
) -> tuple[Scores, Scores]:
    """The weight of each term of the centre, and of the spread. None is negative.

    `priors` are the weights, of both in turn, that hold where the scores say nothing.
    """
    from scipy.optimize import minimize
    from scipy.special import betaln, stdtr

    # 1. Least squares say roughly where the highest scores of each kind of pair begin.
    usual = centre_terms @ np.linalg.lstsq(centre_terms, scores)[0]
    limits = usual + np.quantile(scores - usual, 1 - FITTED_SHARE)
    kept = (scores > limits) | (np.arange(len(scores)) % THINNING == 0)
    is_high = (scores > limits)[kept]
    weights = np.where(is_high, 1, THINNING) / (FITTED_SHARE * len(scores))
    scale = float(np.quantile(scores, 0.68))  # About one spread, so that the weights are near 1.
    values = np.maximum(scores, limits)[kept] / scale
    count, every = centre_terms.shape[1], np.hstack([centre_terms[kept], spread_terms[kept]])
    # The terms of high ranks reach into the hundreds, which would slow the search down.
    sizes = np.sqrt(np.mean(every**2, axis=0)).clip(min=1)
    terms = np.hsplit(every / sizes, [count])
    freedom, expected = ROBUST_FREEDOM, np.asarray(priors) * sizes / scale

    # 2. The negative log likelihood: of a high score itself, and of the others being no higher.
    def loss(both: Scores) -> tuple[float, Scores]:
        spread = terms[1] @ both[count:]
        z = (values - terms[0] @ both[:count]) / spread
        log_density = -(freedom + 1) / 2 * np.log1p(z**2 / freedom)
        log_density -= betaln(0.5, freedom / 2) + np.log(freedom) / 2
        log_lower = np.log(stdtr(freedom, z))
        each = np.where(is_high, np.log(spread) - log_density, -log_lower)
        by_z = np.where(
            is_high, (freedom + 1) * z / (freedom + z**2), -np.exp(log_density - log_lower)
        )
        slopes = (-by_z, is_high - by_z * z)
        gradient = [(weights * s / spread) @ own for s, own in zip(slopes, terms, strict=True)]
        off = both - expected
        return weights @ each + ridge * off @ off, np.concatenate(gradient) + 2 * ridge * off

    start = np.zeros(count + spread_terms.shape[1])
    start[count] = 1
    bounds = [(least, None) for least in start / 10]
    start = np.maximum(start, expected)
    best = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 300}).x
    best *= scale / sizes
    return best[:count], best[count:]
