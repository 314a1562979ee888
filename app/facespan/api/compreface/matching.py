"""Recognise, verify and detect. Each face of the image is a probe set of its own."""

from typing import Annotated, Any
from uuid import UUID

from fastapi import Query
from pydantic import BaseModel, Field

from facespan.api.compreface import dialect, similarity
from facespan.api.compreface.dialect import Collection
from facespan.api.compreface.faces import FACES
from facespan.api.compreface.images import OneImage, TwoImages, to_sample_id
from facespan.api.routing import needs
from facespan.service.enrollment import samples
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.path import Probe
from facespan.subspace.basis import unit

Answer = dict[str, list[dict[str, Any]]]

router = dialect.router()


class Options(BaseModel):
    """Others are ignored. So is `det_prob_threshold`, whose scale is another detector's."""

    limit: int = Field(0, ge=0)
    """The most faces to answer with, the largest first. 0 is all of them."""
    prediction_count: int = Field(1, ge=-1)
    """The subjects for each face. -1 is all of them."""
    face_plugins: str = ""


Asked = Annotated[Options, Query()]


@router.post(dialect.RECOGNITION + "/recognize", openapi_extra=needs("match", body="set"))
def recognize(gallery: Collection, asked: Asked, image: OneImage) -> Answer:
    result = [
        _face(probe, asked)
        | {"subjects": similarity.predictions(gallery, probe, asked.prediction_count)}
        for probe in gallery.intake().probe_for_each_face(image, asked.limit or None)
    ]
    return {"result": result}


@router.post(FACES + "/{image_id}/verify", openapi_extra=needs("match", body="set"))
def verify_face(gallery: Collection, image_id: UUID, asked: Asked, image: OneImage) -> Answer:
    """Against all samples of that image's subject."""
    subject = samples.find(gallery, to_sample_id(image_id)).subject
    result = []
    for probe in gallery.intake().probe_for_each_face(image, asked.limit or None):
        score = similarity.to_subject(gallery, probe, subject)
        result.append(_face(probe, asked) | {"subject": subject, "similarity": score})
    return {"result": result}


@router.post(dialect.ROOT + "/detection/detect", openapi_extra=needs("match", body="set"))
def detect(gallery: Collection, asked: Asked, image: OneImage) -> Answer:
    probes = gallery.intake().probe_for_each_face(image, asked.limit or None)
    return {"result": [_face(probe, asked) for probe in probes]}


@router.post(dialect.ROOT + "/verification/verify", openapi_extra=needs("match", body="set"))
def verify_images(gallery: Collection, asked: Asked, images: TwoImages) -> Answer:
    """The one person of the source image against each face of the target image."""
    targets = gallery.intake().probe_for_each_face(images[1], asked.limit or None)
    source = gallery.intake().probe(Inputs([images[0]]))
    matches = [
        _face(target, asked) | {"similarity": similarity.between(gallery, source, target)}
        for target in targets
    ]
    return {"result": [{"source_image_face": _face(source, asked), "face_matches": matches}]}


def _face(probe: Probe, asked: Options) -> dict[str, Any]:
    sample = probe.samples[0]
    assert sample.face is not None
    assert sample.vector is not None
    x, y, width, height = sample.face.box
    box = {"x_min": x, "y_min": y, "x_max": x + width, "y_max": y + height}
    face: dict[str, Any] = {"box": {"probability": round(sample.face.score, 5), **box}}
    plugins = {name.strip() for name in asked.face_plugins.split(",")}
    if "landmarks" in plugins:
        face["landmarks"] = sample.face.landmarks.round().astype(int).tolist()
    if "calculator" in plugins:
        face["embedding"] = unit(sample.vector).tolist()
    return face
