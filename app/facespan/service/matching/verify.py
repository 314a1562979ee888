"""One against one: a probe against a subject, or two sets against each other."""

import base64
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np

from facespan.decisions.naming import ONE_AGAINST_ONE
from facespan.decisions.shifted import against_shifted_copies
from facespan.errors import Conflict, FacespanError, Invalid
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
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.sets import Probe, build_probe
from facespan.service.matching.candidates import thresholds_and_chances
from facespan.service.matching.liveness import apply_liveness, check_liveness, faces_shown
from facespan.service.matching.outcomes import REASONS, outcome, why_too_far
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.rebuilt import retry_after_rebuild
from facespan.spaces import pixels
from facespan.spaces.space import Space
from facespan.store import galleries, subjects
from facespan.store.galleries import Gallery
from facespan.subspace.angles import Angles, Vectors, principal_angles, principal_vectors
from facespan.subspace.basis import Subspace

PICTURED_PAIRS = 3  # As in Figure 1 of Beveridge et al.


@retry_after_rebuild
def verify(
    service: Service, gallery_name: str, name: str, inputs: Inputs, options: VerifyOptions
) -> Verification:
    gallery, space = service.gallery_and_space(gallery_name)
    probe = build_probe(service, space, inputs, options)
    return verify_probe(service, gallery, space, name, probe, options)


def verify_probe(
    service: Service,
    gallery: Gallery,
    space: Space,
    name: str,
    probe: Probe,
    options: VerifyOptions,
) -> Verification:
    with service.database.read() as connection:
        subject = subjects.get(connection, gallery, name)
        # This raises after a rebuild, when the basis just read may be another model's.
        galleries.reload(connection, gallery)
    if not subject.samples:
        raise Conflict(
            f"The subject '{name}' has no samples. Enroll a photo first.",
            cause="no_samples",
            subject=name,
        )
    angle = float(principal_angles(probe.subspace.basis, subject.subspace.basis)[0])
    decided, threshold = _decide(
        service, gallery, space, probe.subspace, subject.subspace, angle, options
    )
    if subject.suspended:
        decided = decided.model_copy(
            update={"decision": "unknown", "cause": "suspended", "reason": REASONS["suspended"]}
        )
    answer = Verification(**dict(decided), angle=angle, threshold=threshold, inputs=probe.reports)
    liveness = check_liveness(service, gallery, options.liveness, faces_shown(probe))
    return apply_liveness(answer, liveness)


def compare(service: Service, left: Inputs, right: Inputs, options: CompareOptions) -> Comparison:
    space = _space_for(service, options, left)
    if options.pictures and space.settings.space != "pixels":
        raise Invalid("Pictures can be drawn only in the space pixels.")
    with ThreadPoolExecutor(1) as pool:  # One photo a side would otherwise use one core.
        right_probe = pool.submit(
            copy_context().run, _build_side, service, space, right, options, "right"
        )
        left_probe = _build_side(service, space, left, options, "left")
        return compare_probes(service, space, left_probe, right_probe.result(), options)


def compare_probes(
    service: Service, space: Space, left: Probe, right: Probe, options: CompareOptions
) -> Comparison:
    angles, in_left, in_right = principal_vectors(left.subspace.basis, right.subspace.basis)
    decided, threshold = _decide(
        service, None, space, left.subspace, right.subspace, angles[0], options
    )
    return Comparison(
        **dict(decided),
        angles=angles.tolist(),
        threshold=threshold,
        pictures=_pictures(angles, in_left, in_right) if options.pictures else None,
        inputs=PairInputs(left=left.reports, right=right.reports),
    )


def _pictures(angles: Angles, in_left: Vectors, in_right: Vectors) -> list[PrincipalPair]:
    # A principal pair's sign is arbitrary, and the wrong one draws a negative.
    signs = np.copysign(1, in_left.sum(axis=1))
    return [
        PrincipalPair(
            angle=angles[pair],
            left=base64.b64encode(pixels.draw(signs[pair] * in_left[pair])).decode(),
            right=base64.b64encode(pixels.draw(signs[pair] * in_right[pair])).decode(),
        )
        for pair in range(min(len(angles), PICTURED_PAIRS))
    ]


def _space_for(service: Service, options: CompareOptions, inputs: Inputs) -> Space:
    """Vectors of unstated origin are not a known model's, so no model card may judge them."""
    stated = options.model is not None or "space" in options.model_fields_set
    if inputs.vectors and (not stated or options.space == "vectors"):
        dimension = options.dimension or len(inputs.vectors[0])
        options = options.model_copy(update={"space": "vectors", "dimension": dimension})
    return service.spaces.open(options)


def _build_side(
    service: Service, space: Space, inputs: Inputs, options: CompareOptions, side: str
) -> Probe:
    try:
        return build_probe(service, space, inputs, options)
    except FacespanError as error:
        raise type(error)(f"In `{side}`: {error.detail}", side=side, **error.extra) from error


def _decide(
    service: Service,
    gallery: Gallery | None,
    space: Space,
    probe: Subspace,
    other: Subspace,
    angle: float,
    options: DecisionOptions,
) -> tuple[Outcome, float | None]:
    """The decision on one pair of sets, and its threshold."""
    impostors = service.thresholds.model(space, gallery).between(probe, [other])
    if gallery is None and space.settings.space == "pixels":
        impostors = against_shifted_copies(probe.basis, other.basis, pixels.OVAL)
    rate = rate_in_force(options.false_match_rate, gallery, ONE_AGAINST_ONE)
    ((threshold, chance),) = thresholds_and_chances(impostors, [angle], rate, options.max_angle)
    if threshold is None:
        return outcome("too_few_subjects", chance, rate, options), None
    cause = None if angle <= threshold else why_too_far(space, probe, other, threshold, options)
    return outcome(cause, chance, rate, options), threshold
