"""Train a mapper: check all that can be checked at once, then fit in the background."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from facespan.decisions.rigs import check_people, choose_faces
from facespan.detection.faces import is_dominant
from facespan.detection.geometry import Points
from facespan.errors import BadLabels, Invalid, NothingUsable, Overloaded, TooLarge, Unreadable
from facespan.invariance import cues, file, training
from facespan.invariance.fitting import Faces, Recipe
from facespan.invariance.nuisances import quantise
from facespan.media.decoder import Decoder
from facespan.media.picture import Picture
from facespan.models.cards import ModelCard
from facespan.schemas.base import Crop
from facespan.schemas.mappers import MapperFacts, MapperInfo, SkippedFile, TrainOptions
from facespan.service.context import Service
from facespan.service.jobs import Lease
from facespan.service.open_gallery import OpenGallery
from facespan.service.training import labels, rigs
from facespan.service.training.files import Spool, TrainingFile
from facespan.service.training.labels import Labelled
from facespan.service.training.labels_csv import read_table
from facespan.service.training.mappers import facts_of, metrics, require_unused
from facespan.spaces.embedding import EmbeddingEncoder
from facespan.spaces.invariant import CROPPER
from facespan.spaces.space import Encoder, Vector
from facespan.store import audit, mappers
from facespan.store.audit import Actor
from facespan.subspace.basis import SampleSet

MAX_JOBS = 4  # Running or waiting. Each keeps its upload on disk.
LABELS_FILE = "labels.csv"  # A file of this name is used if `labels` is not given.
# Of the time, roughly, for the progress figure: on pixels by the crop, and with a face model.
READING_SHARE, EMBEDDING_SHARE = {"aligned": 0.2, "detect": 0.6}, 0.8

Work = Callable[[Lease], tuple[bytes, Sequence[SkippedFile]]]
"""Gives the mapper's file, and the files that were left out."""


@dataclass(frozen=True)
class _Face:
    """The face of one file as the mapper takes it, or the reason why it has none."""

    vector: Vector | None = None
    quality: float = 1
    landmarks: Points | None = None
    problem: str | None = None


def start(
    service: Service, actor: Actor, options: TrainOptions, spool: Spool, csv: bytes | None
) -> MapperInfo:
    """Once this returns, the job owns the spool. If it raises, there is no mapper."""
    facts = _facts(options)
    embedder = service.spaces.models.embedder(options.model) if options.model else None
    encoder = EmbeddingEncoder(embedder) if embedder else CROPPER
    read = partial(_read_face, service, encoder, options.crop)
    labelled = _label(service, options, spool.files(), csv)
    read(labelled.files[0])  # Missing models fail this request.
    share = EMBEDDING_SHARE if embedder else READING_SHARE[facts.crop]

    def work(lease: Lease) -> tuple[bytes, Sequence[SkippedFile]]:
        def read_at(index: int) -> _Face:
            lease.advance(share * index / len(labelled.files))
            return read(labelled.files[index])

        def progress(done: float) -> None:
            lease.advance(share + (1 - share) * done)

        with closing(spool):
            results = service.workers.map(read_at, range(len(labelled.files)))
        faces, left = _usable(labelled, results, is_on_pixels=embedder is None)
        if embedder:
            return _fit_on_vectors(embedder.card, facts, faces, left, progress), left.skipped
        return _fit_on_pixels(facts, faces, left, progress), left.skipped

    return _submit(service, actor, options.name, facts, work)


def start_from_gallery(gallery: OpenGallery, options: TrainOptions) -> MapperInfo:
    service, settings = gallery.service, gallery.settings
    if settings.space != "embedding" or settings.archive:
        raise Invalid("Only a gallery of subjects in the space embedding can train a mapper.")
    if options.discrete or options.model not in (None, settings.model):
        raise Invalid("A gallery has its own model and labels. Leave out `model` and `discrete`.")
    facts = _facts(options.model_copy(update={"model": settings.model, "crop": settings.crop}))
    card = service.spaces.models.embedder(gallery.space.settings.model).card
    rigs.faces_of(gallery)  # Too few people fail this request.

    def work(lease: Lease) -> tuple[bytes, Sequence[SkippedFile]]:
        # They are read again, since someone may have been erased while the job waited.
        return rigs.fit(
            card, facts, lease.retrying(lambda: rigs.faces_of(gallery)), lease.advance
        ), ()

    return _submit(service, gallery.caller, options.name, facts, work, gallery.name)


def _facts(options: TrainOptions) -> MapperFacts:
    if options.model and (options.transform, options.invariance) != ("linear", "joint"):
        raise Invalid("`transform` and `invariance` are choices of a mapper on pixels.")
    return MapperFacts.model_validate(options.model_dump())


def _submit(
    service: Service,
    actor: Actor,
    name: str,
    facts: MapperFacts,
    work: Work,
    gallery: str | None = None,
) -> MapperInfo:
    with service.database.write_alone() as connection:
        require_unused(connection, name)
        if sum(info.status == "training" for info in mappers.list_all(connection)) >= MAX_JOBS:
            raise Overloaded(f"{MAX_JOBS} mappers are in training. Try again when one is done.")
        job = mappers.begin(connection, name, facts)
        info = mappers.get(connection, name).info
        audit.record(connection, actor, "train_mapper", gallery)

    def run(lease: Lease) -> None:
        data, skipped = work(lease)
        final = facts_of(data)

        def store() -> None:
            with service.database.write() as connection:
                mappers.finish(connection, job, data, final, skipped)

        lease.retrying(store)

    service.jobs.submit(job, run)
    return info


def _label(
    service: Service, options: TrainOptions, files: list[TrainingFile], csv: bytes | None
) -> Labelled:
    tables = [each for each in files if each.path[-1].casefold() == LABELS_FILE]
    if len(tables) == 1 and len(files) > 1:
        files.remove(tables[0])
        csv = tables[0].read() if csv is None else csv
    if csv is None:
        labelled = labels.by_folder(files)
    else:
        table = read_table(csv, options.discrete, service.settings.max_training_files)
        labelled = labels.by_table(files, table)
    if options.model:
        chosen = set(choose_faces(labelled.subjects).tolist())
        alone = np.bincount(labelled.subjects)[labelled.subjects] == 1
        reasons = np.where(alone, "Its subject lacks two images.", "Enough images were used.")
        return labelled.without([None if i in chosen else str(r) for i, r in enumerate(reasons)])
    if not labelled.nuisances and options.crop == "aligned":
        raise BadLabels(
            "With crop=aligned, `labels` needs a column for a nuisance beside `file` and "
            "`subject`. Only crop=detect can estimate yaw and light by itself."
        )
    labelled = labels.with_variety(labelled)
    quantise(labelled.nuisances, joint=options.invariance == "joint")  # Are there too many bins?
    return labelled


def _fit_on_pixels(
    facts: MapperFacts, faces: list[_Face], labelled: Labelled, progress: Callable[[float], None]
) -> bytes:
    images = np.array([each.vector for each in faces])
    nuisances = labelled.nuisances or cues.estimate_labels(
        images, np.array([each.landmarks for each in faces])
    )
    given = Faces(images, labelled.subjects, nuisances)
    trained = training.train(
        given, Recipe(facts.transform, joint=facts.invariance == "joint"), progress
    )
    measured = metrics(trained.measurement, given.people, len(images))
    about = facts.model_copy(update={"metrics": measured})
    return file.dump(trained.mapper, about.model_dump(exclude_defaults=True))


def _fit_on_vectors(
    card: ModelCard,
    facts: MapperFacts,
    faces: list[_Face],
    labelled: Labelled,
    progress: Callable[[float], None],
) -> bytes:
    own = SampleSet.of(np.array([each.vector for each in faces]), [each.quality for each in faces])
    given = rigs.RigFaces(replace(own, sources=labelled.subjects), labelled.nuisances)
    return rigs.fit(card, facts, given, progress)


def _read_face(service: Service, encoder: Encoder, crop: Crop, upload: TrainingFile) -> _Face:
    try:
        with Decoder(service.settings, service.memory).picture(upload.read()) as picture:
            return _encode_face(service, encoder, crop, picture)
    except (Unreadable, TooLarge) as error:
        return _Face(problem=error.detail)


def _encode_face(service: Service, encoder: Encoder, crop: Crop, picture: Picture) -> _Face:
    landmarks = None
    if crop == "aligned":
        (encoding,) = encoder.encode([picture])
    elif not (faces := service.spaces.finder.find(picture)):
        return _Face(problem="No face was found.")
    elif not is_dominant(faces):
        return _Face(problem="It shows several faces, and none stands out.")
    else:
        (encoding,), landmarks = encoder.encode(faces[:1]), faces[0].landmarks
    if encoding is None:
        return _Face(problem="The face is blank.")
    return _Face(encoding.vector, encoding.quality, landmarks)


def _usable(
    labelled: Labelled, results: list[_Face], *, is_on_pixels: bool
) -> tuple[list[_Face], Labelled]:
    """The faces to train on, and the labels that are left for them."""
    by_file = dict(zip(labelled.files, results, strict=True))
    problems = [each.problem for each in results]
    labelled = labelled.without(problems)
    try:
        if is_on_pixels:
            labelled = labels.with_variety(labelled)
        else:
            check_people(labelled.subjects)
    except (BadLabels, Invalid) as error:
        causes = Counter(filter(None, problems))
        common = " ".join(f"{cause} ({count})" for cause, count in causes.most_common(3))
        raise NothingUsable(
            f"{causes.total()} of {len(results)} files could not be used: {common} {error.detail}"
        ) from None
    return [by_file[each] for each in labelled.files], labelled
