"""Whether a set shows a live face or a print of one."""

from typing import Literal

from facespan.schemas.base import Model

Verdict = Literal["live", "spoof", "unsure"]


class Liveness(Model):
    verdict: Verdict
    score: float | None
    """The log-odds that the set is live. Null if it has no picture to judge, as with vectors."""
