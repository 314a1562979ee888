"""What the lines of an import stand for: a gallery with its mapper, and subjects."""

import time
from typing import Any

from facespan.errors import Invalid, SpaceChanged
from facespan.schemas.galleries import GallerySettings, SpaceSettings
from facespan.schemas.transfer import EXPORT_FORMAT, Header, SubjectLine
from facespan.service import galleries as gallery_service
from facespan.service.access import Caller
from facespan.service.context import Service
from facespan.service.enrollment.subjects import check_metadata
from facespan.service.intake.inputs import as_matrix, has_direction
from facespan.service.training import mappers
from facespan.settings import Limits
from facespan.spaces.space import Space
from facespan.store import galleries
from facespan.store.samples import SampleDetail, Samples
from facespan.store.subjects import SubjectDraft
from facespan.subspace.basis import estimate


def read_header(value: dict[str, Any]) -> Header:
    if (version := value["facespan_export"]) != EXPORT_FORMAT:
        raise Invalid(
            f"This server reads exports of format {EXPORT_FORMAT}, not {version!r:.20}. "
            "A higher number needs a newer Facespan."
        )
    return Header.model_validate(value)


def restore_gallery(service: Service, caller: Caller, name: str, header: Header) -> None:
    """Create the gallery that the header describes, or check the one that is there."""
    with service.database.read() as connection:
        gallery = galleries.find(connection, name)
    if gallery is None:
        caller.require("admin")
        if header.mapper and header.settings.mapper:
            caller.require_whole_server()
            mappers.install(service, caller, header.settings.mapper, header.mapper)
    fingerprint = (gallery or service.spaces.open(header.settings)).fingerprint
    if header.fingerprint != fingerprint:
        raise SpaceChanged(
            f"The export's samples were made by {header.fingerprint}, but here they would be "
            f"matched with {fingerprint}. Import it under a new gallery name, on a server with "
            "the same models."
        )
    if gallery is None:
        gallery_service.put(service, caller, name, header.settings)
        return
    # A restore must give the same angles, so the basis has to be estimated in the same way.
    gallery_service.check_fixed(gallery, header.settings.model_dump(include={"rank", "mirror"}))
    if gallery.subjects == 0 and caller.may("admin"):
        policy = header.settings.model_dump(
            exclude=set(SpaceSettings.model_fields), exclude_none=True
        )
        gallery_service.put(service, caller, name, GallerySettings(**policy))


def draft_subject(line: SubjectLine, space: Space, limits: Limits) -> SubjectDraft:
    check_metadata(line.metadata, limits)
    vectors = as_matrix(line.vectors, space.dimension, limits.max_samples)
    if not all(usable := has_direction(vectors)):
        raise Invalid(f"Vector {usable.index(False)} is zero or not finite.")
    if line.sample_details is None:
        details = [SampleDetail.new(source) for source in range(len(vectors))]
    else:
        details = [SampleDetail(each.id, each.source, each.name) for each in line.sample_details]
        if not len(vectors) == len(details) == len({detail.id for detail in details}):
            raise Invalid("sample_details needs one entry for each vector, each with its own id.")
    samples = Samples(vectors, details)
    enrolled_at = (
        min(line.enrolled_at.timestamp(), time.time()) if line.enrolled_at else time.time()
    )
    subspace = estimate(samples.as_set(), space.rule)
    return SubjectDraft(line.subject, line.metadata, max(enrolled_at, 0), samples, subspace)
