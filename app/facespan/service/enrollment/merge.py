"""Move samples from one subject to another: all of them in a merge, or one that was misfiled."""

from dataclasses import replace

import numpy as np

from facespan.decisions.screening import screen
from facespan.errors import Conflict, Invalid
from facespan.schemas.subjects import Merge, SampleMove, SubjectInfo
from facespan.service.enrollment.conflicts import check_conflicts
from facespan.service.enrollment.samples import check_room, last_sample, position_of, with_samples
from facespan.service.enrollment.subjects import (
    check_metadata,
    insert_empty,
    read_info,
    require_people,
)
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.visits.teaching import decide_again
from facespan.store import faces, samples, subjects
from facespan.store.erasure import marks
from facespan.store.samples import Samples
from facespan.store.sessions import rows as sessions
from facespan.store.subjects import Subject
from facespan.store.visits.writing import reassign


def merge(gallery: OpenGallery, name: str, request: Merge) -> SubjectInfo:
    """Give a subject's samples and visits to another, and erase it. Returns the one that stays.

    That one keeps its own value of a metadata key that both have, is suspended if either was, and
    expires when the first of them would have.
    """
    _require_two(gallery, name, request.into)
    space = gallery.stored_space
    with gallery.reserving_memory(name, request.into), gallery.write(scrub=True) as change:
        source, target = change.subject(name), change.subject(request.into, request.into_etag)
        merged = replace(
            _move(gallery, change, change.samples(source), target, request.force),
            metadata=source.metadata | target.metadata,
            enrolled_at=max(source.enrolled_at, target.enrolled_at),
            expires_at=min(filter(None, [source.expires_at, target.expires_at]), default=None),
            suspended=source.suspended or target.suspended,
            exempt=[] if source.suspended else target.exempt,
        )
        check_metadata(merged.metadata, gallery.service.settings)
        change.update(target, merged)
        change.list_standing(source, merged)  # A backup has the two apart.
        reassign(change.connection, source.id, target.id)
        sessions.reassign(change.connection, source.id, target.id)
        uids = marks.uids(change.connection, [source.id])[source.id]
        marks.add_uids(change.connection, target.id, uids)
        subjects.erase(change.connection, change.gallery, [source.id])
        change.audit("merge", source.id, target.id)
        return read_info(change, space, target.id)


def move_sample(
    gallery: OpenGallery, name: str, sample_id: str, request: SampleMove
) -> SubjectInfo:
    """Returns the subject that got the sample. Moving a last sample takes a merge or a rename."""
    _require_two(gallery, name, request.to)
    space = gallery.stored_space
    with gallery.reserving_memory(name, request.to), gallery.write(scrub=True) as change:
        source = change.subject(name)
        stored = change.samples(source)
        moving = stored.take([position_of(sample_id, stored)])
        if len(stored) == 1:
            raise last_sample(name)
        target = change.find_subject(request.to) or insert_empty(change, request.to)
        # A user who says whose sample it is has confirmed it.
        moving = replace(moving, details=[moving.details[0]._replace(unconfirmed=False)])
        filled = _move(gallery, change, moving, target, request.force)
        change.update(target, filled)
        rest = with_samples(source, stored.without({sample_id}), space.rule)
        change.update(source, rest)
        check_conflicts(gallery, change, filled, is_new=False, force=request.force)
        decide_again(gallery, change, [rest])
        change.audit("move_sample", source.id, target.id)
        return read_info(change, space, target.id)


def _require_two(gallery: OpenGallery, name: str, other: str) -> None:
    require_people(gallery)
    if name == other:
        raise Invalid(f"Both subjects are '{name}'. Name two different ones.")


def _move(
    gallery: OpenGallery, change: Transaction, moving: Samples, target: Subject, force: bool
) -> Subject:
    """Move the samples, and return `target` as it now is. It is enough that some of them agree."""
    if not moving:
        return target
    space, known = gallery.stored_space, change.samples(target)
    if known:
        statistics = None if force else space.statistics
        result = screen(
            statistics,
            moving.as_set(),
            space.same_image_angle,
            known=known.as_set(),
            trusted=known.trusted(),
        )
        if not (result.is_kept.any() or result.repeated):
            raise Conflict(
                f"This seems to be another person than '{target.name}'.", cause="different_people"
            )
        # A repeated sample is erased, but first passes its kept face on to the one that stays.
        for new, old in result.repeated.items():
            for png in faces.by_sample(change.connection, [moving.details[new].row_id]).values():
                faces.attach(change.connection, target.id, {known.details[old].id: png})
        repeats = moving.take(np.flatnonzero(result.is_repeat))
        samples.delete(change.connection, [each.row_id for each in repeats.details])
        moving = moving.take(np.flatnonzero(~result.is_repeat))
    check_room(gallery, len(known) + len(moving))
    taken, first_source = {detail.id for detail in known.details}, known.next_source()
    details = [
        each._replace(id=new_id if each.id in taken else each.id, source=first_source + each.source)
        for each, new_id in zip(moving.details, samples.new_ids(len(moving)), strict=True)
    ]
    samples.move(change.connection, change.gallery, details, target.id)
    return with_samples(target, known + Samples(moving.vectors, details), space.rule)
