"""Recognise and verify the vectors that the `calculator` plugin gave. Each is a set of its own."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query, Request
from pydantic import BaseModel, Field

from facespan.api.bodies.json_sets import read_json
from facespan.api.compreface import dialect, similarity
from facespan.api.compreface.dialect import RECOGNITION, ROOT, Collection
from facespan.api.compreface.images import to_sample_id
from facespan.api.compreface.matching import Answer
from facespan.api.routing import needs
from facespan.errors import TooLarge
from facespan.service.enrollment import samples
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.path import Probe
from facespan.service.models.faces import BYTES_PER_VALUE
from facespan.service.open_gallery import OpenGallery

Embedding = Annotated[list[float], Field(fail_fast=True)]
Embeddings = Annotated[list[Embedding], Field(min_length=1, fail_fast=True)]
NEEDS = needs("match", body="set")

router = dialect.router()


class Probes(BaseModel):
    embeddings: Embeddings


class Pairs(BaseModel):
    source: Embedding
    targets: Embeddings


async def _read_probes(request: Request) -> Embeddings:
    return await read_json(request, Probes, lambda body: body.embeddings)


async def _read_pairs(request: Request) -> Pairs:
    return await read_json(request, Pairs, lambda body: body)


Given = Annotated[list[list[float]], Depends(_read_probes)]


@router.post(RECOGNITION + "/embeddings/recognize", openapi_extra=NEEDS)
def recognize_embeddings(
    gallery: Collection, given: Given, prediction_count: Annotated[int, Query(ge=-1)] = 1
) -> Answer:
    result = [
        {
            "embedding": each,
            "similarities": similarity.predictions(gallery, probe, prediction_count),
        }
        for each, probe in _with_probes(gallery, given)
    ]
    return {"result": result}


@router.post(RECOGNITION + "/embeddings/faces/{image_id}/verify", openapi_extra=NEEDS)
def verify_embeddings(gallery: Collection, image_id: UUID, given: Given) -> Answer:
    """Against all samples of that image's subject."""
    subject = samples.find(gallery, to_sample_id(image_id)).subject
    result = [
        {"embedding": each, "similarity": similarity.to_subject(gallery, probe, subject)}
        for each, probe in _with_probes(gallery, given)
    ]
    return {"result": result}


@router.post(ROOT + "/verification/embeddings/verify", openapi_extra=NEEDS)
def compare_embeddings(
    gallery: Collection, given: Annotated[Pairs, Depends(_read_pairs)]
) -> Answer:
    ((_, source),) = _with_probes(gallery, [given.source])
    result = [
        {"embedding": each, "similarity": similarity.between(gallery, source, target)}
        for each, target in _with_probes(gallery, given.targets)
    ]
    return {"result": result}


def _with_probes(gallery: OpenGallery, embeddings: Embeddings) -> list[tuple[Embedding, Probe]]:
    # Each stands for a photo, and takes a search of its own.
    if len(embeddings) > (limit := gallery.service.settings.max_files):
        raise TooLarge.over("max_files", limit, f"A request may have {limit} embeddings.")
    gallery.service.memory.hold(sum(map(len, embeddings)) * BYTES_PER_VALUE)
    return [(each, gallery.intake().probe(Inputs(vectors=[each]))) for each in embeddings]
