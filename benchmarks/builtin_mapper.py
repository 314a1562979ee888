"""Rebuild the built-in mapper, or judge its recipe on each data set left out whole.

python -m benchmarks.builtin_mapper build [--data FOLDER] [--models FOLDER]
python -m benchmarks.builtin_mapper judge
"""

import argparse
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from benchmarks import datasets, mapper_data
from facespan import synthetic
from facespan.invariance import file
from facespan.invariance.cues import estimate_light
from facespan.invariance.eigenfaces import SIDE
from facespan.invariance.fitting import Faces, Recipe, fit
from facespan.invariance.mapper import Mapper
from facespan.invariance.nuisances import Nuisance
from facespan.invariance.photometric import Floats
from facespan.invariance.training import measure
from facespan.service.train import metrics
from facespan.spaces.invariant import BUILT_IN_FILE

NUISANCES = (
    Nuisance("yaw", (-60.0, -40.0, -20.0, 0.0, 20.0, 40.0, 60.0)),
    Nuisance("light", (-50.0, 0.0, 50.0)),
)
# 21 bins of 288 components are what fits in 5 MB.
RECIPE = Recipe(components=288, smoothing=0.6, ridge=0.3, whitening=0.5, mirror=True)

# Each person is seen through several imaginary cameras, each with its own crop, and counts as a
# new person in each: the mapper has to work for any crop, not across crops.
IMAGES_PER_SET, IMAGES_PER_CAMERA = 12_000, 14
CAMERA_ZOOM, CAMERA_STRETCH, CAMERA_SHIFT = 0.1, 0.04, 1.2  # Standard deviations; shifts in pixels.
SHAKE_ZOOM, SHAKE_SHIFT = 0.015, 0.5  # The same, from one image to the next.
RELIT_SHARE, LAMPS = 0.5, 400
MAX_AZIMUTH, MAX_ELEVATION = 90, 45
INNER_FACE = np.s_[12:88, 12:72]  # Of a rendered face.


def shadings(random: np.random.Generator) -> Floats:
    """How lamps in random places brighten and darken rendered faces, against a frontal lamp."""

    def lit(person: int, light: tuple[float, float]) -> Floats:
        face = synthetic.render(person, light)[INNER_FACE].astype(np.float32) + 1
        return np.asarray(cv2.resize(face, (SIDE, SIDE), interpolation=cv2.INTER_AREA))

    lights = random.uniform(-1, 1, (LAMPS, 2)) * (MAX_AZIMUTH, MAX_ELEVATION)
    return np.array([lit(n, (a, e)) / lit(n, (0, 0)) for n, (a, e) in enumerate(lights)])


def cameras(faces: Faces, lamps: Floats, random: np.random.Generator) -> Iterator[Faces]:
    """One person at a time, with a new crop and some images mirrored or relit."""
    count = min(IMAGES_PER_CAMERA, len(faces.images) // faces.people)
    for camera in range(IMAGES_PER_SET // count):
        own = np.flatnonzero(faces.subjects == camera % faces.people)
        shots = faces.take(random.permutation(own)[:count])
        zoom = random.normal(0, CAMERA_ZOOM) + random.normal(0, CAMERA_STRETCH, 2)
        shift = random.normal(0, CAMERA_SHIFT, 2)
        sides = random.choice([-1, 1], len(shots.images))
        for image, side in zip(shots.images, sides, strict=True):
            if random.random() < RELIT_SHARE:
                image *= random.choice(lamps)
            scale = np.exp(zoom + random.normal(0, SHAKE_ZOOM)) * (side, 1)
            offset = (1 - scale) * (SIDE - 1) / 2 + shift + random.normal(0, SHAKE_SHIFT, 2)
            view = np.column_stack([np.diag(scale), offset])
            image[:] = cv2.warpAffine(
                image, view, image.shape, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
            ).clip(0, 1)
        labels = {"yaw": sides * shots.labels["yaw"], "light": estimate_light(shots.images)}
        yield Faces(shots.images, shots.subjects, labels)


def build(sets: Sequence[Faces]) -> Mapper:
    random = np.random.default_rng(0)
    lamps = shadings(random)
    people = [person for faces in sets for person in cameras(faces, lamps, random)]
    faces = Faces(
        np.concatenate([person.images for person in people]),
        np.concatenate([person.subjects + number for number, person in enumerate(people)]),
        {
            nuisance.name: np.concatenate([person.labels[nuisance.name] for person in people])
            for nuisance in NUISANCES
        },
    )
    return fit(faces, NUISANCES, RECIPE)


def training_sets(data: Path, models: Path) -> dict[str, Faces]:
    return {
        "CFP": mapper_data.cfp(data, models),
        "LFW": mapper_data.lfw(data, models),
        "Pointing'04": mapper_data.pointing(data, models),
    }


def write(data: Path, models: Path) -> None:
    sets = training_sets(data, models).values()
    mapper = build(list(sets))
    counts = {
        "subjects": sum(faces.people for faces in sets),
        "images": sum(len(faces.images) for faces in sets),
    }
    unseen = mapper_data.pie(data)
    measured = metrics(measure(mapper, unseen), unseen)
    assert measured is not None
    about = {"transform": RECIPE.transform, "invariance": "joint", "crop": "detect"}
    target = Path(str(files("facespan.invariance"))) / BUILT_IN_FILE
    size = target.write_bytes(
        file.dump(mapper, about | {"metrics": measured.model_dump() | counts})
    )
    print(f"Wrote {target}: {size:,} bytes, from {counts}")


def judge(data: Path, models: Path) -> None:
    """The recipe was chosen on the first half of each set's people, so the second is shown too."""
    sets = training_sets(data, models)
    shipped = build(list(sets.values()))
    print("| left out | people | rank-1 | on the second half | D |\n|---|---|---|---|---|")
    for name, faces in {
        **sets,
        "PIE": mapper_data.pie(data),
        "Yale": mapper_data.yale(data),
    }.items():
        others = [each for other, each in sets.items() if other != name]
        mapper = build(others) if name in sets else shipped
        whole = measure(mapper, faces)
        half = measure(mapper, faces.take(faces.subjects > (faces.people - 1) // 2))
        print(
            f"| {name} | {whole.people} | {whole.before.rank1:.1%} → {whole.after.rank1:.1%} "
            f"| {half.before.rank1:.1%} → {half.after.rank1:.1%} "
            f"| {whole.before.discriminability:.2f} → {whole.after.discriminability:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["build", "judge"])
    parser.add_argument("--data", type=Path, default=datasets.DATA)
    parser.add_argument("--models", type=Path, default=datasets.MODELS)
    arguments = parser.parse_args()
    (write if arguments.action == "build" else judge)(arguments.data, arguments.models)
