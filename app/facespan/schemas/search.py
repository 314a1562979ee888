"""A search for every appearance of one person."""

from typing import Any

from pydantic import Field

from facespan.schemas.base import Model, Name, Rate
from facespan.schemas.sets import FaceOptions, InputReport
from facespan.schemas.visits import Visit

MAX_MATCHES = 10_000
MAX_CONFIRMED = 100


class SearchOptions(FaceOptions):
    subject: Name | None = None
    """Search for this subject, in place of a set in the body."""
    subject_gallery: Name | None = None
    """The gallery of `subject`, if it is not the one that is searched."""
    confirmed: list[Name] = Field(default_factory=list, max_length=MAX_CONFIRMED)
    """Subjects, or ids of visits, that a user has seen to be this person. They are always matches,
    and help to find more. Repeat the parameter for several."""
    false_match_rate: Rate | None = None
    """The chance that `matches` holds any wrong one."""
    limit: int = Field(MAX_MATCHES, ge=1, le=MAX_MATCHES)
    """The most matches to list, besides those that are confirmed."""


class Match(Model):
    angle: float
    """The minimal principal angle to the probe, or to the probe with its sure matches added."""
    false_match_chance: float
    """The chance that a stranger would come this near anywhere in the search. 0 if confirmed."""
    confirmed: bool
    crop: str | None = None
    """With `crops=true`, its kept face as a JPEG in base64."""


class SubjectMatch(Match):
    subject: str
    metadata: dict[str, Any]
    portrait: str | None
    """The id of a sample whose kept face can stand for the subject."""


class VisitMatch(Match, Visit):
    pass


class SearchSummary(Model):
    truncated: bool
    """More may match than `limit` lets this answer list."""
    withheld: int
    """Matches that are left out, since they would name a suspended person."""
    searched: int
    false_match_rate: float
    inputs: list[InputReport]


class SearchResult(SearchSummary):
    matches: list[SubjectMatch]
    """Those that the probe itself matches come first, the surest of them first."""
    possible: list[SubjectMatch]
    """A few that come near, for a person to look through. Some will be strangers."""


class VisitSearchResult(SearchSummary):
    matches: list[VisitMatch]
    """Those that the probe itself matches come first, the surest of them first."""
    possible: list[VisitMatch]
    """A few that come near, for a person to look through. Some will be strangers."""
    not_searched: int
    """Visits that still have the vectors of the model from before a rebuild."""
