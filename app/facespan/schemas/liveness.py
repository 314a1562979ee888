"""Whether a set shows a live face or a picture of one."""

from typing import Literal

from facespan.schemas.base import Model

Verdict = Literal["live", "spoof", "unsure"]


class Liveness(Model):
    verdict: Verdict
    score: float | None
    """The network's median log-odds that a frame is live. The verdict also rests on what the frames
    show and how the face moves. Null if the set has no picture to judge, as with vectors."""
