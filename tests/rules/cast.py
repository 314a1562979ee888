"""Three people who look so unlike each other that no decision depends on a threshold."""

from functools import cache

import cv2

from facespan.client import Vectors
from testkit.cameras.scenes import frames_of, grid
from testkit.vectors import person as scattered

PEOPLE = ("P1", "P2", "P3")


class Drawn:
    """Made-up vectors, which are quick."""

    has_faces = False
    DIMENSION = 128

    def pictures(self, person, take):
        vectors = scattered(PEOPLE.index(person), 2, take, self.DIMENSION)
        return Vectors(vectors, sources=[0, 0], qualities=[1, 1])  # One source, as in a visit.

    def probe(self, person, model):
        return self.pictures(person, 0)


class Filmed:
    """Frames of three clips, for what needs faces. Two takes may be so alike that they count once.

    In both models, one person's frames are within 0.5 radians, and two people's 1.4 apart.
    """

    has_faces = True

    def __init__(self, client):
        clips = zip(PEOPLE, ("bbaf2n", "brbk7n", "pwij3p"), strict=True)
        self._frames = {person: [*map(_jpeg, frames_of(grid(clip)))] for person, clip in clips}
        self._client = client
        self.probe = cache(self._probe)

    def pictures(self, person, take):
        frames = self._frames[person]
        return [frames[7 * take % len(frames)]]  # Neighbouring frames are too alike.

    def _probe(self, person, model):
        (face,) = self._client.faces(self.pictures(person, 0), model=model).faces
        return Vectors([face.vector], qualities=[face.quality])


def _jpeg(frame):
    small = cv2.resize(frame[..., ::-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small)[1].tobytes()
