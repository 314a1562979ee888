"""Receipts of erasures."""

from typing import Annotated, Any

from fastapi import Depends, Path, Response

from facespan.api import routing
from facespan.api.routing import GALLERY, CallerDep, GalleryDep, needs
from facespan.schemas.base import Name
from facespan.schemas.erasures import RECEIPT_HEADER, Receipt
from facespan.service.erasure import receipts

router = routing.router("subjects")


async def _give_receipt(caller: CallerDep, response: Response) -> None:
    response.headers[RECEIPT_HEADER] = str(caller.request_id)


_HEADER = {"description": "Keep it, to check the erasure later.", "schema": {"type": "string"}}
WITH_RECEIPT: dict[str, Any] = {
    "status_code": 204,
    "dependencies": [Depends(_give_receipt)],
    "responses": {204: {"headers": {RECEIPT_HEADER: _HEADER}}},
}
"""The options of a route that erases."""


@router.get(GALLERY + "/erasures/{receipt}", openapi_extra=needs("enroll"))
def check_erasure(
    gallery: GalleryDep, receipt: Annotated[Name, Path(examples=["5d1c0e7a9b3f2486"])]
) -> Receipt:
    """When an erasure was made, how much it removed, and whether it still holds."""
    return receipts.check(gallery, receipt)
