"""What a set would add to a subject's samples. Nothing is stored here."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from facespan.models.chip import to_png
from facespan.schemas.sets import InputReport
from facespan.schemas.subjects import EnrollOptions
from facespan.service.enrollment.samples import check_room
from facespan.service.intake.inputs import InputFaces, Sample, as_set
from facespan.service.intake.screening import ScreenedSet, screen_inputs
from facespan.service.open_gallery import OpenGallery
from facespan.store.samples import SampleDetail, Samples, new_ids


@dataclass(frozen=True)
class Addition:
    known: Samples
    screened: ScreenedSet
    added: Samples
    """The screened samples, as they are to be stored."""
    confirmed: list[SampleDetail]
    """The unconfirmed samples that a trusted key has now repeated."""

    def all_samples(self) -> Samples:
        confirmed = {each.id for each in self.confirmed}
        details = [
            each._replace(unconfirmed=False) if each.id in confirmed else each
            for each in self.known.details
        ]
        return replace(self.known, details=details) + self.added

    def faces(self) -> dict[str, bytes]:
        """By sample id, PNGs for the new samples and for repeated ones that have no face yet."""
        pairs = self._new() + self._repeated()
        chips = {each.id: sample.chip for each, sample in pairs if not each.has_face}
        return {id_: to_png(chip) for id_, chip in chips.items() if chip is not None}

    def reports(self, crops: bool) -> list[InputReport]:
        ids = defaultdict(list)
        for each, sample in self._new():
            ids[sample.index].append(each.id)
        return [item.report(crops, ids[item.index]) for item in self.screened.inputs]

    def duplicate_of(self) -> dict[int, str]:
        return {sample.index: each.id for each, sample in reversed(self._repeated())}

    def _new(self) -> list[tuple[SampleDetail, Sample]]:
        return list(zip(self.added.details, self.screened.samples, strict=True))

    def _repeated(self) -> list[tuple[SampleDetail, Sample]]:
        return [(self.known.details[old], new) for new, old in self.screened.repeats.items()]


def screen_addition(
    gallery: OpenGallery,
    inputs: Sequence[InputFaces],
    known: Samples,
    options: EnrollOptions,
    visit_id: str | None,
) -> Addition:
    space, is_trusted = gallery.space, gallery.caller.may("enroll")
    if options.force and options.one_person:
        inputs = screen_inputs(space, inputs, to_store=True, crops=options.crops).inputs
    screened = screen_inputs(
        space, inputs, known, to_store=True, force=options.force, crops=options.crops
    )
    repeated = (known.details[place] for place in screened.repeats.values())
    confirmed = [each for each in repeated if each.unconfirmed and is_trusted]
    if not (fresh := screened.samples):
        return Addition(known, screened, Samples.none(), confirmed)
    check_room(gallery, len(known) + len(fresh))
    first, now, unconfirmed = known.next_source(), time.time(), bool(known) and not is_trusted
    details = [
        SampleDetail(
            id_, first + each.source, each.name, now, each.quality, each.time, visit_id, unconfirmed
        )
        for id_, each in zip(new_ids(len(fresh)), fresh, strict=True)
    ]
    return Addition(known, screened, Samples(as_set(fresh).vectors, details), confirmed)
