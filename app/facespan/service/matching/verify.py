"""One against one: a probe against a subject, or two sets against each other."""

import base64
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

import numpy as np

from facespan.decisions import matching
from facespan.decisions.matching import ONE_AGAINST_ONE, Comparisons, Criterion
from facespan.decisions.shifted import against_shifted_copies
from facespan.errors import Conflict, FacespanError, Invalid
from facespan.schemas.matching import (
    Cause,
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
from facespan.service.intake.path import Intake, Probe
from facespan.service.matching.candidates import Search, matches_trusted
from facespan.service.matching.liveness import apply_liveness, check_liveness
from facespan.service.matching.outcomes import outcome, why_no_match
from facespan.service.matching.thresholds import criterion_of
from facespan.service.open_gallery import OpenGallery
from facespan.spaces import pixels
from facespan.spaces.space import Space
from facespan.store import subjects
from facespan.store.subjects import Subject
from facespan.subspace.angles import Angles, Vectors, principal_vectors
from facespan.subspace.basis import Subspace

PICTURED_PAIRS = 3  # As in Figure 1 of Beveridge et al.


def verify(gallery: OpenGallery, name: str, inputs: Inputs, options: VerifyOptions) -> Verification:
    return verify_probe(gallery, name, gallery.intake(options).probe(inputs), options)


def verify_probe(
    gallery: OpenGallery, name: str, probe: Probe, options: VerifyOptions
) -> Verification:
    gallery.refuse_archive()
    with gallery.read() as reading:
        subject = reading.subject(name)
    answer = match_subject(gallery, subject, probe, options)
    return apply_liveness(answer, check_liveness(gallery, options.liveness, probe.shown))


def require_samples(subject: Subject) -> None:
    if not subject.samples:
        raise Conflict(
            f"The subject '{subject.name}' has no samples. Enroll a photo first.",
            cause="no_samples",
            subject=subject.name,
        )


def match_subject(
    gallery: OpenGallery, subject: Subject, probe: Probe, options: DecisionOptions
) -> Verification:
    """All of a verification but the check of liveness."""
    require_samples(subject)
    model = gallery.service.thresholds.model(gallery.space, gallery.stored)
    pair = matching.compare(model, probe.subspace, [subject.subspace])
    criterion = criterion_of(options, gallery.settings, ONE_AGAINST_ONE)
    withheld: Cause | None = "suspended" if subject.suspended else None
    if not withheld and pair.decide(criterion).passing:
        with gallery.read() as reading:
            has_suspended = subjects.any_suspended(reading.connection, reading.gallery)
            if subject.has_unconfirmed and not matches_trusted(
                gallery, reading, model, probe.subspace, subject, criterion
            ):
                withheld = "unconfirmed"
        if has_suspended and Search(gallery, probe.subspace).decide().barring(subject.id):
            withheld = "suspended"
    sets = probe.subspace, subject.subspace
    decided, threshold = _decide(gallery.space, pair, criterion, *sets, withheld)
    return Verification(
        **dict(decided), angle=pair.angles[0], threshold=threshold, inputs=probe.reports
    )


def compare(service: Service, left: Inputs, right: Inputs, options: CompareOptions) -> Comparison:
    space = _space_for(service, options, left)
    if options.pictures and space.settings.space != "pixels":
        raise Invalid("Pictures can be drawn only in the space pixels.")
    intake = Intake(service, space, options.crops)
    with ThreadPoolExecutor(1) as pool:  # One photo a side would otherwise use one core.
        right_probe = pool.submit(copy_context().run, _build_side, intake, right, "right")
        left_probe = _build_side(intake, left, "left")
        return compare_probes(service, space, left_probe, right_probe.result(), options)


def compare_probes(
    service: Service, space: Space, left: Probe, right: Probe, options: CompareOptions
) -> Comparison:
    angles, in_left, in_right = principal_vectors(left.subspace.basis, right.subspace.basis)
    sets = left.subspace, right.subspace
    pair = matching.compare(service.thresholds.model(space), sets[0], sets[1:], angles[:1])
    if space.settings.space == "pixels":
        impostors = against_shifted_copies(sets[0].basis, sets[1].basis, pixels.OVAL)
        pair = replace(pair, impostors=impostors)
    decided, threshold = _decide(space, pair, criterion_of(options, None, ONE_AGAINST_ONE), *sets)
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


def _build_side(intake: Intake, inputs: Inputs, side: str) -> Probe:
    try:
        return intake.probe(inputs)
    except FacespanError as error:
        raise type(error)(f"In `{side}`: {error.detail}", side=side, **error.extra) from error


def _decide(
    space: Space,
    pair: Comparisons,
    criterion: Criterion,
    probe: Subspace,
    other: Subspace,
    withheld: Cause | None = None,
) -> tuple[Outcome, float | None]:
    """The decision on one pair of sets, and its threshold."""
    decision = pair.decide(criterion)
    (threshold,), (chance,) = decision.thresholds, pair.chances()
    cause = withheld
    if not (withheld or decision.passing):
        cause = why_no_match(space, probe, other, pair.angles[0], threshold, criterion)
    return outcome(cause, chance, criterion), threshold
