"""The faces of one photo, each as a probe set of its own."""

from dataclasses import replace

from facespan.detection.proposals import SIDES
from facespan.errors import Invalid
from facespan.service.context import Service
from facespan.service.intake.extraction import extract_samples
from facespan.service.intake.inputs import Inputs, Sample, Upload
from facespan.service.intake.sets import Probe, nothing_usable, select_probe
from facespan.spaces.space import Space

# CompreFace reduces a photo to 640 pixels. Searching a large one in full takes ten times as long.
SEARCH_SIDE = SIDES[2]


def probe_for_each_face(
    service: Service, space: Space, photo: Upload, limit: int | None = None
) -> list[Probe]:
    """The largest faces first, and no more than `limit` of them."""
    if space.settings.crop != "detect":
        raise Invalid("This call needs a gallery that finds faces, with the crop `detect`.")
    (found,) = extract_samples(
        service, space, Inputs([photo]), everyone=True, search_side=SEARCH_SIDE
    )
    if found.is_clip:  # Each of its frames would be another chance of a false match.
        found.reject("unreadable", "This call takes a photo, not a clip.")
    if found.status != "used":
        raise nothing_usable([found])
    largest = sorted(found.samples, key=_area, reverse=True)[:limit]
    return [
        select_probe(service, space, [replace(found, samples=[sample], faces=1, others=[])])
        for sample in largest
    ]


def _area(sample: Sample) -> int:
    return sample.face.box[2] * sample.face.box[3] if sample.face else 0
