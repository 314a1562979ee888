"""Write until the disk is full."""

import itertools

import pytest

from facespan.errors import StorageFull
from testkit.vectors import lines, person

DIMENSION = 512


def fill_up(server, make_room):
    """The server's disk has to be small, until `make_room` is called."""
    gallery = server.client.gallery("disk").create(space="vectors", dimension=DIMENSION)
    enrolled = []

    def enroll(number):
        gallery.enroll(str(number), _samples(number))
        enrolled.append(str(number))

    def assert_whole():
        assert [(s.subject, s.samples) for s in gallery.subjects()] == [(n, 10) for n in enrolled]
        for name in (enrolled[0], enrolled[-1]):
            assert gallery.identify(_samples(int(name)), max_angle=0.01).subject == name

    with pytest.raises(StorageFull, match="Free some space"):
        any(map(enroll, itertools.count()))
    with pytest.raises(StorageFull) as refusal:
        gallery.import_(lines({f"more{number}": _samples(number) for number in range(50)}))
    assert refusal.value.extra["imported"] == 0
    assert_whole()
    before = len(enrolled)
    make_room()
    enroll(before)
    gallery.erase_subject(enrolled.pop(0))
    server.kill()
    gallery = server.start().client.gallery("disk")
    assert_whole()
    return {"enrolled_before_507": before}


def _samples(number):
    return person(number, 10, dimension=DIMENSION)
