"""How often the server's own decisions are wrong on the sets of a trial."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facespan.decisions.matching import ONE_AGAINST_ONE
from facespan.decisions.trials import Draw, Errors, count_errors, interval
from facespan.schemas.evaluation import ErrorRates, OperatingPoint, OwnRate, Share
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.open_gallery import OpenGallery
from facespan.subspace.basis import Subspace

# The probes and the stored subjects from which the typical threshold is taken.
TYPICAL_OF = 30


def error_rates(
    gallery: OpenGallery,
    draws: Sequence[Draw],
    stored: Sequence[Subspace],
    same_person: NDArray[np.bool_],
    rates: Sequence[float],
) -> tuple[OwnRate | None, list[ErrorRates]]:
    """The errors at the gallery's own rate, and at each of `rates`."""
    own_identify = rate_in_force(None, gallery.settings)
    own_verify = rate_in_force(None, gallery.settings, ONE_AGAINST_ONE)
    every_rate = {own_identify, own_verify, *rates}
    space, searched = gallery.space, gallery.stored.searchable
    counted = count_errors(draws, space.statistics, every_rate, searched, same_person)
    model = gallery.service.thresholds.model(space, gallery.stored)
    probes = draws[0].probes
    pairs = [model.between(probe, stored[:TYPICAL_OF]) for probe in probes[:TYPICAL_OF]]
    if counted is None or not any(pairs):
        return None, [ErrorRates(false_match_rate=r, verify=None, identify=None) for r in rates]

    def point(rate: float, errors: Errors, comparisons: int, strangers: int) -> OperatingPoint:
        misses = _share(errors.misses, errors.genuine, len(probes))
        return OperatingPoint(
            false_match_rate=rate,
            threshold=np.median([each.threshold(rate, comparisons) for each in pairs if each]),
            miss_rate=misses.rate,
            misses=misses,
            false_matches=_share(errors.false_matches, errors.impostors, strangers),
        )

    # Two people who both have a probe meet twice.
    couples = same_person.size - len(probes) * (len(probes) + 1) // 2
    identify = {r: point(r, each, searched, len(probes)) for r, each in counted[0].items()}
    verify = {rate: point(rate, each, 1, couples) for rate, each in counted[1].items()}
    return OwnRate(identify=identify[own_identify], verify=verify[own_verify]), [
        ErrorRates(false_match_rate=rate, verify=verify[rate], identify=identify[rate])
        for rate in rates
    ]


def _share(count: int, trials: int, independent: int) -> Share:
    rate = count / max(trials, 1)
    low, high = interval(rate, min(independent, trials))
    return Share(count=count, trials=trials, rate=rate, low=low, high=high)
