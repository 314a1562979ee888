"""How often a face is found, and how often it is named through the API.

python -m benchmarks.detection [found] [named]
"""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.harness import serving, table
from facespan.client import Gallery
from facespan.detection.faces import Face, FaceFinder
from facespan.errors import MixedPeople, NothingUsable
from facespan.media.decoder import Decoder
from facespan.models.cards import default_card
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles
from facespan.settings import Limits
from testkit import datasets
from testkit.files import frames_of, opened, saved
from testkit.live import new_gallery

Row = Sequence[object]
# A turned photo is the right way up if its vector keeps this cosine. Upside down it has about 0.1.
SAME_FACE = 0.8
TURNED_PHOTOS = 200


def found() -> None:
    models = ModelFiles(datasets.MODELS)
    finder, embedder = FaceFinder(models), Embedder(default_card(), models)

    def faces(data: bytes) -> list[Face]:
        with Decoder(Limits()).picture(data) as picture:
            return finder.find(picture)

    def survives_a_turn(photo: Path, quarters: int) -> bool:
        turned = saved(opened(photo).rotate(90 * quarters, expand=True), "BMP")
        both = [face for data in (photo.read_bytes(), turned) for face in faces(data)[:1]]
        vectors = [embedder.embed([face.chip])[0][0] for face in both]
        return len(both) == 2 and vectors[0] @ vectors[1] > SAME_FACE

    def row(name: str, people: datasets.People) -> Row:
        photos = list(chain(*people.values()))
        some = photos[:: len(photos) // TURNED_PHOTOS][:TURNED_PHOTOS]
        return (
            name,
            len(photos),
            np.mean([bool(faces(photo.read_bytes())) for photo in photos]),
            np.mean([survives_a_turn(photo, 1 + n % 3) for n, photo in enumerate(some)]),
        )

    sets = {
        "LFW sets": datasets.lfw_sets(),
        "CFP frontal": datasets.cfp_frontals(),
        "CFP profile": datasets.cfp_profiles(),
        "Pointing'04": datasets.pointing(),
        "Yale crops": datasets.yale(),
        "CMU Face Images": {"all": sorted((datasets.DATA / "sunglasses").glob("*/*"))},
    }
    header = ("data", "photos", "yield a face", "the same face when turned with no tag")
    table("Faces found", header, map(row, sets, sets.values()))
    faceless = [path.read_bytes() for path in (datasets.DATA / "formats/pngsuite").glob("*.png")]
    faceless += [saved(frame, "BMP") for frame in frames_of(datasets.DATA / "video/no_face.mp4")]
    print(
        f"\nOf {len(faceless)} faceless pictures, {sum(map(bool, map(faces, faceless)))} gave one."
    )


def named() -> None:
    lfw, yale = datasets.lfw_sets(), datasets.yale()
    frontal = {name: [p for p in own if "A+000E+00" in p.name] for name, own in yale.items()}
    with serving() as client:
        rows = [
            _rank_one(
                "LFW sets, 4 photos against 3",
                new_gallery(client),
                {name: own[:4] for name, own in lfw.items()},
                [own[4:7] for own in lfw.values()],
            ),
            _rank_one(
                "Yale, the frontal light against each other",
                new_gallery(client),
                frontal,
                [[p] for name, own in yale.items() for p in own if p not in frontal[name]],
            ),
        ]
    table("A refused probe is a miss", ("task", "people", "probes", "rank-1"), rows)


def _rank_one(task: str, gallery: Gallery, known: datasets.People, probes: list[list[Path]]) -> Row:
    def is_right(probe: list[Path]) -> bool:
        try:
            return gallery.identify(probe).candidates[0].subject == probe[0].parent.name
        except (NothingUsable, MixedPeople):
            return False

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(gallery.enroll, known, known.values()))
        return task, len(known), len(probes), np.mean(list(pool.map(is_right, probes)))


if __name__ == "__main__":
    parts = {"found": found, "named": named}
    for part in sys.argv[1:] or parts:
        parts[part]()
