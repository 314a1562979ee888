"""One against one: a probe against a subject, or two sets against each other."""

import base64
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from facespan.decisions.naming import ONE_AGAINST_ONE
from facespan.decisions.scores import ImpostorScores
from facespan.errors import FacespanError, Invalid
from facespan.schemas.matching import (
    CompareOptions,
    Comparison,
    DecisionOptions,
    Outcome,
    PairInputs,
    PrincipalPair,
    Verification,
    VerifyOptions,
)
from facespan.schemas.sets import InputReport
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.sets import build_probe
from facespan.service.matching.candidates import thresholds_and_chances
from facespan.service.matching.liveness import apply_liveness, check_liveness, faces_shown
from facespan.service.matching.outcomes import outcome
from facespan.service.matching.thresholds import rate_in_force
from facespan.spaces import pixels
from facespan.spaces.space import Space
from facespan.store import subjects
from facespan.store.galleries import Gallery
from facespan.subspace.angles import principal_angles, principal_vectors
from facespan.subspace.basis import Subspace

PICTURED_PAIRS = 3  # As in Figure 1 of Beveridge et al.


def verify(
    service: Service, gallery_name: str, name: str, inputs: Inputs, options: VerifyOptions
) -> Verification:
    gallery, space = service.gallery_and_space(gallery_name)
    probe = build_probe(service, space, inputs, options)
    with service.database.read() as connection:
        subject = subjects.get(connection, gallery, name).subspace
    angle = float(principal_angles(probe.subspace.basis, subject.basis)[0])
    impostors = service.thresholds.model(space, gallery).between(probe.subspace, [subject])
    decided, threshold = _decide(angle, impostors, options, gallery)
    answer = Verification(**dict(decided), angle=angle, threshold=threshold, inputs=probe.reports)
    liveness = check_liveness(service, gallery, options.liveness, faces_shown(probe))
    return apply_liveness(answer, liveness)


def compare(service: Service, left: Inputs, right: Inputs, options: CompareOptions) -> Comparison:
    space = _space_for(service, options, left)
    if options.pictures and space.settings.space != "pixels":
        raise Invalid("Only vectors of the space pixels are pictures. Add space=pixels.")
    with ThreadPoolExecutor(1) as beside:  # One photo a side would otherwise use one core.
        reading_right = beside.submit(_read_side, service, space, right, options, "right")
        left_set, left_reports = _read_side(service, space, left, options, "left")
        right_set, right_reports = reading_right.result()
    angles, in_left, in_right = principal_vectors(left_set.basis, right_set.basis)
    impostors = service.thresholds.model(space).between(left_set, [right_set])
    decided, threshold = _decide(angles[0], impostors, options)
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
        **dict(decided),
        angles=angles.tolist(),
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
    service: Service, space: Space, inputs: Inputs, options: CompareOptions, side: str
) -> tuple[Subspace, list[InputReport]]:
    try:
        probe = build_probe(service, space, inputs, options)
    except FacespanError as error:
        raise type(error)(f"In `{side}`: {error.detail}", side=side, **error.extra) from error
    return probe.subspace, probe.reports


def _decide(
    angle: float,
    impostors: ImpostorScores | None,
    options: DecisionOptions,
    gallery: Gallery | None = None,
) -> tuple[Outcome, float | None]:
    rate = rate_in_force(options.false_match_rate, gallery, ONE_AGAINST_ONE)
    ((threshold, chance),) = thresholds_and_chances(impostors, [angle], rate, options.max_angle)
    if threshold is None:
        return outcome("too_few_subjects", chance, rate, options), None
    return outcome(None if angle <= threshold else "too_far", chance, rate, options), threshold
