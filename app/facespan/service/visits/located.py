"""Photos in which the caller has already found the face.

A tracker follows faces that are too poor to be found again in a single frame.
"""

from collections.abc import Sequence

import numpy as np

from facespan.detection import crops
from facespan.detection.boxes import FaceBox
from facespan.detection.faces import cut_out
from facespan.errors import Invalid, Unreadable
from facespan.media.decoder import Decoder
from facespan.service.context import Service
from facespan.service.intake.extraction import encode_samples
from facespan.service.intake.inputs import MAX_FILE_NAME, ProcessedInput, Sample, Upload
from facespan.service.metrics import stage
from facespan.spaces.space import Space

MIN_LANDMARK_SPREAD = 1  # In pixels. Points that coincide give no alignment.


def extract_located(
    service: Service, space: Space, uploads: Sequence[Upload], located: Sequence[str]
) -> list[ProcessedInput]:
    """As `extract_samples`, for the frames of one clip, with no search for faces."""
    if space.encoder is None or space.settings.crop != "detect":
        raise Invalid("Located faces need a gallery that takes photos, with the crop `detect`.")
    if len(located) != len(uploads):
        raise Invalid(f"The set has {len(uploads)} photos, but {len(located)} located faces.")
    boxes = [_parse(text) for text in located]
    decoder = Decoder(service.settings, service.memory)

    def extract(index: int) -> ProcessedInput:
        name = uploads[index].name
        item = ProcessedInput(index, name[-MAX_FILE_NAME:] if name else None)
        try:
            with stage("decode"), decoder.picture(uploads[index].read()) as picture:
                is_inside = (
                    (boxes[index].centre >= 0) & (boxes[index].centre < picture.size)
                ).all()
                face = cut_out(picture.with_detail(1), boxes[index]) if is_inside else None
        except Unreadable as error:
            return item.reject("unreadable", error.detail)
        if face is None or crops.is_flat(face.chip):
            return item.reject("no_face", "There is no face at the given place.")
        item.samples, item.faces = [Sample(index, 0, item.name, face, face.chip)], 1
        return item

    processed = service.workers.map(extract, range(len(uploads)))
    encode_samples(service, space, processed)
    return processed


def _parse(text: str) -> FaceBox:
    x, y, width, height, *points = map(float, text.split(","))
    landmarks = np.reshape(points, (5, 2))
    if min(width, height) < 1 or landmarks.std(axis=0).max() < MIN_LANDMARK_SPREAD:
        raise Invalid("A located face needs a box with a size, and landmarks that lie apart.")
    return FaceBox(np.array([x + width / 2, y + height / 2]), width, height, 0, landmarks, 1)
