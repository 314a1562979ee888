"""Evaluate a gallery."""

from typing import Annotated

from fastapi import Query

from facespan.api import routing
from facespan.api.routing import GALLERY, GalleryDep, needs
from facespan.errors import SpaceChanged
from facespan.schemas.evaluation import EvaluateOptions, Evaluation
from facespan.service.evaluation.evaluate import evaluate

router = routing.router("evaluation")


@router.post(GALLERY + "/evaluate", openapi_extra=needs("export", SpaceChanged))
def evaluate_gallery(
    gallery: GalleryDep, options: Annotated[EvaluateOptions, Query()]
) -> Evaluation:
    """Match disjoint random sets of the stored samples, and list likely labelling errors."""
    return evaluate(gallery, options)
