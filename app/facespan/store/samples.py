"""A subject's samples, from which its basis is computed."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from facespan.store.arrays import pack, unpack
from facespan.store.tables import samples
from facespan.subspace.basis import SampleSet

_OF_SUBJECTS = sa.select(samples).where(
    samples.c.subject_id.in_(sa.bindparam("ids", expanding=True))
)


class SampleDetail(NamedTuple):
    id: str
    source: int
    name: str | None

    @classmethod
    def new(cls, source: int, name: str | None = None) -> Self:
        """Ids are random, so a repeated DELETE cannot hit a later sample."""
        return cls(secrets.token_hex(6), source, name)


@dataclass(frozen=True)
class Samples:
    vectors: NDArray[np.float32]
    details: Sequence[SampleDetail]

    @classmethod
    def none(cls, dimension: int) -> Self:
        return cls(np.empty((0, dimension), np.float32), [])

    def __len__(self) -> int:
        return len(self.details)

    def __add__(self, more: "Samples") -> "Samples":
        return Samples(np.vstack([self.vectors, more.vectors]), [*self.details, *more.details])

    def without(self, position: int) -> "Samples":
        details = [*self.details[:position], *self.details[position + 1 :]]
        return Samples(np.delete(self.vectors, position, axis=0), details)

    def as_set(self) -> SampleSet:
        return SampleSet(self.vectors, np.array([each.source for each in self.details], np.intp))

    def columns(self) -> dict[str, Any]:
        return {"vectors": pack(self.vectors), "details": [tuple(each) for each in self.details]}


def of_subjects(connection: sa.Connection, ids: Sequence[int]) -> dict[int, Samples]:
    return {
        row.subject_id: Samples(
            unpack(row.vectors, len(row.details)), [SampleDetail(*each) for each in row.details]
        )
        for row in connection.execute(_OF_SUBJECTS, {"ids": ids})
    }


def of_subject(connection: sa.Connection, subject_id: int) -> Samples:
    return of_subjects(connection, [subject_id])[subject_id]
