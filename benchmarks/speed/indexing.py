"""Indexing a folder, against only finding the faces in the same files."""

import os
import random
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.speed.report import Race
from benchmarks.speed.timing import in_turns, once
from testkit import datasets
from testkit.live import Server, new_gallery

PHOTOS, CLIPS = 200, 3


def races(folder: Path, seed: int) -> Iterator[Race]:
    chosen = random.Random(seed)
    photos = _copied(chosen.sample(datasets.lfw_singles(), PHOTOS), folder / "photos")
    webcams = chosen.sample([own[0] for own in datasets.webcam_clips().values()], CLIPS)
    videos = _copied([datasets.DATA / "video/walk_past.mp4", *webcams], folder / "videos")
    with (
        Server(folder, models=datasets.MODELS) as server,
        patch.dict(os.environ, FACESPAN_DATA=str(server.data)),
    ):
        client, staff = server.client, new_gallery(server.client)
        for clip in webcams:
            staff.enroll(clip.parent.name, clip)

        def index(files: Path) -> float:
            return once(lambda: client.gallery(secrets.token_hex(4)).index(files))

        ours, faces = in_turns(lambda: index(photos), lambda: once(lambda: client.faces(photos)))
        yield Race(f"`index` of {PHOTOS} LFW photos", ours, {"`client.faces` alone": faces})
        ours, everyone = in_turns(
            lambda: index(videos), lambda: once(lambda: staff.identify_all(videos))
        )
        task = f"`index` of walk_past.mp4 and {CLIPS} webcam clips"
        yield Race(task, ours, {"`identify_all`": everyone})


def _copied(files: Iterable[Path], folder: Path) -> Path:
    folder.mkdir()
    for number, file in enumerate(files):
        shutil.copyfile(file, folder / f"{number}{file.suffix}")
    return folder
