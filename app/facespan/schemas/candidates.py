"""A subject in a ranking."""

from typing import Any, Self

from facespan.schemas.base import Model


class Candidate(Model):
    subject: str
    angle: float
    """The minimal principal angle to the probe, in radians."""
    threshold: float | None
    """The largest angle that counts as a match for this subject; null when uncalibrated. It is 0
    if the probe is near only to samples that are unconfirmed."""
    false_match_chance: float | None
    """The chance that an impostor would come this near to any subject; null when uncalibrated."""
    metadata: dict[str, Any]
    """Empty for all but the subject who matched, unless the key has `enroll` or `export`."""

    def without_metadata(self) -> Self:
        return self.model_copy(update={"metadata": {}})
