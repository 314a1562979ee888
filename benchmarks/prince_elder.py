"""Reproduce Prince and Elder (2005) through a live server with its default settings.

python -m benchmarks.prince_elder [in-plane] [pie] [yale] [pointing] [figure-8] [cost]

The mapper never sees the people it is tested on, and is not told their nuisance values.
"""

import io
import sys
import tempfile
import time
import timeit
import zipfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import psutil

from benchmarks import mapper_data
from facespan.client import Client
from facespan.client.mapper import Mapper
from facespan.invariance.eigenfaces import SIDE, standardise
from facespan.invariance.fitting import Faces, Recipe, fit
from facespan.invariance.metrics import discriminability, rank1
from facespan.invariance.nuisances import Labels, quantise
from facespan.invariance.photometric import Floats
from facespan.models.chip import CHIP_SIDE
from facespan.spaces.invariant import built_in
from testkit import datasets
from testkit.live import Server

PEOPLE, TURNS = 200, 20  # Section 4.2.
PIVOT, SPAN = (56, 67), 76  # In a chip: the middle of the inner face, and its width.
FILES_PER_REQUEST = 1000
# The paper's own method, but for a ridge: pixels, 100 components and the MAP bin.
PAPER: dict[str, Any] = {
    "descriptor": "pixels",
    "components": 100,
    "ridge": 0.05,
    "whitening": None,
    "temperature": 0,
}


def pngs(faces: Faces) -> list[bytes]:
    return [datasets.png(np.round(255 * image).astype(np.uint8)) for image in faces.images]


def start_training(client: Client, faces: Faces, **options: Any) -> Mapper:
    """As a user would: one zip of cropped images, and a CSV."""
    archive, rows = io.BytesIO(), [["file", "subject", *faces.labels]]
    with zipfile.ZipFile(archive, "w") as files:
        for index, png in enumerate(pngs(faces)):
            files.writestr(f"{index}.png", png)
            cells = [column[index] for column in (faces.subjects, *faces.labels.values())]
            rows.append([f"{index}.png", *map(str, cells)])
    labels = "\n".join(map(",".join, rows)).encode()
    mapper = client.mapper(f"mapper-{time.monotonic_ns()}")
    return mapper.train({"faces.zip": archive.getvalue()}, labels, crop="aligned", **options)


def served(client: Client, seen: Faces, unseen: Faces, **options: Any) -> tuple[Floats, Labels]:
    """The features and estimated nuisances of some faces, by a mapper trained on others."""
    mapper, files = start_training(client, seen, **options), pngs(unseen)
    mapper.wait()
    found = [
        each
        for start in range(0, len(files), FILES_PER_REQUEST)
        for each in mapper.features(
            files[start : start + FILES_PER_REQUEST], crop="aligned"
        ).features
    ]
    estimates = {name: np.array([each.nuisance[name] for each in found]) for name in seen.labels}
    return np.array([each.vector for each in found], np.float32), estimates


def as_in_the_paper(seen: Faces, unseen: Faces, **recipe: Any) -> tuple[Floats, Labels]:
    nuisances = quantise(seen.labels, joint=True)
    return fit(seen, nuisances, Recipe(**PAPER, **recipe)).map(unseen.images)


def turned(photos: list[Path], turns: int, random: np.random.Generator) -> Faces:
    """Each photo's face, aligned and then turned in its plane by random angles."""
    found = mapper_data.find_faces({str(photo): [photo] for photo in photos})
    chips = [cv2.cvtColor(face.chip, cv2.COLOR_RGB2GRAY) for *_, face in found]
    subjects = np.repeat(np.arange(len(chips)), turns)
    angles = random.uniform(-90, 90, len(subjects)).round(2)
    images = []
    for subject, angle in zip(subjects, angles, strict=True):
        view = cv2.getRotationMatrix2D(PIVOT, angle, CHIP_SIDE / SPAN)
        view[:, 2] += CHIP_SIDE / 2 - np.array(PIVOT)
        size = CHIP_SIDE, CHIP_SIDE
        crop = cv2.warpAffine(chips[subject], view, size, borderMode=cv2.BORDER_REFLECT)
        images.append(cv2.resize(crop, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
    return Faces(np.divide(images, 255, dtype=np.float32), subjects, {"angle": angles})


def in_plane_faces() -> tuple[Faces, Faces]:
    """CFP's people to train on, and two images each of LFW's to test on."""
    random = np.random.default_rng(0)
    frontals = [photos[0] for photos in datasets.cfp_frontals().values()]
    singles = datasets.lfw_singles()
    return turned(frontals[:PEOPLE], TURNS, random), turned(singles[:PEOPLE], 2, random)


def named(pairs: Floats) -> int:
    """How many second images are nearest to their own first one."""
    nearest = (pairs[1::2] @ pairs[::2].T).argmax(axis=1)
    return int(np.sum(nearest == np.arange(len(nearest))))


def in_plane(server: Server) -> None:
    seen, unseen = in_plane_faces()
    print(f"pixels: {named(standardise(unseen.images))}/{unseen.people}")
    for transform in ("rotation", "linear"):
        for method, (vectors, estimates) in {
            "the paper's method": as_in_the_paper(
                seen, unseen, transform=transform, from_rotations=True
            ),
            "Facespan": served(server.client, seen, unseen, transform=transform),
        }.items():
            error = np.abs(estimates["angle"] - unseen.labels["angle"]).mean()
            print(f"{transform}, {method}: {named(vectors)}/{unseen.people}, error {error:.1f}°")


def score(method: str, vectors: Floats, faces: Faces) -> None:
    share, spread = rank1(vectors, faces.subjects), discriminability(vectors, faces.subjects)
    print(f"{method}: rank-1 {share:.1%}, D {spread:.2f}")


def compare(server: Server, faces: Faces) -> None:
    seen, unseen = mapper_data.halves(faces)
    score("pixels", standardise(unseen.images), unseen)
    for method, (vectors, estimates) in {
        "the paper's method": as_in_the_paper(seen, unseen),
        "Facespan": served(server.client, seen, unseen),
    }.items():
        score(method, vectors, unseen)
        for name, truth in unseen.labels.items():
            if truth.dtype.kind == "U":
                print(f"  {name}: {np.mean(estimates[name] == truth):.1%} right")
            else:
                print(f"  {name}: error {np.abs(estimates[name] - truth).mean():.1f}°")


def pie_faces() -> Faces:
    """A lamp's number is a name, so it gets a letter."""
    faces = mapper_data.pie()
    labels = {"camera": faces.labels["camera"], "light": np.char.add("L", faces.labels["light"])}
    return Faces(faces.images, faces.subjects, labels)


def pointing(server: Server) -> None:
    found = mapper_data.pointing()
    tilt, pan = np.array([datasets.pointing_pose(photo) for photo in found.photos], float).T
    compare(server, Faces(found.faces.images, found.faces.subjects, {"pan": pan, "tilt": tilt}))


def figure_8(server: Server) -> None:
    seen, unseen = mapper_data.halves(pie_faces())
    score("pixels", standardise(unseen.images), unseen)
    for names, invariance in (
        (["light"], "joint"),
        (["camera"], "joint"),
        (["camera", "light"], "sequential"),
        (["camera", "light"], "joint"),
    ):
        told = Faces(seen.images, seen.subjects, {name: seen.labels[name] for name in names})
        vectors, _ = served(server.client, told, unseen, invariance=invariance)
        score(f"{' and '.join(names)}, {invariance}", vectors, unseen)


def cost(server: Server) -> None:
    """Train on all of PIE while asking for features. Best run alone, on a quiet machine."""
    faces, client, process = pie_faces(), server.client, psutil.Process(server.process.pid)
    files, waits, memory = pngs(faces)[:FILES_PER_REQUEST], [], 0
    client.mapper().features(files[:1], crop="aligned")
    began = time.perf_counter()
    mapper = start_training(client, faces)
    while mapper.info().status == "training":
        asked = time.perf_counter()
        client.mapper().features(files[:1], crop="aligned")
        waits.append(time.perf_counter() - asked)
        memory = max(memory, process.memory_info().rss)
        time.sleep(0.02)
    mapper.wait()
    print(f"{len(faces.images)} images: {time.perf_counter() - began:.0f} s, {memory / 1e6:.0f} MB")
    print(
        f"answers meanwhile: median {1e3 * np.median(waits):.0f} ms, worst {1e3 * max(waits):.0f}"
    )
    for way, run in {
        "built-in, in process": lambda: built_in()[0].mapper.map(faces.images[: len(files)]),
        "built-in, through the client": lambda: client.mapper().features(files, crop="aligned"),
        "trained, through the client": lambda: mapper.features(files, crop="aligned"),
    }.items():
        seconds = min(timeit.repeat(run, number=1, repeat=3))
        print(f"{way}: {1e3 * seconds / len(files):.2f} ms a face")


EXPERIMENTS = {
    "in-plane": in_plane,
    "pie": lambda server: compare(server, pie_faces()),
    "yale": lambda server: compare(server, mapper_data.yale()),
    "pointing": pointing,
    "figure-8": figure_8,
    "cost": cost,
}

if __name__ == "__main__":
    for experiment in sys.argv[1:] or EXPERIMENTS:
        print(f"\n{experiment}")
        with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as live:
            EXPERIMENTS[experiment](live)
