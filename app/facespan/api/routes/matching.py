"""Identify, verify and compare."""

from typing import Annotated

from fastapi import Query

from facespan.api import routing
from facespan.api.bodies.uploads import PAIR_BODY, OneSet, TwoSets, needs_set
from facespan.api.routing import GALLERY, SUBJECT, GalleryDep, ServiceDep, SubjectName
from facespan.schemas.crowds import Crowd
from facespan.schemas.matching import (
    CompareOptions,
    Comparison,
    Identification,
    IdentifyOptions,
    Verification,
    VerifyOptions,
)
from facespan.service.matching.identify import identify
from facespan.service.matching.identify_all import identify_all
from facespan.service.matching.verify import compare, verify

router = routing.router("matching")


@router.post(GALLERY + "/identify", openapi_extra=needs_set("match"))
def identify_set(
    gallery: GalleryDep, options: Annotated[IdentifyOptions, Query()], inputs: OneSet
) -> Identification:
    """Rank subjects by their minimal principal angle to one person's set, and decide."""
    return identify(gallery, inputs, options)


@router.post(GALLERY + "/identify-all", openapi_extra=needs_set("match"))
def identify_everyone(
    gallery: GalleryDep, options: Annotated[IdentifyOptions, Query()], inputs: OneSet
) -> Crowd:
    """Group the faces of photos and clips into people, and give each one decision."""
    return identify_all(gallery, inputs, options)


@router.post(SUBJECT + "/verify", openapi_extra=needs_set("match"))
def verify_subject(
    gallery: GalleryDep,
    subject: SubjectName,
    options: Annotated[VerifyOptions, Query()],
    inputs: OneSet,
) -> Verification:
    """Decide whether a set shows this subject."""
    return verify(gallery, subject, inputs, options)


@router.post("/v1/compare", openapi_extra=needs_set("match", PAIR_BODY))
def compare_sets(
    service: ServiceDep, options: Annotated[CompareOptions, Query()], sets: TwoSets
) -> Comparison:
    """All principal angles between two sets. Nothing is stored."""
    left, right = sets
    return compare(service, left, right, options)
