"""How well a gallery tells its own subjects apart."""

from pydantic import Field

from facespan.schemas.base import Model, Rate, Strict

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
    """The rates at which to count misses. Repeat the parameter for several."""


class Spread(Model):
    """Minimal angles in radians."""

    count: int
    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float


class OperatingPoint(Model):
    threshold: float
    """Angles under this count as a match."""
    miss_rate: float


class ErrorRates(Model):
    """Each point is null where the trial was too small to show the rate."""

    false_match_rate: float
    verify: OperatingPoint | None
    """The rate counts single comparisons."""
    identify: OperatingPoint | None
    """The rate counts searches of all evaluated subjects by someone who is not among them."""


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
    subjects: int
    """How many took part in the trial."""
    examined: int
    """How many were checked for duplicates and mislabels: all, unless the gallery is large."""
    enroll_size: int
    probe_size: int
    draws: int
    match: Spread
    non_match: Spread
    overlaps: int
    """Match angles that reach the smallest non-match angle. 0 is perfect separation."""
    rank1: float
    """The share of probes whose nearest subject is the right one."""
    error_rates: list[ErrorRates]
    duplicates: list[SuspectedDuplicate]
    """Nearest first, at most 100."""
    mislabels: list[SuspectedMislabel]
    """Most suspect first, at most 100."""
    plots: Plots
