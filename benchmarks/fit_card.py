"""Fit the default model's mapper and score statistics: python -m benchmarks.fit_card

This is the fit of `facespan models add`, on the people that no benchmark or test is measured on.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks.conditions import SAME_PERSON, mean_faces
from facespan.decisions.fitting import fit_statistics, is_profile
from facespan.models import cards
from testkit import datasets, people
from testkit.embeddings import Embeddings, embedder

OUTPUT = Path(cards.__file__).with_name(f"{cards.DEFAULT_MODEL}_scores.json")


def main() -> None:
    embeddings, model = Embeddings(), embedder()
    tested = (datasets.lfw_sets(), people.lfw_singles(fitted=False), people.cfp(fitted=False)[0])
    tested_faces = mean_faces([own for each in tested for own in embeddings.of_people(each)])

    frontals, profiles = people.cfp(fitted=True)
    fitted = people.lfw_singles(fitted=True) | frontals
    is_tested = (mean_faces(embeddings.of_people(fitted)) @ tested_faces.T > SAME_PERSON).any(1)
    faces = [
        [*filter(None, embeddings.faces(photos + profiles.get(name, [])))]
        for (name, photos), left_out in zip(fitted.items(), is_tested, strict=True)
        if not left_out
    ]
    chips = [np.array([face.chip for face in own]) for own in faces]
    turned = is_profile(np.array([face.landmarks for own in faces for face in own]))
    statistics = fit_statistics(chips, lambda batch: model.embed(list(batch)), turned)
    OUTPUT.write_text(json.dumps(asdict(statistics), separators=(",", ":")) + "\n")
    print(f"Wrote {OUTPUT.name} from {len(chips)} people.")


if __name__ == "__main__":
    main()
