"""Enroll the subjects and images of a collection in a running CompreFace."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from uuid import UUID

import httpx
import orjson
from pydantic import BaseModel, ValidationError

from facespan.cli.advice import describe
from facespan.cli.enrolling.bulk import JOBS, Outcome, enroll_people
from facespan.cli.enrolling.folders import People, Skipped
from facespan.client import Gallery, Unreachable
from facespan.client.access import clean_key
from facespan.client.transport import checked
from facespan.errors import Invalid, Unauthorized

Answer = TypeVar("Answer", bound=BaseModel)

PAGE_SIZE = 1000
SUBJECTS_AT_A_TIME = 100  # Only their images are on the disk at once.
TIMEOUT_SECONDS = 60


class _Subjects(BaseModel):
    subjects: list[str]


class _Face(BaseModel):
    image_id: UUID
    subject: str


class _Page(BaseModel):
    faces: list[_Face]
    total_pages: int


class _Problem(BaseModel):
    message: str


class Collection:
    def __init__(self, url: str, key: str) -> None:
        self._http = httpx.Client(
            base_url=url.rstrip("/") + "/api/v1/recognition",
            headers={"x-api-key": clean_key(key)},
            timeout=TIMEOUT_SECONDS,
        )
        self._server = self._http.base_url.netloc.decode()

    def close(self) -> None:
        self._http.close()

    def image_ids(self) -> dict[str, list[UUID]]:
        """By subject. A subject may have none."""
        ids: dict[str, list[UUID]] = {n: [] for n in self._ask(_Subjects, "subjects").subjects}
        for number in count():
            page = self._ask(_Page, "faces", page=number, size=PAGE_SIZE)
            for face in page.faces:
                ids.setdefault(face.subject, []).append(face.image_id)
            if number + 1 >= page.total_pages:
                break
        return ids

    def image(self, image_id: UUID) -> bytes:
        """Empty if the collection did not keep it."""
        response = self._get(f"faces/{image_id}/img")
        return b"" if response.status_code == 404 else self._content(response)

    def _ask(self, answer: type[Answer], path: str, **params: int) -> Answer:
        return self._parse(answer, self._content(self._get(path, **params)))

    def _get(self, path: str, **params: int) -> httpx.Response:
        try:
            return self._http.get(path, params=params)
        except httpx.RequestError as error:
            raise Unreachable(f"Cannot read from CompreFace at {self._server}: {error}") from error

    def _content(self, response: httpx.Response) -> bytes:
        if response.is_success:
            return response.content
        problem = self._parse(_Problem, response.content)
        if response.is_client_error:
            raise Unauthorized(f"CompreFace refused the key: {problem.message}")
        raise Unreachable(f"CompreFace failed: {problem.message}")

    def _parse(self, answer: type[Answer], content: bytes) -> Answer:
        try:
            return answer.model_validate_json(content)
        except ValidationError as error:
            raise Unreachable(f"{self._server} answered, but not as CompreFace does.") from error


def pull(collection: Collection, gallery: Gallery) -> Iterator[Outcome]:
    """Images are screened like any others, and one that is enrolled already counts once."""
    subjects = list(collection.image_ids().items())
    yield from (_create_empty(gallery, name) for name, ids in subjects if not ids)
    subjects = [(name, ids) for name, ids in subjects if ids]
    for start in range(0, len(subjects), SUBJECTS_AT_A_TIME):
        yield from _enroll(collection, gallery, subjects[start : start + SUBJECTS_AT_A_TIME])


def _create_empty(gallery: Gallery, name: str) -> Outcome:
    try:
        line = {"subject": checked(name), "vectors": [], "sample_details": []}
        gallery.import_(orjson.dumps(line), "skip")
    except Invalid as error:
        return Outcome(name, error=describe(error))
    return Outcome(name)


def _enroll(
    collection: Collection, gallery: Gallery, subjects: Sequence[tuple[str, list[UUID]]]
) -> Iterator[Outcome]:
    with TemporaryDirectory(prefix="facespan-") as folder, ThreadPool(JOBS) as pool:

        def download(image_id: UUID) -> Path:
            (file := Path(folder, str(image_id))).write_bytes(collection.image(image_id))
            return file

        people = People()
        for name, ids in subjects:
            people.add(name, pool.map(download, ids))
        for outcome in enroll_people(gallery, people):
            outcome.skipped = [_by_image_id(each, outcome.subject) for each in outcome.skipped]
            yield outcome


def _by_image_id(skipped: Skipped, subject: str) -> Skipped:
    file = Path(skipped.file)
    reason = skipped.reason if file.stat().st_size else "CompreFace did not keep this image."
    return replace(skipped, file=f"{subject}/{file.name}", reason=reason)
