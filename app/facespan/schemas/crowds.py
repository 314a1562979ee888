"""Everyone in some photos and clips."""

from pydantic import Field

from facespan.schemas.base import Model
from facespan.schemas.matching import Ranking
from facespan.schemas.sets import InputReport, Sighting


class Appearance(Model):
    """A stretch of a clip in which a person is in view."""

    index: int
    """The position of the clip in the set."""
    name: str | None
    start: float
    end: float
    """Seconds into the clip."""


class Person(Ranking):
    sightings: list[Sighting]
    appearances: list[Appearance] = Field(default_factory=list)


class Crowd(Model):
    people: list[Person]
    """In the order in which they first appear."""
    inputs: list[InputReport]
