"""The split by person between fitting and testing. Nobody is on both sides."""

from pathlib import Path

from benchmarks import datasets
from benchmarks.datasets import DATA, People

CFP_FITTED = 100
LFW_FITTED_EVERY = 5


def cfp(data: Path = DATA, *, fitted: bool) -> tuple[People, People]:
    """Frontal photos and profiles: of the first 100 people, or of the other 150."""
    part = slice(CFP_FITTED) if fitted else slice(CFP_FITTED, None)
    frontals, profiles = datasets.cfp_frontals(data), datasets.cfp_profiles(data)
    return dict(list(frontals.items())[part]), dict(list(profiles.items())[part])


def lfw_singles(data: Path = DATA, *, fitted: bool) -> list[Path]:
    """Every fifth person (409), or the other 1,635."""
    photos = enumerate(datasets.lfw_singles(data))
    return [photo for index, photo in photos if (index % LFW_FITTED_EVERY == 0) == fitted]
