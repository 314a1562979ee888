"""Fit the default model's score statistics: python -m benchmarks.fit_card

This is the fit of `facespan models add`, on the people that no benchmark or test is measured on.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks.conditions import SAME_PERSON, mean_faces
from facespan.decisions.fitting import fit_statistics
from facespan.models import cards
from testkit import datasets, people
from testkit.embeddings import Embeddings, embedder

OUTPUT = Path(cards.__file__).with_name(f"{cards.DEFAULT_MODEL}_scores.json")
PHOTOS_EACH = 4


def main() -> None:
    embeddings, model = Embeddings(), embedder()
    tested = (datasets.lfw_sets(), people.lfw_singles(fitted=False), people.cfp(fitted=False)[0])
    tested_faces = mean_faces([own for each in tested for own in embeddings.of_people(each)])

    fitted = people.lfw_singles(fitted=True) | people.cfp(fitted=True)[0]
    fitted = {name: photos[:PHOTOS_EACH] for name, photos in fitted.items()}
    is_tested = (mean_faces(embeddings.of_people(fitted)) @ tested_faces.T > SAME_PERSON).any(1)
    chips = [
        np.array([face.chip for face in embeddings.faces(photos) if face])
        for photos, left_out in zip(fitted.values(), is_tested, strict=True)
        if not left_out
    ]
    statistics = fit_statistics(chips, lambda batch: model.embed(list(batch)))
    OUTPUT.write_text(json.dumps(asdict(statistics)) + "\n")
    print(f"Wrote {OUTPUT.name} from {len(chips)} people.")


if __name__ == "__main__":
    main()
