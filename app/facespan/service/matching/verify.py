"""One against one: a probe against a subject, or two sets against each other."""

import base64
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from facespan.errors import FacespanError, Invalid
from facespan.schemas.matching import (
    CompareOptions,
    Comparison,
    Decision,
    DecisionOptions,
    PairInputs,
    PrincipalPair,
    Verification,
)
from facespan.schemas.sets import InputReport
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.sets import read_probe
from facespan.spaces import pixels
from facespan.spaces.space import Space
from facespan.store import subjects
from facespan.subspace.angles import principal_angles, principal_vectors
from facespan.subspace.basis import Subspace

PICTURED_PAIRS = 3  # As in Figure 1 of Beveridge et al.


def verify(
    service: Service, gallery_name: str, name: str, inputs: Inputs, options: DecisionOptions
) -> Verification:
    gallery, space = service.gallery_and_space(gallery_name)
    probe, reports = read_probe(service, space, inputs)
    with service.database.read() as connection:
        subject = subjects.get(connection, gallery, name).subspace
    angle = float(principal_angles(probe.basis, subject.basis)[0])
    thresholds = service.thresholds.between(probe, [subject], options, space, gallery)
    decision, threshold = _decide(angle, thresholds)
    return Verification(decision=decision, angle=angle, threshold=threshold, inputs=reports)


def compare(service: Service, left: Inputs, right: Inputs, options: CompareOptions) -> Comparison:
    space = _space_for(service, options, left)
    if options.pictures and space.settings.space != "pixels":
        raise Invalid("Only vectors of the space pixels are pictures. Add space=pixels.")
    with ThreadPoolExecutor(1) as beside:  # One photo a side would otherwise use one core.
        reading_right = beside.submit(_read_side, service, space, right, "right")
        left_set, left_reports = _read_side(service, space, left, "left")
        right_set, right_reports = reading_right.result()
    angles, in_left, in_right = principal_vectors(left_set.basis, right_set.basis)
    thresholds = service.thresholds.between(left_set, [right_set], options, space)
    decision, threshold = _decide(angles[0], thresholds)
    pictures = None
    if options.pictures:
        # A principal pair's sign is arbitrary, and the wrong one draws a negative.
        signs = np.copysign(1, in_left.sum(axis=1))
        pictures = [
            PrincipalPair(
                angle=angles[pair],
                left=base64.b64encode(pixels.draw(signs[pair] * in_left[pair])).decode(),
                right=base64.b64encode(pixels.draw(signs[pair] * in_right[pair])).decode(),
            )
            for pair in range(min(len(angles), PICTURED_PAIRS))
        ]
    return Comparison(
        angles=angles.tolist(),
        decision=decision,
        threshold=threshold,
        pictures=pictures,
        inputs=PairInputs(left=left_reports, right=right_reports),
    )


def _space_for(service: Service, options: CompareOptions, inputs: Inputs) -> Space:
    """Vectors of unstated origin are not embeddings, so the embedding's prior must not judge."""
    if inputs.vectors and ("space" not in options.model_fields_set or options.space == "vectors"):
        dimension = options.dimension or len(inputs.vectors[0])
        options = options.model_copy(update={"space": "vectors", "dimension": dimension})
    return service.spaces.open(options)


def _read_side(
    service: Service, space: Space, inputs: Inputs, side: str
) -> tuple[Subspace, list[InputReport]]:
    try:
        return read_probe(service, space, inputs)
    except FacespanError as error:
        raise type(error)(f"In `{side}`: {error.detail}", side=side, **error.extra) from error


def _decide(angle: float, thresholds: list[float] | None) -> tuple[Decision, float | None]:
    if thresholds is None:
        return "uncalibrated", None
    return "match" if angle <= thresholds[0] else "unknown", thresholds[0]
