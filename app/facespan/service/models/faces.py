"""List the embedding models, and put faces through one without storing anything."""

from dataclasses import replace

from facespan.errors import Invalid
from facespan.models.cards import DEFAULT_MODEL, ModelCard
from facespan.schemas.galleries import SpaceSettings
from facespan.schemas.models import Faces, FacesOptions, FoundFace, ModelInfo, ModelList
from facespan.service.context import Service
from facespan.service.intake.inputs import Inputs, Sample
from facespan.service.intake.path import Intake
from facespan.subspace.basis import unit

# One value of a vector while the answer is made: a Python float, its list entry and its JSON.
BYTES_PER_VALUE = 64


def list_models(service: Service) -> ModelList:
    return ModelList(models=[_describe(card) for card in service.spaces.models.cards()])


def find_faces(service: Service, inputs: Inputs, options: FacesOptions) -> Faces:
    """An input without a usable face is reported, and does not fail the call."""
    if inputs.vectors:
        raise Invalid("Faces are found in images and clips, not in vectors.", cause="images_only")
    space = service.spaces.open(SpaceSettings(model=options.model, crop=options.crop))
    intake = Intake(service, space)
    if options.as_set:
        probe = intake.probe(inputs)
        samples, reports = probe.samples, probe.reports
    else:
        found = [
            replace(item, samples=[sample for sample in item.samples if sample.vector is not None])
            for item in intake.extract(inputs, everyone=options.everyone)
        ]
        samples = [sample for item in found for sample in item.samples]
        reports = [item.report() for item in found]
    service.memory.hold(len(samples) * space.dimension * BYTES_PER_VALUE)
    return Faces(
        model=space.settings.model or DEFAULT_MODEL,
        faces=[_found(sample, options.crops) for sample in samples],
        inputs=reports,
    )


def _describe(card: ModelCard) -> ModelInfo:
    return ModelInfo(
        **card.model_dump(include={"name", "dimension", "licence", "fingerprint", "scores"}),
        same_image_angle=card.same_image_angle,
        default=card.name == DEFAULT_MODEL,
        file=card.file.name,
        sha256=card.file.sha256,
    )


def _found(sample: Sample, crop: bool) -> FoundFace:
    assert sample.vector is not None
    span = sample.face.track if sample.face else None
    return FoundFace(
        **dict(sample.sighting(crop=crop)),
        landmarks=sample.face.landmarks.round(1).tolist() if sample.face else None,
        quality=sample.quality,
        vector=unit(sample.vector).tolist(),
        track=sample.track,
        start=span.start if span else None,
        end=span.end if span else None,
    )
