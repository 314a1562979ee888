"""For docs/reference/search.md on an hour of video, and on a folder of many files."""

import argparse
import json
import os
import random
import shutil
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.harness import table
from testkit import datasets
from testkit.files import frames_of, long_video, saved
from testkit.live import KEY, Server
from testkit.shell import Shell

HOUR, RATE, SIZE, VISIT_SECONDS = 3600, 10, (320, 240), 4
# Of the many files, this many are photos. The rest are tiny blank pictures, to save time.
PHOTOS, FILES_PER_FOLDER = 500, 1000


def an_hour(facespan: Shell) -> None:
    """Each webcam clip comes once. A person is searched for with another day's clip, if any."""
    people = datasets.webcam_clips()
    clips = [clip for own in people.values() for clip in own]
    starts = random.Random(0).sample(range(10, HOUR - 10, 17), len(clips))
    at = dict(zip(clips, starts, strict=True))
    shots = {at[clip]: frames_of(clip)[: VISIT_SECONDS * RATE] for clip in clips}
    (folder := facespan.folder / "hour").mkdir()
    long_video(folder / "hour.mp4", HOUR, shots, RATE, SIZE)
    _, seconds, memory = measured(facespan, "index", folder, "-g", "hour")
    errors, missed, wrong = [], 0, 0
    pairs = [(probe, own) for own in people.values() if len(own) > 1 for probe in own]
    for probe, own in pairs:
        matches = facespan.json("search", probe, "-g", "hour")["matches"]
        visits = {clip: (at[clip], at[clip] + len(shots[at[clip]]) / RATE) for clip in own}
        wrong += len(matches)
        for clip, (start, end) in visits.items():
            inside = [each for each in matches if each["start"] < end and each["end"] >= start]
            wrong -= len(inside)
            if clip != probe and not inside:
                missed += 1
            elif clip != probe:
                first, last = min(e["start"] for e in inside), max(e["end"] for e in inside)
                errors.append(max(abs(first - start), abs(last - end)))
    table(
        f"An hour of video with {len(clips)} visits, and {len(pairs)} searches",
        ["found", "missed", "wrong", "largest error, s", "indexing, CPU s", "peak memory, MB"],
        [[len(errors), missed, wrong, f"{max(errors):.1f}", f"{seconds[1]:.0f}", memory]],
    )


def many_files(facespan: Shell, total: int) -> None:
    rows, photos = [], datasets.lfw_singles()[:PHOTOS]
    for files in (total // 10, total):
        folder, gallery = facespan.folder / f"{files} files", f"files-{files}"
        for number in range(files):
            file = folder / str(number // FILES_PER_FOLDER) / f"{number}.jpg"
            file.parent.mkdir(parents=True, exist_ok=True)
            if number < PHOTOS:
                shutil.copyfile(photos[number], file)
            else:
                file.write_bytes(saved(Image.new("L", (8, 8)), "JPEG", comment=str(number)))
        for run in ("first", "second", "moved"):
            if run == "moved":
                folder = folder.rename(f"{folder} moved")
            summary, seconds, memory = measured(facespan, "index", folder, "-g", gallery)
            rows.append([files, run, summary["read"], *(f"{s:.1f}" for s in seconds), memory])
    table("Many files", ["files", "run", "read", "seconds", "CPU s", "peak memory, MB"], rows)


def measured(facespan: Shell, *words: object) -> tuple[dict[str, int], tuple[float, float], int]:
    """A command's answer, its wall-clock and processor seconds, and its peak memory in MB."""
    start = time.perf_counter()
    with facespan.start(*words, "--json", stderr=None) as process:
        answer, peak = process.stdout, 0
        # The usage that comes with the exit would count the memory of this process, at the fork.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
            peak = int(status.split()[0]) if status else peak
            time.sleep(0.05)
        seconds = time.perf_counter() - start, ended[2].ru_utime + ended[2].ru_stime
        return json.load(answer), seconds, round(peak * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.archive", description=__doc__)
    parser.add_argument("--only", choices=["hour", "files"])
    parser.add_argument("--files", type=int, default=100_000)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        Server(folder := Path(name), models=datasets.MODELS) as server,
    ):
        facespan = Shell(folder, url=server.url, key=KEY, models=datasets.MODELS)
        if options.only != "files":
            an_hour(facespan)
        if options.only != "hour":
            many_files(facespan, options.files)


if __name__ == "__main__":
    main()
