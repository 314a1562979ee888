"""Move samples from one subject to another: all of them in a merge, or one that was misfiled."""

from dataclasses import dataclass, replace

import sqlalchemy as sa

from facespan.errors import Conflict, Invalid, NothingUsable
from facespan.schemas.subjects import Merge, SampleMove, SubjectInfo
from facespan.service.context import Service
from facespan.service.enrollment.erase import scrubbing
from facespan.service.enrollment.samples import (
    last_sample,
    position_of,
    reserving_memory,
    with_samples,
)
from facespan.service.enrollment.subjects import check_metadata, insert_empty, read_info
from facespan.service.intake.inputs import ProcessedInput, Sample, too_many_samples
from facespan.service.intake.sets import screen_samples
from facespan.service.rebuilt import retry_after_rebuild
from facespan.spaces.space import Space
from facespan.store import audit, faces, galleries, samples, subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery
from facespan.store.samples import Samples
from facespan.store.subjects import Subject
from facespan.store.visits.writing import reassign


@retry_after_rebuild
def merge(
    service: Service, actor: Actor, gallery_name: str, name: str, request: Merge
) -> SubjectInfo:
    """Give a subject's samples and visits to another, and erase it. Returns the one that stays.

    That one keeps its own value of a metadata key that both have, and is suspended if either was.
    """
    _require_two(name, request.into)
    gallery = service.gallery(gallery_name)
    space = service.spaces.open(gallery.settings)
    memory = reserving_memory(service, gallery, name, request.into)
    with memory, scrubbing(service) as connection:
        gallery = galleries.lock(connection, gallery)
        source = subjects.get(connection, gallery, name)
        target = subjects.get(connection, gallery, request.into)
        move = _Move(connection, gallery, space, service.settings.max_samples, request.force)
        merged = replace(
            move.to(target, samples.of_subject(connection, source.id)),
            metadata=source.metadata | target.metadata,
            enrolled_at=max(source.enrolled_at, target.enrolled_at),
            suspended=source.suspended or target.suspended,
        )
        check_metadata(merged.metadata, service.settings)
        subjects.update(connection, gallery, target, merged)
        reassign(connection, source.id, target.id)
        subjects.erase(connection, gallery, [source.id])
        audit.record(connection, actor, "merge", gallery.name, [source.id, target.id])
        return read_info(connection, gallery, space, target.id)


@retry_after_rebuild
def move_sample(
    service: Service,
    actor: Actor,
    gallery_name: str,
    name: str,
    sample_id: str,
    request: SampleMove,
) -> SubjectInfo:
    """Returns the subject that got the sample. Moving a last sample takes a merge or a rename."""
    _require_two(name, request.to)
    gallery = service.gallery(gallery_name)
    space = service.spaces.open(gallery.settings)
    memory = reserving_memory(service, gallery, name, request.to)
    with memory, scrubbing(service) as connection:
        gallery = galleries.lock(connection, gallery)
        source = subjects.get(connection, gallery, name)
        stored = samples.of_subject(connection, source.id)
        moving = stored.take([position_of(sample_id, stored)])
        if len(stored) == 1:
            raise last_sample(name)
        target = subjects.find(connection, gallery, request.to)
        target = target or insert_empty(connection, gallery, request.to)
        move = _Move(connection, gallery, space, service.settings.max_samples, request.force)
        subjects.update(connection, gallery, target, move.to(target, moving))
        rest = with_samples(source, stored.without({sample_id}), space.rule)
        subjects.update(connection, gallery, source, rest)
        audit.record(connection, actor, "move_sample", gallery.name, [source.id, target.id])
        return read_info(connection, gallery, space, target.id)


def _require_two(name: str, other: str) -> None:
    if name == other:
        raise Invalid(f"Both subjects are '{name}'. Name two different ones.")


@dataclass(frozen=True)
class _Move:
    """Moves stored samples, under the gallery's lock."""

    connection: sa.Connection
    gallery: Gallery
    space: Space
    max_samples: int
    force: bool

    def to(self, target: Subject, moving: Samples) -> Subject:
        """Move the samples, erase those that `target` has already, and return it as it now is."""
        if not moving:
            return target
        known = samples.of_subject(self.connection, target.id)
        screened = self._screen(moving, known, target.name)
        self._erase_repeats(moving, screened, known, target)
        moving = moving.take(item.index for item in screened if item.status != "duplicate")
        if len(known) + len(moving) > self.max_samples:
            raise too_many_samples(len(known) + len(moving), self.max_samples)

        taken, first_source = {detail.id for detail in known.details}, known.next_source()
        details = [
            each._replace(
                id=new_id if each.id in taken else each.id, source=first_source + each.source
            )
            for each, new_id in zip(moving.details, samples.new_ids(len(moving)), strict=True)
        ]
        samples.move(self.connection, self.gallery, details, target.id)
        return with_samples(target, known + Samples(moving.vectors, details), self.space.rule)

    def _screen(self, moving: Samples, known: Samples, name: str) -> list[ProcessedInput]:
        """Treat the samples as an enrollment would. It is enough that some of them agree."""
        inputs = [
            ProcessedInput(
                index, None, [Sample(index, each.source, vector=vector, quality=each.quality)]
            )
            for index, (each, vector) in enumerate(zip(moving.details, moving.vectors, strict=True))
        ]
        try:
            if known:
                screen_samples(self.space, inputs, known.as_set(), force=self.force)
        except NothingUsable:
            raise Conflict(
                f"This seems to be another person than '{name}'.", cause="different_people"
            ) from None
        return inputs

    def _erase_repeats(
        self, moving: Samples, screened: list[ProcessedInput], known: Samples, target: Subject
    ) -> None:
        """A repeated sample first passes its kept face on to the sample that stays."""
        for item in screened:
            row_id = moving.details[item.index].row_id
            for position in item.repeats:
                for png in faces.by_sample(self.connection, [row_id]).values():
                    faces.attach(self.connection, target.id, {known.details[position].id: png})
        repeats = [moving.details[item.index] for item in screened if item.status == "duplicate"]
        samples.delete(self.connection, [detail.row_id for detail in repeats])
