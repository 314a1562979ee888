"""Fit the steps that realign a poor face: python -m benchmarks.fit_realigning

Chips of the people that no benchmark is measured on are degraded, and moved by known offsets.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from facespan.decisions.degradations import Chips, degrade, draw_conditions
from facespan.media.exposure import brighten
from facespan.media.picture import Pixels
from facespan.models.chip import INNER_FACE
from facespan.models.realigning import STEPS_FILE, Offset, features, moved_back, transform
from testkit import people
from testkit.embeddings import Embeddings

EXAMPLES, STEPS, RIDGE = 14_000, 3, 0.5
# Standard deviations in pixels: of a detector's error, and of where a disguise sits on a face.
DETECTED, WORN = 2.5, 2
# This share of the chips is a caller's own crop, which is tight more often than loose.
CROPPED, CROP_OFFSETS = 0.25, ((-6, -3, -4, -20), (16, 3, 4, 6))


def moved(chip: Pixels, offset: Offset) -> Pixels:
    return cv2.warpAffine(chip, transform(offset), chip.shape[:2], borderMode=cv2.BORDER_REPLICATE)


def examples(chips: Chips, rng: np.random.Generator) -> Iterator[tuple[Pixels, Offset]]:
    for condition in draw_conditions(EXAMPLES, rng):
        chip = chips[rng.integers(len(chips))][:, :: rng.choice([-1, 1])].copy()
        # The steps must follow the face, and not the outline of what covers it.
        worn, nuisances = rng.normal(0, WORN, 4), tuple(n for n in condition if n != "misaligned")
        chip = moved(degrade(moved(chip, worn)[None], nuisances, rng)[0], -worn)
        offset = (
            rng.uniform(*CROP_OFFSETS) if rng.random() < CROPPED else rng.normal(0, DETECTED, 4)
        )
        chip = moved(chip, offset)
        yield brighten(chip, chip[INNER_FACE]), offset


def main() -> None:
    sets = (people.lfw_singles(fitted=True), *people.cfp(fitted=True))
    faces = Embeddings().faces([photo for each in sets for own in each.values() for photo in own])
    aligned = np.array([face.chip for face in faces if face])
    chips, offsets = zip(*examples(aligned, np.random.default_rng(0)), strict=True)
    steps, estimates = [], np.zeros((len(chips), 4))
    for _ in range(STEPS):
        rows = np.array([features(each) for each in map(moved_back, chips, estimates)], np.float32)
        gram = (rows.T @ rows).astype(float)
        gram += RIDGE * len(rows) * rows.var(axis=0).mean() * np.eye(len(gram))
        steps.append(np.linalg.solve(gram, rows.T @ np.float32(offsets - estimates)))
        estimates += rows @ steps[-1]
        print("Error left in pixels:", np.std(offsets - estimates, axis=0).round(2))
    np.save(STEPS_FILE, np.float16(steps))


if __name__ == "__main__":
    main()
