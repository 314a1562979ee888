"""Decide on a set from a camera, and record it as a new or an improved visit."""

import secrets
from dataclasses import dataclass, replace

import numpy as np
import sqlalchemy as sa

from facespan.errors import Conflict
from facespan.schemas.liveness import Liveness
from facespan.schemas.matching import IdentifyOptions, Ranking
from facespan.schemas.visits import PostedVisit, VisitOptions
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.path import Probe
from facespan.service.intake.places import with_chosen_faces, with_located_faces
from facespan.service.matching.identify import rank
from facespan.service.matching.liveness import faces_shown, measure_liveness, why_not_live
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery, Transaction
from facespan.service.visits import looks, samples
from facespan.service.visits.linking import find_visitor
from facespan.service.visits.listing import describe
from facespan.store import subjects
from facespan.store.audit import Actor
from facespan.store.galleries import Gallery
from facespan.store.visits import reading, writing
from facespan.store.visits.rows import StoredVisit, now, to_microseconds

CANDIDATES = 3
# The first frames of a print can score as `unsure`, so an ongoing visit then waits for this many.
FRAMES_TO_SHOW_A_PRINT = 4
NOT_SURE_YET = "The nearest subject is not near enough for a visit that is judged more than once."


@dataclass(frozen=True)
class _Look:
    """One set of a visit, judged at the whole false match rate."""

    probe: Probe
    ranking: Ranking
    liveness: Liveness
    may_be_named: bool


def record(gallery: OpenGallery, inputs: Inputs, options: VisitOptions) -> tuple[PostedVisit, bool]:
    """The visit, and whether it is new."""
    service = gallery.service
    with gallery.read() as state:
        earlier = _earlier(state, options)
        if earlier and not earlier.ongoing:
            return PostedVisit(**dict(describe(state.connection, [earlier])[0]), inputs=[]), False
    if inputs.uploads and gallery.settings.crop == "detect":
        service.spaces.liveness.load()  # A camera learns of a missing model before anyone comes.

    inputs = with_located_faces(with_chosen_faces(inputs, options.face), options.located)
    one_appearance = replace(inputs, sources=[0] * len(inputs.uploads or inputs.vectors))
    probe = gallery.intake(options).probe(one_appearance)
    liveness = measure_liveness(service, faces_shown(probe))
    search = IdentifyOptions(false_match_rate=options.false_match_rate, top_k=CANDIDATES)
    ranking = rank(gallery, probe.subspace, search)
    may_be_named = _may_be_named(gallery.stored, options, probe, liveness)
    look = _Look(probe, ranking, liveness, may_be_named)
    visitor = None
    if ranking.decision == "unknown" and may_be_named and not options.ongoing:
        visitor = find_visitor(gallery, probe.subspace, ranking.false_match_rate)
    best = samples.to_store(probe.samples)

    with stage("store"), gallery.write(subjects=False) as change:
        connection, stored = change.connection, change.gallery
        visit = earlier = _earlier(change, options)
        if visit is None or visit.ongoing:
            visit = _decided(
                connection, stored, visit or _new(gallery.caller, options), look, options
            )
            if visitor and not visit.named_by_user:
                visit = replace(visit, visitor=visitor)
            visit = replace(_timed(visit, options), has_face=best[0].jpeg is not None)
            visit = writing.save(connection, stored, visit, probe.subspace, best)
        described = describe(connection, [visit])[0]
    return PostedVisit(**dict(described), inputs=probe.reports), earlier is None


def _may_be_named(
    gallery: Gallery, options: VisitOptions, probe: Probe, liveness: Liveness
) -> bool:
    if liveness.verdict != "unsure" or options.liveness or gallery.settings.liveness:
        return liveness.verdict == "live"
    frames = sum(len(item.samples) for item in probe.inputs)
    return not options.ongoing or liveness.score is None or frames >= FRAMES_TO_SHOW_A_PRINT


def _earlier(state: Transaction, options: VisitOptions) -> StoredVisit | None:
    visit = reading.find(state.connection, state.gallery, options.id) if options.id else None
    if visit and (visit.key_id, visit.camera) != (state.caller.key_id, options.camera):
        raise Conflict(
            "Another camera or key has recorded a visit with this id. Use another id.",
            cause="visit_id_taken",
        )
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
    return replace(visit, started_at=start, ended_at=max(start, end), seen_at=min(end, now()))


def _decided(
    connection: sa.Connection,
    gallery: Gallery,
    visit: StoredVisit,
    look: _Look,
    options: VisitOptions,
) -> StoredVisit:
    """The visit as it is after this look."""
    ranking = look.ranking
    names = {each.subject for each in ranking.candidates} | {ranking.subject or ""}
    ids = subjects.ids_by_name(connection, gallery, names)
    if options.ongoing:
        is_repeat = visit.looks and np.array_equal(
            reading.subspace(connection, visit).basis, look.probe.subspace.basis
        )
        count = visit.looks if is_repeat else visit.looks + 1
        share = looks.ongoing_share(count)
    else:
        count, share = visit.looks, looks.final_share(visit.looks)
    judged = replace(
        visit,
        ongoing=options.ongoing,
        looks=count,
        verdict=look.liveness.verdict,
        liveness=look.liveness.score,
        fingerprint=gallery.fingerprint,
        candidates=[
            (ids[each.subject], each.angle, each.false_match_chance)
            for each in ranking.candidates
            if each.subject in ids
        ],
    )
    if visit.named_by_user:
        return judged

    subject_id = ids.get(ranking.subject or "")
    # A visit that has once matched a subject is erased with them, whatever later sets show.
    judged = replace(judged, subject_id=subject_id or visit.subject_id, decision="unknown")
    if not look.may_be_named:
        return replace(judged, reason=why_not_live(look.liveness))
    if ranking.decision != "match":
        return replace(judged, decision=ranking.decision, reason=ranking.reason)
    if subject_id is None:
        return replace(judged, reason="The nearest subject was erased or renamed just now.")
    # Confirming a name is no further chance of a false match, so it needs no share of the rate.
    chance = ranking.false_match_chance or 0
    if subject_id == visit.named_id or chance <= share * (ranking.false_match_rate or 0):
        return replace(judged, decision="match", reason=None)
    return replace(judged, reason=NOT_SURE_YET)
