import pytest

from tests.api.vectors import DIMENSION
from tests.conftest import new_gallery


@pytest.fixture
def vectors(client):
    """An empty gallery in the `vectors` space, on each database."""
    return new_gallery(client, space="vectors", dimension=DIMENSION)


@pytest.fixture
def pixels(client):
    """An empty gallery that needs no models, on each database."""
    return new_gallery(client, space="pixels", crop="aligned")
