"""Find every appearance of one person."""

from typing import Annotated

from fastapi import Query

from facespan.api import routing
from facespan.api.bodies.uploads import SET_BODY, OptionalSet, needs_set
from facespan.api.routing import GALLERY, GalleryDep
from facespan.schemas.search import SearchOptions, SearchResult, VisitSearchResult
from facespan.service.search.subjects import search
from facespan.service.search.visits import search_visits

NEEDS = needs_set("match", SET_BODY | {"required": False})

router = routing.router("search")


@router.post(GALLERY + "/search", openapi_extra=NEEDS)
def search_subjects(
    gallery: GalleryDep, options: Annotated[SearchOptions, Query()], inputs: OptionalSet
) -> SearchResult:
    """Every subject that matches a set, or a `subject`. The key also needs the scope `enroll`."""
    return search(gallery, inputs, options)


@router.post(GALLERY + "/visits/search", openapi_extra=NEEDS)
def search_stored_visits(
    gallery: GalleryDep, options: Annotated[SearchOptions, Query()], inputs: OptionalSet
) -> VisitSearchResult:
    """Every visit that matches a set, or a `subject`. The key also needs the scope `visits`."""
    return search_visits(gallery, inputs, options)
