"""Decide on a set from a camera, and record it as a new or an improved visit."""

import secrets
from dataclasses import replace

import numpy as np

from facespan.errors import Conflict
from facespan.liveness.verdict import Judgement
from facespan.schemas.matching import IdentifyOptions
from facespan.schemas.visits import PostedVisit, VisitOptions
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.path import Probe
from facespan.service.intake.places import photo_origins, with_chosen_faces, with_located_faces
from facespan.service.matching.identify import rank
from facespan.service.matching.liveness import measure_liveness, why_not_live
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.visits import samples
from facespan.service.visits.deciding import CANDIDATES, decided
from facespan.service.visits.linking import find_visitor
from facespan.service.visits.listing import describe
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery
from facespan.store.visits import reading, removing, writing
from facespan.store.visits.rows import StoredVisit, now, to_microseconds


def record(gallery: OpenGallery, inputs: Inputs, options: VisitOptions) -> tuple[PostedVisit, bool]:
    """The visit, and whether it is new."""
    service = gallery.service
    if (options.false_match_rate or 0) > rate_in_force(None, gallery.settings):
        gallery.caller.require("enroll")  # At a looser rate, a key could give strangers any name.
    with gallery.read() as state:
        earlier = _earlier(state, options)
        if earlier and not earlier.ongoing:
            return PostedVisit(**dict(describe(state.connection, [earlier])[0]), inputs=[]), False
    if inputs.uploads and gallery.settings.crop == "detect":
        service.spaces.liveness.load()  # A camera learns of a missing model before anyone comes.

    inputs = with_located_faces(with_chosen_faces(inputs, options.face), options.located)
    origins = photo_origins(inputs, options.origins)
    one_appearance = replace(inputs, sources=[0] * len(inputs.uploads or inputs.vectors))
    probe = gallery.intake(options).probe(one_appearance)
    judgement = measure_liveness(service, probe.shown, origins)
    liveness = judgement.liveness
    search = IdentifyOptions(false_match_rate=options.false_match_rate, top_k=CANDIDATES)
    may_be_named = _may_be_named(gallery.stored, options, judgement)
    found, visitor = rank(gallery, probe.subspace, search), None
    if may_be_named and not (found.subject_ids or options.ongoing):
        visitor = find_visitor(gallery, probe.subspace, found.ranking.false_match_rate)
    best = samples.to_store(probe.samples)

    with stage("store"), gallery.write(subjects=False) as change:
        earlier = _earlier(change, options)
        visit = earlier or _new(gallery.caller, options)
        if visit.ongoing and visit.named_by_user:  # The name was given to the faces that it has.
            writing.update(change.connection, change.gallery, [_timed(visit, options)])
        elif visit.ongoing:
            if change.gallery.version != gallery.stored.version:  # Someone may have been erased.
                found = rank(replace(gallery), probe.subspace, search)
            looked = replace(
                _timed(visit, options),
                looks=visit.looks + (options.ongoing and not _is_repeat(change, visit, probe)),
                verdict=liveness.verdict,
                liveness=liveness.score,
                fingerprint=change.gallery.fingerprint,
                has_face=best[0].jpeg is not None,
                visitor=visitor or visit.visitor,
            )
            visit = decided(looked, found, None if may_be_named else why_not_live(liveness))
            visit = writing.save(change.connection, change.gallery, visit, probe.subspace, best)
            if found.subject_ids[1:] or (earlier and found.subject_ids):
                writing.set_further_subjects(change.connection, visit, found.subject_ids[1:])
        (described,) = describe(
            change.connection, [reading.get(change.connection, change.gallery, visit.id)]
        )
    return PostedVisit(**dict(described), inputs=probe.reports), earlier is None


def _may_be_named(gallery: Gallery, options: VisitOptions, judgement: Judgement) -> bool:
    verdict = judgement.liveness.verdict
    if verdict != "unsure" or options.liveness or gallery.settings.liveness:
        return verdict == "live"
    return not (options.ongoing and judgement.needs_more_frames)


def _earlier(state: Transaction, options: VisitOptions) -> StoredVisit | None:
    visit = reading.find(state.connection, state.gallery, options.id) if options.id else None
    if visit and (visit.key_id, visit.camera) != (state.caller.key_id, options.camera):
        raise Conflict(
            "Another camera or key has recorded a visit with this id. Use another id.",
            cause="visit_id_taken",
        )
    if (
        options.id
        and not visit
        and removing.was_erased(state.connection, state.gallery, options.id)
    ):
        raise Conflict("This visit was erased, and is not recorded again.", cause="visit_erased")
    return visit


def _new(actor: Actor, options: VisitOptions) -> StoredVisit:
    return StoredVisit(options.id or new_id(), options.camera, actor.key_id, visitor=new_id())


def new_id() -> str:
    return secrets.token_hex(8)


def _timed(visit: StoredVisit, options: VisitOptions) -> StoredVisit:
    """A later set can only widen the visit."""
    end = to_microseconds(options.ended_at) if options.ended_at else now()
    start = to_microseconds(options.started_at) if options.started_at else end
    if visit.number:
        start, end = min(start, visit.started_at), max(end, visit.ended_at)
    return replace(
        visit, started_at=start, ended_at=max(start, end), seen_at=now(), ongoing=options.ongoing
    )


def _is_repeat(state: Transaction, visit: StoredVisit, probe: Probe) -> bool:
    """The same set again is no further look."""
    return visit.looks > 0 and np.array_equal(
        reading.subspace(state.connection, visit).basis, probe.subspace.basis
    )
