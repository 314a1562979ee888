"""A visit as it is stored."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, Self

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from facespan.schemas.liveness import Verdict
from facespan.schemas.matching import Cause, Decision
from facespan.store.visits.tables import visits

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


def to_microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // MICROSECOND


def to_datetime(microseconds: int) -> datetime:
    return EPOCH + microseconds * MICROSECOND


def now() -> int:
    return time.time_ns() // 1000


@dataclass(frozen=True)
class StoredVisit:
    """All of a visit but its subspace and samples. The table describes the fields."""

    id: str
    camera: str
    key_id: str
    visitor: str
    started_at: int = 0
    ended_at: int = 0
    seen_at: int = 0
    ongoing: bool = True
    looks: int = 0
    decision: Decision = "unknown"
    subject_id: int | None = None
    cause: Cause | None = None
    reason: str | None = None
    candidates: Sequence[tuple[int, float, float | None]] = ()
    verdict: Verdict = "unsure"
    liveness: float | None = None
    has_face: bool = False
    fingerprint: str = ""
    named_by_user: bool = False
    named_by_link: bool = False
    number: int = 0
    revision: int = 0

    @classmethod
    def of(cls, row: sa.Row[Any]) -> Self:
        return cls(**row._asdict())

    @property
    def named_id(self) -> int | None:
        """The subject that the visit is given out as."""
        return self.subject_id if self.decision == "match" else None


SELECT = sa.select(*(visits.c[each.name] for each in fields(StoredVisit)))


class VisitSample(NamedTuple):
    quality: float
    vector: NDArray[np.float32]
    jpeg: bytes | None
