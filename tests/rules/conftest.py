import secrets
from contextlib import ExitStack

import pytest

from facespan.client import Client
from testkit.added_model import two_models as two_models
from testkit.live import new_gallery
from tests.rules.cast import Drawn


@pytest.fixture
def gallery(client, models):
    """An empty gallery with the default settings, on each database."""
    return new_gallery(client)


@pytest.fixture
def with_key():
    """Opens a gallery with a new key that has only these scopes."""
    with ExitStack() as stack:

        def reopen(client, gallery, *scopes):
            key = client.create_key(secrets.token_hex(4), scopes).key
            return stack.enter_context(Client(str(client.http.base_url), key)).gallery(gallery.name)

        yield reopen


def faces(person, take=0):
    """Vectors of P1, P2 or P3. Each take has other ones."""
    return Drawn().pictures(person, take)


def visit_ids(gallery, person, count):
    return [gallery.visits.post("door", faces(person, take)).id for take in range(1, count + 1)]


def names_of(gallery, *visits):
    return [gallery.visits.get(id_).subject for id_ in visits]
