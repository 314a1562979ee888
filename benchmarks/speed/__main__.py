"""Print the tables of docs/reference/benchmarks.md. Run nothing else on the machine meanwhile."""

import argparse
import compileall
import tempfile
from pathlib import Path

import facespan
from benchmarks.speed import (
    cameras,
    encryption,
    erasure,
    interfaces,
    large_gallery,
    models,
    photos,
    search,
    sessions,
    video,
)
from benchmarks.speed.report import print_races

# Each run of these starts new servers and new baselines.
COMPARISONS = {"photos": photos.races, "video": video.races, "scan": large_gallery.races}
PARTS = {
    "sessions": lambda folder, _: print_races(sessions.races(folder)),
    "interfaces": interfaces.print_table,
    "cameras": cameras.print_table,
    "models": lambda folder, seed: print_races(models.races(folder, seed)),
    "search": lambda folder, seed: print_races(search.races(folder, seed)),
    "erasure": lambda folder, seed: print_races(erasure.races(folder, seed)),
    "encryption": lambda folder, seed: print_races(encryption.races(folder, seed)),
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", choices=COMPARISONS | PARTS, nargs="+", action="extend")
    parser.add_argument("--seed", type=int, default=0, help="picks the people and the vectors")
    parser.add_argument("--runs", type=int, default=3, help=f"of {', '.join(COMPARISONS)}")
    options = parser.parse_args()
    compileall.compile_dir(Path(facespan.__file__).parent, quiet=1)  # As installing would.
    for part in options.only or COMPARISONS | PARTS:
        with tempfile.TemporaryDirectory() as name:
            given = Path(name), options.seed
            if part in COMPARISONS:
                print_races(*(list(COMPARISONS[part](*given)) for _ in range(options.runs)))
            else:
                PARTS[part](*given)


if __name__ == "__main__":
    main()
