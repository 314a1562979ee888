"""Withhold the name of a set that is not judged live."""

from collections.abc import Sequence
from typing import TypeVar

from facespan.models.liveness import judge
from facespan.schemas.base import Model
from facespan.schemas.liveness import Liveness
from facespan.service.context import Service
from facespan.service.intake.inputs import Sample
from facespan.service.intake.path import Probe
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery

Answer = TypeVar("Answer", bound=Model)


def faces_shown(probe: Probe) -> list[Sample]:
    """The probe's faces, and those left out as another person's: one of them may be a print."""
    left_out = [item for item in probe.inputs if item.status == "other_person"]
    return probe.samples + [sample for item in left_out for sample in item.samples]


def measure_liveness(service: Service, samples: Sequence[Sample]) -> Liveness:
    contexts = [sample.face.context for sample in samples if sample.face]
    with stage("liveness"):
        return judge(service.workers.map(service.spaces.liveness.log_odds, contexts))


def check_liveness(gallery: OpenGallery, asked: bool, samples: Sequence[Sample]) -> Liveness | None:
    """None unless the request or the gallery asks for the check."""
    is_wanted = asked or gallery.settings.liveness
    return measure_liveness(gallery.service, samples) if is_wanted else None


def apply_liveness(answer: Answer, liveness: Liveness | None) -> Answer:
    """A ranking or a verification with the verdict, and with no match unless that is `live`."""
    if liveness is None:
        return answer
    changes: dict[str, object] = {"liveness": liveness}
    if liveness.verdict != "live":
        changes |= {"decision": "unknown", "cause": "not_live", "reason": why_not_live(liveness)}
        changes |= {"subject": None, "tied": []}
    fields = type(answer).model_fields
    return answer.model_copy(update={name: changes[name] for name in changes if name in fields})


def why_not_live(liveness: Liveness) -> str:
    if liveness.verdict == "spoof":
        return "The set seems to show a printed photo, not a live face."
    if liveness.score is None:
        return "Liveness cannot be judged from vectors or aligned crops. Send whole frames."
    return "It is not clear that the face is live."
