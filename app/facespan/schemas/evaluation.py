"""How well a gallery tells its own subjects apart."""

from pydantic import Field

from facespan.schemas.base import MAX_NAME_LENGTH, Model, Rate, Strict

MAX_SET_SIZE = 32
MAX_DRAWS = 20


class EvaluateOptions(Strict):
    enroll_size: int | None = Field(None, ge=1, le=MAX_SET_SIZE)
    """Images or clips in each enrolled set. By default half of what a typical subject has."""
    probe_size: int | None = Field(None, ge=1, le=MAX_SET_SIZE)
    """The same for each probe set, which shares none with the enrolled one."""
    draws: int = Field(10, ge=1, le=MAX_DRAWS)
    """How often the sets are drawn anew."""
    seed: int = Field(0, ge=0)
    false_match_rate: list[Rate] = Field([0.01, 0.001, 0.0001], max_length=10)
    """Further rates at which to count errors. Repeat the parameter for several."""
    group_by: str | None = Field(None, min_length=1, max_length=MAX_NAME_LENGTH)
    """A key of the subjects' metadata. The errors are then also given for each of its values."""


class Spread(Model):
    """Minimal angles in radians."""

    count: int
    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float


class Share(Model):
    count: int
    trials: int
    rate: float
    low: float
    high: float
    """The rate's 95% interval. It counts people, since tries of one person are not independent."""


class OperatingPoint(Model):
    """What the server's own decisions come to at one false match rate."""

    false_match_rate: float
    threshold: float
    """The median threshold of the stored subjects, in radians. Each pair has its own."""
    miss_rate: float | None
    misses: Share | None
    """Probes of a subject that did not get that subject's name. Null if nobody has a second photo
    to give a probe."""
    false_matches: Share
    """Tries by a stranger that ended in a match."""

    @property
    def is_over_rate(self) -> bool:
        return self.false_matches.low > self.false_match_rate


class ErrorRates(Model):
    """Each point is null if the gallery has too few subjects to make decisions."""

    false_match_rate: float
    verify: OperatingPoint | None
    """The rate counts single comparisons."""
    identify: OperatingPoint | None
    """The rate counts searches of the gallery by someone who is not in it."""


class OwnRate(Model):
    """The errors of requests that do not state a false match rate."""

    identify: OperatingPoint
    verify: OperatingPoint


class GroupRates(OwnRate):
    """A stranger of the group searches the whole gallery, but is verified only against it."""

    value: str | None
    """Case and the spaces around it are ignored. Null for the subjects who have no value."""
    subjects: int
    too_small: bool
    """Whether the group has too few subjects for its rates to say much."""
    over_rate: bool
    """Whether a false match rate's whole interval lies above the stated rate."""


class Needs(Model):
    """What a gallery must have for its miss rate to be known within about ten points."""

    subjects: int
    sources_each: int
    """Photos or clips of each of those subjects."""


class SuspectedDuplicate(Model):
    subjects: tuple[str, str]
    angle: float


class SuspectedMislabel(Model):
    subject: str
    sample: str
    """Its id, by which it can be removed."""
    name: str | None
    """Of the file that it came from."""
    angle: float
    """To the subject's other samples."""
    resembles: str | None
    """The subject that it seems to show instead."""


class Plots(Model):
    """SVG documents."""

    box: str
    det: str


class Evaluation(Model):
    """Where nobody has a second photo, `subjects` is 0 and only false matches are measured."""

    summary: str
    """The result in plain words."""
    at_own_rate: OwnRate | None = None
    groups: list[GroupRates] = Field(default_factory=list)
    """With `group_by`, the errors at the gallery's own rate in each group, the largest first."""
    needs: Needs | None = None
    """Null if the gallery is large enough."""
    subjects: int
    """How many had photos enough for an enrolled set and a probe."""
    examined: int
    """How many were checked for duplicates and mislabels: all, unless the gallery is large."""
    enroll_size: int
    probe_size: int
    draws: int
    match: Spread | None = None
    non_match: Spread | None = None
    overlaps: int | None = None
    """Match angles that reach the smallest non-match angle. 0 is perfect separation."""
    rank1: float | None = None
    """The share of probes whose nearest subject is the right one."""
    error_rates: list[ErrorRates] = Field(default_factory=list)
    duplicates: list[SuspectedDuplicate]
    """Nearest first, at most 100."""
    mislabels: list[SuspectedMislabel]
    """Most suspect first, at most 100."""
    plots: Plots | None = None
