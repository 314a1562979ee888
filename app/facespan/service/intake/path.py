"""The one path from a set's inputs to its subspace. Each step returns new values.

    uploads -> extract -> choose a face -> screen -> basis

Vectors enter at the extraction's end, and the samples of a stored visit at the screening.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from facespan.detection.proposals import SIDES
from facespan.errors import Invalid
from facespan.schemas.sets import InputReport
from facespan.service.context import Service
from facespan.service.intake.bystanders import clear_faces
from facespan.service.intake.extraction import Extractor
from facespan.service.intake.face_choice import choose_faces
from facespan.service.intake.inputs import (
    InputFaces,
    Inputs,
    Sample,
    Upload,
    as_set,
    in_use,
    nothing_usable,
)
from facespan.service.intake.screening import screen_inputs
from facespan.service.metrics import stage
from facespan.spaces.space import Space
from facespan.subspace.basis import SampleSet, Subspace, estimate

# CompreFace reduces a photo to 640 pixels. Searching a large one in full takes ten times as long.
SEARCH_SIDE = SIDES[2]


@dataclass(frozen=True)
class Probe:
    subspace: Subspace
    samples: list[Sample]
    """Exactly the samples that the subspace was estimated from."""
    shown: list[Sample]
    """Also those that screening left out, as repeats or as another person's."""
    inputs: Sequence[InputFaces]
    reports: list[InputReport]


@dataclass(frozen=True)
class Intake:
    service: Service
    space: Space
    crops: bool = False
    """Whether reports have pictures of the faces."""

    def extract(self, inputs: Inputs, *, everyone: bool = False) -> list[InputFaces]:
        return Extractor(self.service, self.space, everyone=everyone).extract(inputs)

    def choose(
        self, found: Sequence[InputFaces], known: SampleSet | None = None
    ) -> list[InputFaces]:
        """One face of each photo. The others get vectors where these tell who they are."""
        extractor = Extractor(self.service, self.space)
        chosen = choose_faces(extractor, found, known)
        others = [sample for item in chosen for sample in clear_faces(item.others)]
        return extractor.encode(chosen, others) if self.space.card else chosen

    def probe(self, inputs: Inputs) -> Probe:
        """The set of the one person whom these inputs mainly show."""
        return self.probe_of(self.choose(self.extract(inputs)))

    def probe_for_each_face(self, photo: Upload, limit: int | None = None) -> list[Probe]:
        """The largest faces first, and no more than `limit` of them."""
        if self.space.settings.crop != "detect":
            raise Invalid("This call needs a gallery that finds faces, with the crop `detect`.")
        extractor = Extractor(self.service, self.space, everyone=True, search_side=SEARCH_SIDE)
        (found,) = extractor.extract(Inputs([photo]))
        if found.is_clip:  # Each of its frames would be another chance of a false match.
            found = found.rejected("unreadable", "This call takes a photo, not a clip.")
        if found.status != "used":
            raise nothing_usable([found])
        return [
            self.probe_of([replace(found, samples=[sample], found=1, others=[])])
            for sample in sorted(found.samples, key=_area, reverse=True)[:limit]
        ]

    def probe_of(self, chosen: Sequence[InputFaces]) -> Probe:
        screened = screen_inputs(self.space, chosen, crops=self.crops)
        with stage("basis"):
            subspace = estimate(as_set(screened.samples), self.space.rule)
        reports = [item.report(self.crops) for item in screened.inputs]
        return Probe(subspace, screened.samples, in_use(chosen), screened.inputs, reports)


def _area(sample: Sample) -> int:
    return sample.face.box[2] * sample.face.box[3] if sample.face else 0
