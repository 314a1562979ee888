"""Print the tables of docs/reference/benchmarks.md. Run nothing else on the machine meanwhile."""

import argparse
import compileall
import tempfile
from itertools import chain
from pathlib import Path

import facespan
from benchmarks import scan
from benchmarks.speed import (
    cameras,
    galleries,
    indexing,
    interfaces,
    models,
    photos,
    report,
    search,
    sessions,
    sorting,
    subjects,
    video,
)

PARTS = {
    "photos": lambda folder, seed: report.print_races(photos.races(folder, seed)),
    "small": lambda folder, seed: report.print_races(galleries.races(folder, seed)),
    "scan": lambda *_: report.print_races(
        chain(scan.default_gallery(), scan.over_http(), scan.in_process())
    ),
    "video": lambda folder, seed: report.print_races(video.races(folder, seed)),
    "cameras": cameras.print_table,
    "subjects": lambda folder, seed: report.print_races(subjects.races(folder, seed)),
    "sorting": lambda folder, seed: report.print_races(sorting.races(folder, seed)),
    "indexing": lambda folder, seed: report.print_races(indexing.races(folder, seed)),
    "search": lambda folder, seed: report.print_races(search.races(folder, seed)),
    "sessions": lambda folder, _: report.print_races(sessions.races(folder)),
    "models": models.print_tables,
    "interfaces": interfaces.print_table,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--seed", type=int, default=0, help="picks the people and the vectors")
    options = parser.parse_args()
    compileall.compile_dir(Path(facespan.__file__).parent, quiet=1)  # As installing would.
    for part in options.only or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder), options.seed)


if __name__ == "__main__":
    main()
