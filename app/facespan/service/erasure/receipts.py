"""Check an erasure by its receipt, which is the id of the request that made it."""

from datetime import UTC, datetime

from facespan.errors import NotFound
from facespan.schemas.erasures import Receipt
from facespan.service.open_gallery import OpenGallery
from facespan.store.erasure import entries, marks


def check(gallery: OpenGallery, receipt: str) -> Receipt:
    """A receipt outlives its gallery."""
    with gallery.service.database.snapshot() as connection:
        tag, found = marks.digest(gallery.name), entries.with_receipt(connection, receipt)
        if not (found := [each for each in found if each.gallery == tag and not each.brought_back]):
            raise NotFound(
                "No erasure in this gallery has this receipt.", cause="receipt_not_found"
            )
        erased = {mark for each in found for mark in each.marks}
        shared = {mark for each in found for own in each.spared.values() for mark in own}
        return Receipt(
            receipt=receipt,
            erased_at=datetime.fromtimestamp(found[-1].at, UTC),
            subjects=sum(each.subjects for each in found),
            samples=sum(each.samples for each in found),
            visits=sum(len(each.visits) for each in found),
            in_force=entries.erased(connection, erased).keys() == erased,
            copies=len({each.subject_id for each in marks.holders(connection, erased | shared)}),
        )
