"""Withhold the name of a set that is not judged live."""

from collections.abc import Sequence
from typing import TypeVar

from facespan.detection.geometry import Transform
from facespan.liveness.verdict import Judgement, judge
from facespan.schemas.base import Model
from facespan.schemas.liveness import Liveness
from facespan.service.context import Service
from facespan.service.intake.inputs import Sample
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery

Answer = TypeVar("Answer", bound=Model)


def measure_liveness(
    service: Service, samples: Sequence[Sample], origins: Sequence[Transform] = ()
) -> Judgement:
    """`origins` has one map into the camera's frame for each input, or none."""
    faces = {each.face: each.index for each in _without_copies(samples) if each.face}
    with stage("liveness"):
        contexts = [face.context for face in faces]
        log_odds = service.workers.map(service.spaces.liveness.log_odds, contexts)
        placed = {face: origins[index] for face, index in faces.items()} if origins else {}
        judgement = judge(list(faces), log_odds, placed)
    if judgement.liveness.verdict != "spoof" and any(each.is_chip for each in samples):
        return judge([], [])  # A chip cannot be judged, and a live frame must not cover for it.
    return judgement


def _without_copies(samples: Sequence[Sample]) -> list[Sample]:
    """A photo that was sent twice counts once, whereas a camera's equal frames are evidence."""
    first_source: dict[bytes, int] = {}
    return [
        each
        for each in samples
        if each.face
        and not each.is_chip
        and first_source.setdefault(each.face.chip.tobytes(), each.source) == each.source
    ]


def check_liveness(gallery: OpenGallery, asked: bool, samples: Sequence[Sample]) -> Liveness | None:
    """None unless the request or the gallery asks for the check."""
    is_wanted = asked or gallery.settings.liveness
    return measure_liveness(gallery.service, samples).liveness if is_wanted else None


def apply_liveness(answer: Answer, liveness: Liveness | None) -> Answer:
    """A ranking or a verification with the verdict, and with no match unless that is `live`."""
    if liveness is None:
        return answer
    changes: dict[str, object] = {"liveness": liveness}
    if liveness.verdict != "live":
        changes |= {"decision": "unknown", "cause": "not_live", "reason": why_not_live(liveness)}
        changes |= {"subject": None, "tied": [], "resembles": getattr(answer, "subject", None)}
    fields = type(answer).model_fields
    return answer.model_copy(update={name: changes[name] for name in changes if name in fields})


def why_not_live(liveness: Liveness) -> str:
    if liveness.verdict == "spoof":
        return "The set seems to show a printed photo, not a live face."
    if liveness.score is None:
        return "Liveness cannot be judged from vectors or aligned crops. Send whole frames."
    return (
        "It is not clear that the face is live. The check needs colour frames in which the face "
        "takes at most two fifths of the height and of the width."
    )
