"""Train a mapper: check all that can be checked at once, then fit in the background."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from facespan.detection.faces import is_dominant
from facespan.detection.geometry import Points
from facespan.errors import BadLabels, NothingUsable, Overloaded, TooLarge, Unreadable
from facespan.invariance import cues, file, training
from facespan.invariance.fitting import Faces, Recipe
from facespan.invariance.nuisances import quantise
from facespan.media.decoder import Decoder
from facespan.media.picture import Picture
from facespan.schemas.base import Crop
from facespan.schemas.mappers import BeforeAfter, MapperFacts, MapperInfo, Metrics, TrainOptions
from facespan.service.context import Service
from facespan.service.jobs import Lease
from facespan.service.training import labels
from facespan.service.training.files import Spool, TrainingFile
from facespan.service.training.labels import Labelled
from facespan.service.training.labels_csv import read_table
from facespan.service.training.mappers import require_unused
from facespan.spaces.invariant import CROPPER, unpack
from facespan.spaces.space import Vector
from facespan.store import audit, mappers
from facespan.store.audit import Actor

MAX_JOBS = 4  # Running or waiting. Each keeps its upload on disk.
LABELS_FILE = "labels.csv"  # A file of this name is used if `labels` is not given.
READING_SHARE = {"aligned": 0.2, "detect": 0.6}  # Of the time, roughly, for the progress figure.


@dataclass(frozen=True)
class _Cropped:
    """The face of one file, or the reason why it has none."""

    square: Vector | None = None
    landmarks: Points | None = None
    problem: str | None = None


def start(
    service: Service, actor: Actor, options: TrainOptions, spool: Spool, csv: bytes | None
) -> MapperInfo:
    """Once this returns, the job owns the spool. If it raises, there is no mapper."""
    labelled = _label(service, options, spool.files(), csv)
    _read_face(service, options.crop, labelled.files[0])  # Missing models fail this request.
    facts = MapperFacts.model_validate(options.model_dump())
    with service.database.write_alone() as connection:
        require_unused(connection, options.name)
        if sum(info.status == "training" for info in mappers.list_all(connection)) >= MAX_JOBS:
            raise Overloaded(f"{MAX_JOBS} mappers are in training. Try again when one is done.")
        job = mappers.begin(connection, options.name, facts)
        info = mappers.get(connection, options.name).info
        audit.record(connection, actor, "train_mapper")
    service.jobs.submit(job, partial(_train, service, facts, labelled, spool))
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
    if not labelled.nuisances and options.crop == "aligned":
        raise BadLabels(
            "With crop=aligned, `labels` needs a column for a nuisance beside `file` and "
            "`subject`. Only crop=detect can estimate yaw and light by itself."
        )
    labelled = labels.with_variety(labelled)
    quantise(labelled.nuisances, joint=options.invariance == "joint")  # Are there too many bins?
    return labelled


def _train(
    service: Service, facts: MapperFacts, labelled: Labelled, spool: Spool, lease: Lease
) -> None:
    share = READING_SHARE[facts.crop]

    def read(index: int) -> _Cropped:
        lease.advance(share * index / len(labelled.files))
        return _read_face(service, facts.crop, labelled.files[index])

    with closing(spool):
        faces, labelled = _faces(labelled, service.workers.map(read, range(len(labelled.files))))
    recipe = Recipe(facts.transform, joint=facts.invariance == "joint")
    trained = training.train(faces, recipe, lambda done: lease.advance(share + (1 - share) * done))
    about = facts.model_copy(update={"metrics": metrics(trained.measurement, faces)})
    data = file.dump(trained.mapper, about.model_dump(exclude_defaults=True))
    _, facts = unpack(data)

    def store() -> None:
        with service.database.write() as connection:
            mappers.finish(connection, lease.job, data, facts, labelled.skipped)

    lease.retrying(store)


def metrics(measured: training.Measurement | None, faces: Faces) -> Metrics | None:
    if measured is None:
        return None
    before, after = measured.before, measured.after
    return Metrics(
        discriminability=BeforeAfter(before=before.discriminability, after=after.discriminability),
        rank1=BeforeAfter(before=before.rank1, after=after.rank1),
        held_out_subjects=measured.people,
        subjects=faces.people,
        images=len(faces.images),
    )


def _read_face(service: Service, crop: Crop, upload: TrainingFile) -> _Cropped:
    try:
        with Decoder(service.settings, service.memory).picture(upload.read()) as picture:
            return _crop_face(service, crop, picture)
    except (Unreadable, TooLarge) as error:
        return _Cropped(problem=error.detail)


def _crop_face(service: Service, crop: Crop, picture: Picture) -> _Cropped:
    if crop == "aligned":
        cropped = _Cropped(CROPPER.from_picture(picture))
    elif not (faces := service.spaces.finder.find(picture)):
        return _Cropped(problem="No face was found.")
    elif not is_dominant(faces):
        return _Cropped(problem="It shows several faces, and none stands out.")
    else:
        cropped = _Cropped(CROPPER.from_face(faces[0]), faces[0].landmarks)
    return _Cropped(problem="The face is blank.") if cropped.square is None else cropped


def _faces(labelled: Labelled, results: list[_Cropped]) -> tuple[Faces, Labelled]:
    """The faces to train on, and the labels that are left for them."""
    cropped = dict(zip(labelled.files, results, strict=True))
    problems = [each.problem for each in results]
    try:
        labelled = labels.with_variety(labelled.without(problems))
    except BadLabels as error:
        causes = Counter(filter(None, problems))
        common = " ".join(f"{cause} ({count})" for cause, count in causes.most_common(3))
        raise NothingUsable(
            f"{causes.total()} of {len(results)} files could not be used: {common} {error.detail}"
        ) from None
    images = np.array([cropped[each].square for each in labelled.files])
    nuisances = labelled.nuisances or cues.estimate_labels(
        images, np.array([cropped[each].landmarks for each in labelled.files])
    )
    return Faces(images, labelled.subjects, nuisances), labelled
