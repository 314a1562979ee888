import pytest

from facespan.client import Vectors
from testkit.appearances import appearance_of
from testkit.live import new_gallery
from testkit.vectors import person

STRANGERS = range(100, 160)


def seen(number, draw=0):
    """One good photo of a made-up person, as the default model's vector."""
    return Vectors(person(number, 1, draw, dimension=128), qualities=[1])


def appearance(number, draw=0):
    return appearance_of(f"{number}-{draw}", seen(number, draw).vectors[0])


def names(matches):
    return {each.subject for each in matches}


@pytest.fixture
def archive(client, models):
    """Person 1 appears five times, among strangers."""
    gallery = new_gallery(client, archive=True, keep_faces=True)
    gallery.add_appearances(
        [*(appearance(1, draw) for draw in range(5)), *map(appearance, STRANGERS)]
    )
    return gallery
