"""The former names, until their callers have moved."""

from facespan.service.context import Service
from facespan.service.intake.extraction import encode_samples, extract_samples
from facespan.service.intake.inputs import Inputs, ProcessedInput
from facespan.spaces.space import Space

encode = encode_samples


def read(
    service: Service, space: Space, inputs: Inputs, everyone: bool = False
) -> list[ProcessedInput]:
    return extract_samples(service, space, inputs, everyone=everyone)
