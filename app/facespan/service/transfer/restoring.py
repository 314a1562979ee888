"""Turn the lines of an import into a gallery with its mapper, subjects and faces."""

import io
import time
from datetime import datetime
from typing import Any

import numpy as np
from PIL import Image

from facespan.errors import Invalid, SpaceChanged
from facespan.models.chip import CHIP_SIDE
from facespan.schemas.galleries import GallerySettings
from facespan.schemas.transfer import (
    READABLE_FORMATS,
    DifferingSetting,
    Header,
    SampleRecord,
    SubjectLine,
)
from facespan.service import galleries as gallery_service
from facespan.service.enrollment.samples import subspace_of
from facespan.service.enrollment.subjects import check_metadata
from facespan.service.intake.inputs import as_matrix, has_direction
from facespan.service.open_gallery import OpenGallery
from facespan.service.training import mappers
from facespan.settings import KIB, Limits
from facespan.spaces.space import Space, Vector
from facespan.store import format_1, galleries
from facespan.store.erasure import marks
from facespan.store.samples import SampleDetail, Samples, new_ids
from facespan.store.subjects import SubjectDraft
from facespan.subspace.basis import UNKNOWN_QUALITY

MAX_FACE_BYTES = 64 * KIB  # A face takes 37 kB without compression.


def read_header(value: dict[str, Any]) -> Header:
    if (version := value["facespan_export"]) not in READABLE_FORMATS:
        raise Invalid(
            f"This server reads exports up to format {max(READABLE_FORMATS)}, not {version!r:.20}. "
            "A higher number needs a newer Facespan."
        )
    header = Header.model_validate(value)
    if version == 1 and header.settings.space == "embedding":
        settings = header.settings.model_copy(update={"model": format_1.MODEL})
        return header.model_copy(update={"settings": settings})
    return header


def restore_gallery(target: OpenGallery, header: Header) -> list[DifferingSetting]:
    """Create the gallery that the header describes, or check the one that exists.

    That one is never changed. Returns where its settings differ from the export's.
    """
    service, caller, name = target.service, target.caller, target.name
    with service.database.read() as connection:
        gallery = galleries.find(connection, name)
    if gallery is None:
        caller.require("admin")
        if header.mapper and header.settings.mapper:
            caller.require_whole_server()
            mappers.install(service, caller, header.settings.mapper, header.mapper)
        _check_fingerprint(header, service.spaces.open(header.settings).fingerprint)
        gallery, _ = gallery_service.get_or_create(service, caller, name, header.settings)
    _check_fingerprint(header, gallery.fingerprint)
    # A restore must give the same angles, so the basis has to be estimated in the same way.
    gallery_service.check_fixed(gallery, header.settings.model_dump(include={"rank", "mirror"}))
    exported, stored = header.settings.model_dump(exclude_unset=True), gallery.settings.model_dump()
    return [
        DifferingSetting(setting=key, export=exported[key], gallery=stored[key])
        for key in GallerySettings.model_fields
        if key in exported and exported[key] != stored[key]
    ]


def _check_fingerprint(header: Header, fingerprint: str) -> None:
    if header.fingerprint != fingerprint:
        raise SpaceChanged(
            f"The export's samples were made by {header.fingerprint}, but here they would be "
            f"matched with {fingerprint}. Import it under a new gallery name, on a server with "
            "the same models."
        )


def draft_subject(line: SubjectLine, space: Space, limits: Limits) -> SubjectDraft:
    check_metadata(line.metadata, limits)
    if not line.vectors and line.sample_details is None:
        raise Invalid("`vectors` is empty.")
    vectors = as_matrix(line.vectors, space.dimension, limits.max_samples)
    if line.vectors and not all(usable := has_direction(vectors)):
        raise Invalid(f"Vector {usable.index(False)} is zero or not finite.")
    enrolled_at = _past_time(line.enrolled_at, time.time())
    if line.sample_details is None:
        ids = new_ids(len(vectors))
        details = [SampleDetail(id_, source, None, enrolled_at) for source, id_ in enumerate(ids)]
    else:
        details = _details(line.sample_details, vectors, space, enrolled_at)
    stored = Samples(vectors, details)
    subspace = subspace_of(stored, space.rule)
    expires_at = max(1, line.expires_at.timestamp()) if line.expires_at else None
    return SubjectDraft(
        line.subject,
        line.metadata,
        enrolled_at,
        stored,
        subspace,
        line.suspended,
        expires_at=expires_at,
        uids=_uids(line),
    )


def _uids(line: SubjectLine) -> list[str]:
    """An export of an older format has none, but unlike a new enrollment it has all details."""
    if line.uids or line.enrolled_at is None or line.sample_details is None:
        return line.uids
    sample_ids = (each.id for each in line.sample_details)
    return marks.of_older_subject(line.subject, _past_time(line.enrolled_at, 0), sample_ids)


def _details(
    records: list[SampleRecord], vectors: Vector, space: Space, enrolled_at: float
) -> list[SampleDetail]:
    if not len(vectors) == len(records) == len({record.id for record in records}):
        raise Invalid("sample_details needs one entry for each vector, each with its own id.")
    qualities = np.full(len(records), UNKNOWN_QUALITY)
    if space.settings.model == format_1.MODEL and any(each.quality is None for each in records):
        qualities = format_1.qualities(vectors)
    return [
        SampleDetail(
            record.id,
            record.source,
            record.name,
            _past_time(record.added_at, enrolled_at),
            quality if record.quality is None else record.quality,
            record.time,
            record.visit,
            record.unconfirmed,
        )
        for record, quality in zip(records, qualities.tolist(), strict=True)
    ]


def _past_time(moment: datetime | None, default: float) -> float:
    """A time in the future would put off a subject's expiry."""
    return default if moment is None else max(0, min(moment.timestamp(), time.time()))


def check_face(file: bytes) -> None:
    """A kept face is served and rebuilt from as it is, so it must be what the server would keep."""
    try:
        with Image.open(io.BytesIO(file), formats=["PNG", "JPEG"]) as image:
            is_chip = (image.mode, image.size) == ("RGB", (CHIP_SIDE, CHIP_SIDE))
            if is_chip and len(file) <= MAX_FACE_BYTES:
                image.load()
                return
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        pass
    raise Invalid(f"`face` must be a whole RGB PNG or JPEG of {CHIP_SIDE} by {CHIP_SIDE} pixels.")
