import pytest

from testkit.vectors import lines, person

SUBJECTS = 30


@pytest.fixture
def gallery(vectors):
    """Enough subjects, `s0` to `s29`, for the gallery to have a threshold."""
    vectors.import_(lines({f"s{number}": person(number) for number in range(SUBJECTS)}))
    return vectors


def frames(number, draw=1):
    return person(number, draw=draw)
