"""Put faces through a mapper: their invariant vectors, and pictures of what those stand for."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from facespan.detection import crops
from facespan.detection.faces import is_dominant
from facespan.errors import Invalid
from facespan.invariance.labelled import LabelledMapper
from facespan.invariance.mapper import Known, Mapper
from facespan.invariance.nuisances import Nuisance
from facespan.schemas.base import Crop
from facespan.schemas.galleries import SpaceSettings
from facespan.schemas.mappers import RENDER_TILE, Feature, FeatureOptions, Features, RenderOptions
from facespan.service.context import Service
from facespan.service.intake.extraction import Extractor
from facespan.service.intake.inputs import InputFaces, Inputs, in_use, nothing_usable
from facespan.service.metrics import stage
from facespan.service.models.faces import BYTES_PER_VALUE
from facespan.service.training.labels_csv import number
from facespan.spaces.invariant import CROPPER, InvariantEncoder
from facespan.spaces.space import Space
from facespan.subspace.basis import BasisRule
from facespan.tabular.reader import label


def features(service: Service, inputs: Inputs, options: FeatureOptions) -> Features:
    mapper, space = _choose(service, options)
    known = _parse_known(mapper.nuisances, options.known)
    processed = _read(service, inputs, space, options.everyone)
    faces = in_use(processed)
    service.memory.hold(len(faces) * mapper.dimension * BYTES_PER_VALUE)
    with stage("encode"):
        vectors, labels = mapper.map(np.array([sample.vector for sample in faces]), known)
    found = [
        Feature(
            index=sample.index,
            vector=vectors[row].tolist(),
            nuisance={name: column[row].item() for name, column in labels.items()},
            box=sample.face.box if sample.face else None,
            time=sample.time,
        )
        for row, sample in enumerate(faces)
    ]
    return Features(
        mapper=options.mapper,
        model=space.settings.model,
        features=found,
        inputs=[item.report() for item in processed],
    )


def render(service: Service, name: str, inputs: Inputs, options: RenderOptions) -> bytes:
    """A PNG of the set's first face: a row for each nuisance, a column for each of its values."""
    mapper = service.spaces.mappers.on_pixels(name).mapper
    known = _parse_known(mapper.nuisances, options.known)
    processed = _read(service, inputs, _squares(options.crop), everyone=False)
    square = in_use(processed)[0].vector
    rows = mapper.render(np.asarray(square), known)
    sheet = np.zeros((len(rows), max(map(len, rows)), RENDER_TILE, RENDER_TILE), np.float32)
    for tiles, faces in zip(sheet, rows, strict=True):
        for tile, face in zip(tiles, faces, strict=False):
            cv2.resize(face, tile.shape, tile, interpolation=cv2.INTER_CUBIC)
            cv2.normalize(tile, tile, 0, 1, cv2.NORM_MINMAX)
    return crops.png(np.block([list(tiles) for tiles in sheet]))


def _choose(service: Service, options: FeatureOptions) -> tuple[Mapper | LabelledMapper, Space]:
    """The mapper, and the space that gives its inputs."""
    mappers, name = service.spaces.mappers, options.mapper
    if name and not options.model and isinstance(found := mappers.find(name), InvariantEncoder):
        return found.mapper, _squares(options.crop)
    space = service.spaces.open(SpaceSettings(model=options.model, crop=options.crop, mapper=name))
    assert space.rule.mapper
    return mappers.on_vectors(name).file.labelled if name else LabelledMapper(
        space.rule.mapper
    ), space


def _squares(crop: Crop) -> Space:
    """A space whose samples hold the input of a mapper on pixels in place of a vector."""
    settings = SpaceSettings(space="invariant", crop=crop)
    return Space(settings, CROPPER.dimension, CROPPER.fingerprint, BasisRule(), CROPPER)


def _read(service: Service, inputs: Inputs, space: Space, everyone: bool) -> list[InputFaces]:
    if inputs.vectors and not space.card:
        raise Invalid("A mapper on pixels takes images, not vectors.", cause="images_only")
    extractor = Extractor(service, space, everyone=everyone)
    found = [item if everyone else _without_bystanders(item) for item in extractor.extract(inputs)]
    found = [item.without_blanks() for item in extractor.encode(found, in_use(found))]
    if not in_use(found):
        raise nothing_usable(found)
    return found


def _without_bystanders(item: InputFaces) -> InputFaces:
    if item.is_clip or not item.samples or not (first := item.samples[0].face):
        return item
    rivals = [
        each for each in item.samples[1:] if each.face and not is_dominant([first, each.face])
    ]
    return replace(item, samples=[item.samples[0], *rivals])


def _parse_known(offered: Sequence[Nuisance], pairs: Sequence[str]) -> Known:
    nuisances = {nuisance.name.casefold(): nuisance for nuisance in offered}
    known: dict[str, float | str] = {}
    for pair in pairs:
        name, _, text = (label(part) for part in pair.partition("="))
        nuisance = nuisances.get(name.casefold())
        if nuisance is None or nuisance.name in known:
            raise Invalid(
                f"`known` takes NAME=VALUE, once for any of {list(nuisances)}, not {pair!r:.80}. "
                "Other mappers have other nuisances: the mapper `builtin` has yaw and light."
            )
        value = text if nuisance.discrete else number(text)
        if value is None or (nuisance.discrete and value not in nuisance.values):
            wanted = f"one of {list(nuisance.values)}" if nuisance.discrete else "a number"
            raise Invalid(f"`known`: {nuisance.name} must be {wanted}, not {text!r:.80}.")
        known[nuisance.name] = value
    return known
