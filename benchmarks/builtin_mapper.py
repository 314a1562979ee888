"""Rebuild the built-in mapper, or judge its recipe on each data set left out whole.

python -m benchmarks.builtin_mapper build [--data FOLDER] [--models FOLDER]
python -m benchmarks.builtin_mapper judge
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from benchmarks import mapper_data
from benchmarks.harness import heading
from benchmarks.mapper_data import HEAD_REACH, HEAD_SIDE, Detected
from facespan import synthetic
from facespan.invariance import file
from facespan.invariance.cues import estimate_light
from facespan.invariance.eigenfaces import SIDE
from facespan.invariance.fitting import Faces, Recipe, fit
from facespan.invariance.mapper import Mapper
from facespan.invariance.nuisances import Nuisance
from facespan.invariance.photometric import Floats
from facespan.invariance.training import measure
from facespan.service.training.mappers import metrics
from facespan.spaces.invariant import BUILT_IN_FILE, built_in
from testkit import datasets

NUISANCES = (
    Nuisance("yaw", (-60.0, -40.0, -20.0, 0.0, 20.0, 40.0, 60.0)),
    Nuisance("light", (-50.0, 0.0, 50.0)),
)
# 21 bins of 252 components are what fits in 5 MB.
RECIPE = Recipe(components=252, smoothing=0.45, ridge=0.3, whitening=0.5, mirror=True)

# Each person is seen through several simulated cameras, each with its own crop, and counts as a
# new person in each: the mapper has to work for any crop, not across crops.
IMAGES_PER_SET, IMAGES_PER_CAMERA = 12_000, 14
CAMERA_ZOOM = -0.2, 0.35  # The range of the logarithm of a crop's extent.
HAIR_SHIFT = 0.15  # A looser crop takes in more hair than neck.
CAMERA_STRETCH, CAMERA_SHIFT = 0.04, 0.037  # Standard deviations, from one camera to the next.
JITTER_ZOOM, JITTER_SHIFT = 0.015, 0.016  # The same, from one image to the next.
WHOLE_HEAD = np.array([1.6, 1.7]), np.array([0, -0.15])  # Looser than any crop in training.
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


def cameras(found: Detected, lamps: Floats, random: np.random.Generator) -> Iterator[Faces]:
    """One person at a time, with a new crop and some images mirrored or relit."""
    faces = found.faces
    count = min(IMAGES_PER_CAMERA, len(faces.images) // faces.people)
    for camera in range(IMAGES_PER_SET // count):
        own = random.permutation(np.flatnonzero(faces.subjects == camera % faces.people))[:count]
        zoom = random.uniform(*CAMERA_ZOOM)
        stretch = random.normal(0, CAMERA_STRETCH, 2)
        shift = random.normal(0, CAMERA_SHIFT, 2) - (0, HAIR_SHIFT * max(zoom, 0))
        sides = random.choice([-1, 1], len(own))
        images = np.array(
            [
                cut(
                    head,
                    np.exp(zoom + stretch + random.normal(0, JITTER_ZOOM)) * (side, 1),
                    shift + random.normal(0, JITTER_SHIFT, 2),
                )
                for head, side in zip(found.heads[own], sides, strict=True)
            ]
        )
        relit = random.random(len(own)) < RELIT_SHARE
        images[relit] = (images[relit] * random.choice(lamps, relit.sum())).clip(0, 1)
        labels = {"yaw": sides * faces.labels["yaw"][own], "light": estimate_light(images)}
        yield Faces(images, np.zeros(len(own), np.intp), labels)


def cut(head: Floats, extent: np.ndarray, shift: np.ndarray) -> Floats:
    """A crop of a head. Its extent and its shift are in widths and heights of the inner face."""
    fine, inner = 2 * SIDE, HEAD_SIDE / HEAD_REACH  # Sampled finely, so that it does not alias.
    steps = extent * inner / fine
    start = (HEAD_SIDE - 1) / 2 + shift * inner - steps * (fine - 1) / 2
    view = np.column_stack([np.diag(steps), start])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(head, view, (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def build(sets: Sequence[Detected]) -> Mapper:
    random = np.random.default_rng(0)
    lamps = shadings(random)
    people = [person for found in sets for person in cameras(found, lamps, random)]
    faces = Faces(
        np.concatenate([person.images for person in people]),
        np.concatenate([person.subjects + number for number, person in enumerate(people)]),
        {
            nuisance.name: np.concatenate([person.labels[nuisance.name] for person in people])
            for nuisance in NUISANCES
        },
    )
    return fit(faces, NUISANCES, RECIPE)


def training_sets(data: Path, models: Path) -> dict[str, Detected]:
    return {
        "CFP": mapper_data.cfp(data, models),
        "LFW": mapper_data.lfw(data, models),
        "Pointing'04": mapper_data.pointing(data, models),
    }


def write(data: Path, models: Path) -> None:
    sets = training_sets(data, models).values()
    mapper = build(list(sets))
    counts = {
        "subjects": sum(found.faces.people for found in sets),
        "images": sum(len(found.photos) for found in sets),
    }
    unseen = mapper_data.pie(data)
    measured = metrics(measure(mapper, unseen), unseen.people, len(unseen.images))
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
    heading("left out", "people", "rank-1", "on the second half", "D")
    for name, found in sets.items():
        mapper = build([each for each in sets.values() if each is not found])
        report(name, mapper, found.faces)
        if name == "CFP":
            frontal = np.array([photo.name.startswith("frontal") for photo in found.photos])
            report("CFP, frontal photos", mapper, found.faces.take(frontal))
        if name == "Pointing'04":
            whole_heads = np.array([cut(head, *WHOLE_HEAD) for head in found.heads])
            report(f"{name}, whole heads", mapper, replace(found.faces, images=whole_heads))
    shipped = built_in()[0].mapper
    report("PIE", shipped, mapper_data.pie(data))
    report("Yale", shipped, mapper_data.yale(data))


def report(name: str, mapper: Mapper, faces: Faces) -> None:
    whole, half = measure(mapper, faces), measure(mapper, mapper_data.halves(faces)[1])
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
