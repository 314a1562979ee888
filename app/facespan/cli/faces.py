"""Get the faces of many files from the server, for the commands that work on their vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from facespan.cli.enrolling.folders import Skipped, skip
from facespan.cli.output import progress
from facespan.client import Client
from facespan.client.reading import JOBS
from facespan.decisions.statistics import ScoreStatistics
from facespan.errors import Invalid, MixedPeople, NothingUsable
from facespan.schemas.base import Crop
from facespan.schemas.models import FoundFace, ModelInfo
from facespan.schemas.sets import InputReport
from facespan.subspace.basis import SampleSet


@dataclass(frozen=True)
class FaceReader:
    """Puts files through one model."""

    client: Client
    model: str | None
    crop: Crop | None = None

    def statistics(self) -> ScoreStatistics:
        scores = TypeAdapter(ScoreStatistics).validate_python(self.model_info().scores)
        return scores.for_aligned_crops() if self.crop == "aligned" else scores

    def model_info(self) -> ModelInfo:
        models = self.client.models()
        for each in models:
            if each.name == self.model or (each.default and self.model is None):
                return each
        names = ", ".join(each.name for each in models)
        raise Invalid(f"There is no model {self.model!r}. The server has {names}.")

    def read_sets(
        self, sets: Sequence[Sequence[Path]]
    ) -> Iterator[tuple[SampleSet | None, list[Skipped]]]:
        """The faces of each set that a match would use, if any, and the files left out."""

        def read_set(files: Sequence[Path]) -> tuple[SampleSet | None, list[Skipped]]:
            try:
                answer = self.client.faces(files, model=self.model, crop=self.crop, as_set=True)
                faces, reports = as_samples(answer.faces), answer.inputs
            except (NothingUsable, MixedPeople) as error:
                faces, reports = None, [InputReport(**each) for each in error.extra["inputs"]]
            left_out = (each for each in reports if each.status != "used")
            return faces, [skip(files[e.index], e.status, e.detail or "") for e in left_out]

        with progress("Finding faces", len(sets)) as show, ThreadPool(JOBS) as pool:
            for done, result in enumerate(pool.imap(read_set, sets), 1):
                yield result
                show(done)


def as_samples(faces: Sequence[FoundFace]) -> SampleSet:
    """The faces as arrays, which take an eighth of the memory of an answer's lists."""
    vectors = np.array([face.vector for face in faces], np.float32)
    return SampleSet(
        vectors, np.array([f.index for f in faces]), np.array([f.quality for f in faces])
    )


def concatenated(parts: Sequence[SampleSet]) -> SampleSet:
    """One set, in which each part is a source."""
    return SampleSet(
        np.vstack([each.vectors for each in parts]),
        np.repeat(np.arange(len(parts)), [len(each.vectors) for each in parts]),
        np.concatenate([each.qualities for each in parts]),
    )
