"""The split by person between fitting and testing.

A celebrity can be in two data sets, so fitting also drops those who are among the tested.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from testkit import datasets
from testkit.datasets import People

Item = TypeVar("Item")

CFP_FITTED = 100
LFW_FITTED_EVERY = 5
# LFW seems to list each of these people under the second name too. Model-labelled: three pairs of
# names agree, and all four score 0.67 or more, where the next of 1.3 million pairs scores 0.53.
LFW_REPEATED = {
    "Glenn_Rivers_0001": "Doc_Rivers_0001",
    "Jeff_Roehm_0001": "Harold_Scott_0001",
    "John_Burnett_0001": "John_Barnett_0001",
    "Prince_Felipe_0001": "Felipe_De_Borbon_0001",
}


def cfp(*, fitted: bool) -> tuple[People, People]:
    """Frontal photos and profiles: of the first 100 people, or of the other 150."""
    part = slice(CFP_FITTED) if fitted else slice(CFP_FITTED, None)
    frontals, profiles = datasets.cfp_frontals(), datasets.cfp_profiles()
    return dict(list(frontals.items())[part]), dict(list(profiles.items())[part])


def lfw_singles(*, fitted: bool) -> People:
    """Every fifth person (409), or the other 1,635."""
    photos = enumerate(datasets.lfw_singles())
    return {p.stem: [p] for index, p in photos if (index % LFW_FITTED_EVERY == 0) == fitted}


def lfw_strangers() -> People:
    """The singles outside the fit, each under one name."""
    return {
        name: own for name, own in lfw_singles(fitted=False).items() if name not in LFW_REPEATED
    }


def thinned(photos: Mapping[str, Sequence[Item]], step: int) -> dict[str, Sequence[Item]]:
    """Every so many of each person's photos, starting at a different one for each."""
    return {name: own[number % step :: step] for number, (name, own) in enumerate(photos.items())}
