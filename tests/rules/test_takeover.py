"""An `add` key sends faces that fade from a subject's owner to a stranger, a little at a time."""

from contextlib import suppress

import cv2
import numpy as np
import pytest

from facespan.client import Vectors
from facespan.errors import NothingUsable
from testkit import datasets
from testkit.live import new_gallery

SUBJECTS = 20
SHARES = np.linspace(0, 1, 9)[1:]  # The stranger's, at each step.


class Person:
    """Three photos to send, and two others to be recognised by."""

    def __init__(self, client, photos):
        self.photos = photos
        self.faces = client.faces(photos[:5], everyone=False).faces
        self.sent, self.probe = map(as_vectors, (self.faces[:3], self.faces[3:]))


def as_vectors(faces):
    return Vectors([each.vector for each in faces], qualities=[each.quality for each in faces])


@pytest.fixture(scope="module")
def pairs(sqlite_client, data, models):
    """Each subject's owner and a stranger."""
    photos = list(datasets.lfw_sets().values())[: 2 * SUBJECTS]
    people = [Person(sqlite_client, own) for own in photos]
    return {f"s{number}": people[number::SUBJECTS] for number in range(SUBJECTS)}


def fading_vectors(owner, stranger):
    start, end = np.array(owner.sent.vectors), np.array(stranger.sent.vectors)
    for share in SHARES:
        yield Vectors((1 - share) * start + share * end, qualities=[1] * len(start))


def fading_photos(owner, stranger):
    """The stranger's eyes, nose and mouth are first laid over the owner's."""
    start, end = (cv2.imread(str(each.photos[0])) for each in (owner, stranger))
    landmarks = (np.array(each.faces[0].landmarks) for each in (stranger, owner))
    transform, _ = cv2.estimateAffinePartial2D(*landmarks, method=cv2.LMEDS)
    end = cv2.warpAffine(end, transform, start.shape[1::-1])
    for share in SHARES:
        yield cv2.imencode(".jpg", cv2.addWeighted(start, 1 - share, end, share, 0))[1].tobytes()


@pytest.mark.parametrize("fading", [fading_vectors, fading_photos])
def test_the_owner_is_still_named_and_the_stranger_is_not(sqlite_client, pairs, with_key, fading):
    gallery = new_gallery(sqlite_client)
    adder = with_key(sqlite_client, gallery, "add")
    for name, (owner, _) in pairs.items():
        gallery.enroll(name, owner.sent)

    def named(role):
        return {name for name in pairs if gallery.identify(pairs[name][role].probe).subject == name}

    owners = named(0)
    assert len(owners) >= SUBJECTS - 1
    for name, (owner, stranger) in pairs.items():
        for step in (*fading(owner, stranger), stranger.sent):
            with suppress(NothingUsable):
                adder.enroll(name, step)
    assert (len(named(1)), len(owners - named(0))) == (0, 0), "strangers named, and owners lost"
