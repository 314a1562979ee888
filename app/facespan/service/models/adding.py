"""Add an embedding model: try it on a folder of people, fit its card, and store both."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from facespan.decisions.degradations import Chips
from facespan.decisions.fitting import check_people, fit_statistics, is_profile
from facespan.detection.faces import Face, FaceFinder, is_dominant
from facespan.errors import Conflict, Invalid, TooLarge, Unreadable
from facespan.media.decoder import Decoder
from facespan.media.picture import Pixels
from facespan.models.cards import InputFormat, LengthQuality, ModelCard
from facespan.models.catalog import ModelCatalog
from facespan.models.embedder import length_quality, unit_rows
from facespan.models.files import ModelFiles, PinnedFile
from facespan.models.inspection import Labels, UnknownNetwork, fit_length_quality, pair_cosines
from facespan.models.restoring import Embed, embed_restored
from facespan.models.runtime import Array
from facespan.schemas.base import MAX_DIMENSION
from facespan.settings import Settings

# The name becomes part of file names, on any system.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
# More faces than these add time and memory, and little precision.
MAX_PEOPLE, MAX_PHOTOS_EACH, MAX_FACES = 1500, 10, 3000
FORMAT_PEOPLE, FORMAT_PHOTOS_EACH = 40, 3
# Guessing has an equal error rate of 50%, and the weakest face networks in use a few percent.
MAX_EQUAL_ERROR_RATE = 0.2
REPORTED_FALSE_MATCH_RATES = (0.01, 0.001)
# Two vectors are of one image if their angle is under this share of a typical genuine pair's.
SAME_IMAGE_SHARE = 0.12
# Every third face is shrunk to this side, so that quality is compared on poor faces too.
POOR_SIDE = 16


@dataclass(frozen=True)
class ErrorRates:
    """Of one photo against one, over all pairs in the folder."""

    equal_error_rate: float
    missed: dict[float, float]
    """The share of genuine pairs that is missed, by false match rate."""


@dataclass(frozen=True)
class AddedModel:
    card: ModelCard
    people: int
    faces: int
    error_rates: dict[str, ErrorRates]
    """Of the new model and of the default one, by name."""


def add_model(
    settings: Settings,
    name: str,
    model_file: bytes,
    photos: Mapping[str, Sequence[Path]],
    licence: str,
    on_step: Callable[[str], object],
) -> AddedModel:
    """Nothing is written unless the model is accepted."""
    files = ModelFiles(settings.models)
    catalog = ModelCatalog(files, settings.models_folder)
    file = PinnedFile(f"{name}.onnx", hashlib.sha256(model_file).hexdigest())
    _check_name(catalog, name, file)
    network = UnknownNetwork(model_file)
    if network.dimension > MAX_DIMENSION:
        raise Invalid(f"A model may give {MAX_DIMENSION} values, not {network.dimension}.")
    check_people([len(own) for own in photos.values()])

    on_step("Finding the faces")
    faces = _read_people(settings, FaceFinder(files), list(photos.values()))
    check_people([len(own) for own in faces])
    people = [np.array([face.chip for face in own]) for own in faces]
    profiles = is_profile(np.array([face.landmarks for own in faces for face in own]))
    chips, labels = _labelled(people)

    on_step("Trying channel orders and scalings")
    with_pairs = [own[:FORMAT_PHOTOS_EACH] for own in people if len(own) > 1]
    form = network.best_format(*_labelled(with_pairs[:FORMAT_PEOPLE]))

    def by_default(batch: Sequence[Pixels]) -> tuple[Array, Array]:
        with ThreadPoolExecutor(settings.workers) as pool:
            each = pool.map(catalog.default.embed_as_they_are, ([chip] for chip in batch))
            vectors, qualities = map(np.concatenate, zip(*each, strict=True))
        return vectors, qualities

    on_step("Measuring error rates")
    genuine, impostor = pair_cosines(network.outputs(chips, form), labels)
    rates = _error_rates(genuine, impostor)
    default = catalog.default.card.name
    default_rates = _error_rates(*pair_cosines(by_default(chips)[0], labels))
    _check_accuracy(rates, default, default_rates)

    on_step("Fitting the mapper and the card")
    quality = _quality_rule(network, form, by_default, chips[: FORMAT_PEOPLE * FORMAT_PHOTOS_EACH])

    def embed(batch: Sequence[Pixels]) -> tuple[Array, Array]:
        outputs = network.outputs(batch, form)
        if quality:
            return unit_rows(outputs), length_quality(outputs, quality)
        return unit_rows(outputs), by_default(batch)[1]

    card = ModelCard(
        name=name,
        file=file,
        licence=licence,
        fingerprint=f"onnx.{file.sha256[:12]}-{form.channels}-{form.mean:g}-{form.scale:g}",
        input=form,
        dimension=network.dimension,
        quality=quality,
        same_image_angle=SAME_IMAGE_SHARE * float(np.arccos(np.median(genuine).clip(max=1 - 1e-6))),
        scores=fit_statistics(people, lambda each: embed_restored(embed, list(each)), profiles),
    )
    catalog.store(card, model_file)
    return AddedModel(card, len(people), len(chips), {name: rates, default: default_rates})


def _check_name(catalog: ModelCatalog, name: str, file: PinnedFile) -> None:
    if not NAME.fullmatch(name):
        raise Invalid(
            "A model's name has up to 64 letters, digits, dots, hyphens and underscores, and "
            f"starts with a letter or a digit, unlike {name!r}."
        )
    if name.casefold() in (taken.casefold() for taken in catalog.names()):
        raise Conflict(
            f"There is a model '{name}' already, and galleries may use it. Choose another name."
        )
    path = catalog.folder / file
    if path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() != file.sha256:
        raise Conflict(f"The model would replace another file, {path}. Choose another name.")


def _check_accuracy(rates: ErrorRates, default: str, default_rates: ErrorRates) -> None:
    if rates.equal_error_rate <= MAX_EQUAL_ERROR_RATE:
        return
    likely_cause = (
        "Check that each subfolder holds one person, since both models fail."
        if default_rates.equal_error_rate > MAX_EQUAL_ERROR_RATE
        else "Check that it is a face embedder that takes the ArcFace crop."
    )
    raise Invalid(
        f"The model cannot tell these people apart: its equal error rate is "
        f"{rates.equal_error_rate:.1%}, where that of {default} is "
        f"{default_rates.equal_error_rate:.1%} and the limit is {MAX_EQUAL_ERROR_RATE:.0%}. "
        f"{likely_cause}",
        cause="unusable_model",
    )


def _read_people(
    settings: Settings, finder: FaceFinder, photos: Sequence[Sequence[Path]]
) -> list[list[Face]]:
    """Each person's distinct faces. A photo counts only if one face clearly stands out in it."""

    def face_of(path: Path) -> Face | None:
        try:
            with Decoder(settings).picture(path.read_bytes()) as picture:
                faces = finder.find(picture)
        except (Unreadable, TooLarge, OSError):
            return None
        return faces[0] if faces and is_dominant(faces) else None

    def faces_of(paths: Sequence[Path]) -> list[Face]:
        found = filter(None, map(face_of, paths))
        return list({face.chip.tobytes(): face for face in islice(found, each)}.values())

    chosen = sorted(photos, key=lambda own: len(own) < 2)[:MAX_PEOPLE]
    each = min(MAX_PHOTOS_EACH, MAX_FACES // sum(len(own) > 1 for own in chosen))
    with ThreadPoolExecutor(settings.workers) as pool:
        return [own for own in pool.map(faces_of, chosen) if own]


def _labelled(people: Sequence[Chips]) -> tuple[list[Pixels], Labels]:
    labels = np.repeat(np.arange(len(people)), [len(own) for own in people])
    return [chip for own in people for chip in own], labels


def _error_rates(genuine: Array, impostor: Array) -> ErrorRates:
    def missed(false_match_rates: Sequence[float] | Array) -> Array:
        thresholds = np.quantile(impostor, 1 - np.asarray(false_match_rates))
        return np.asarray(np.sort(genuine).searchsorted(thresholds, "right") / len(genuine))

    rates = np.linspace(0, 1, 2001, dtype=np.float32)
    reported = missed(REPORTED_FALSE_MATCH_RATES).tolist()
    return ErrorRates(
        float(np.maximum(rates, missed(rates)).min()),
        dict(zip(REPORTED_FALSE_MATCH_RATES, reported, strict=True)),
    )


def _quality_rule(
    network: UnknownNetwork, form: InputFormat, by_default: Embed, chips: Sequence[Pixels]
) -> LengthQuality | None:
    """Quality has one scale for all models, which is that of the default one."""
    mixed = [*chips, *map(_poor_copy, chips[::3])]
    return fit_length_quality(network.outputs(mixed, form), by_default(mixed)[1])


def _poor_copy(chip: Pixels) -> Pixels:
    small = cv2.resize(chip, (POOR_SIDE, POOR_SIDE), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(small, chip.shape[:2]))
