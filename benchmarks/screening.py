"""For docs/reference/sets.md: who gets into a subject, and who is listed under a name.

Each photo is embedded once, and its vector and quality then go through the API. The people are
outside the fit of both models' cards.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.harness import table
from facespan.client import Client, Gallery, Vectors
from facespan.errors import MixedPeople, NothingUsable
from facespan.models.cards import DEFAULT_MODEL
from testkit import datasets, people
from testkit.added_model import add_second_model
from testkit.embeddings import SECOND_MODEL, Embeddings, with_faces
from testkit.embeddings import Vectors as Rows
from testkit.live import Server
from testkit.spoiling import spoiled

CONDITIONS = ("clean", "small", "sunglasses", "small, sunglasses", "blue mask", "blurred")
STRANGERS_EACH = 5
SUBJECTS, STRANGERS, CROWDS = 20, 100, 4


def given(rows: Rows) -> Vectors:
    return Vectors(rows, qualities=np.linalg.norm(rows, axis=1).tolist())


class Measurement:
    def __init__(self, client: Client, model: str) -> None:
        self._client, self._model, self._numbers = client, model, count()
        self._embeddings = Embeddings(model=model)
        self._random = np.random.default_rng(0)

    def lfw(self, condition: str) -> list[Rows]:
        """Seven photos of each person. A photo with no face has a row of zeros."""
        return self._embeddings.of_people(
            {
                name: [p if condition == "clean" else spoiled(p, condition) for p in photos[:7]]
                for name, photos in datasets.lfw_sets().items()
            }
        )

    def additions(self) -> Iterator[tuple[object, ...]]:
        clean = self.lfw("clean")
        frontals, profiles = map(self._embeddings.of_people, people.cfp(fitted=False))
        yield "1 LFW photo", *self._add([own[:1] for own in clean], [own[4:] for own in clean])
        yield "4 LFW photos", *self._add([own[:4] for own in clean], [own[4:] for own in clean])
        yield "1 CFP profile", *self._add([own[:1] for own in profiles], frontals)
        yale = self._embeddings.of_people({n: own[::3] for n, own in datasets.yale().items()})
        yield (
            "1 Yale photo, and the addition is from the same studio",
            *self._add(
                [own[:1] for own in yale], [self._random.permutation(own[1:]) for own in yale]
            ),
        )
        blurred = [own[:1] for own in self.lfw("blurred")]
        yield "1 blurred LFW photo", *self._add(blurred, [own[4:] for own in clean])

    def crowds(self) -> Iterator[tuple[object, ...]]:
        clean = self.lfw("clean")
        for condition in CONDITIONS:
            seen = self.lfw(condition)
            yield condition, "clean", *self._identify_all(clean, seen)
            if condition != "clean":
                yield condition, "the same", *self._identify_all(seen, seen)

    def _gallery(self) -> Gallery:
        name = f"{self._model}-{next(self._numbers)}"
        return self._client.gallery(name).create(model=self._model)

    def _add(self, enrolled: Sequence[Rows], later: Sequence[Rows]) -> tuple[str, str]:
        """How many strangers' photos get in, and how many of the subject's own are refused."""
        gallery, later = self._gallery(), [with_faces(own) for own in later]
        strangers, genuine = list[bool](), list[bool]()
        for own, rows in enumerate(map(with_faces, enrolled)):
            if not len(rows):
                continue
            gallery.enroll(str(own), given(rows), force=True)
            others = self._random.permutation(np.delete(np.arange(len(later)), own))
            photos = [later[other][:1] for other in others[:STRANGERS_EACH] if len(later[other])]
            strangers += [_gets_in(gallery, str(own), photo) for photo in photos]
            genuine += [_gets_in(gallery, str(own), row[None]) for row in later[own][:3]]
        return _of(sum(strangers), len(strangers)), _of(genuine.count(False), len(genuine))

    def _identify_all(self, enrolled: Sequence[Rows], seen: Sequence[Rows]) -> tuple[str, float]:
        """The strangers' sightings that get a name, and the share of subjects' that get theirs."""
        strangers, subjects = list[bool](), list[bool]()
        for _ in range(CROWDS):
            gallery = self._gallery()
            chosen = self._random.permutation(len(seen))[: SUBJECTS + STRANGERS]
            for own in chosen[:SUBJECTS]:
                if len(rows := with_faces(enrolled[own][:4])):
                    gallery.enroll(str(own), given(rows), force=True)
            faces = [(own, row) for own in chosen for row in with_faces(seen[own][4:])]
            crowd = gallery.identify_all(given(np.array([row for _, row in faces])), top_k=1)
            names = {s.index: each.subject for each in crowd.people for s in each.sightings}
            for index, (own, _) in enumerate(faces):
                if own in chosen[:SUBJECTS]:
                    subjects.append(names[index] == str(own))
                else:
                    strangers.append(names[index] is not None)
        return _of(sum(strangers), len(strangers)), float(np.mean(subjects))


def _gets_in(gallery: Gallery, subject: str, photo: Rows) -> bool:
    """The subject is left as it was."""
    try:
        (report,) = gallery.enroll(subject, given(photo)).inputs
    except (NothingUsable, MixedPeople):
        return False
    for sample in report.samples:
        gallery.erase_sample(subject, sample)
    return True


def _of(part: int, whole: int) -> str:
    return f"{part / whole:.2%} ({part} of {whole:,})"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.screening", description=__doc__)
    parser.add_argument("--model", choices=[DEFAULT_MODEL, SECOND_MODEL], default=DEFAULT_MODEL)
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        models = datasets.MODELS if model == DEFAULT_MODEL else add_second_model(folder / "models")
        with Server(folder, models=models) as server:
            measurement = Measurement(server.client, model)
            header = ["the subject has", "a stranger's photo gets in", "their own is refused"]
            table(f"Additions, {model}", header, measurement.additions())
            header = ["faces", "enrolled", "strangers listed under a name", "subjects named"]
            table(f"Sightings of identify-all, {model}", header, measurement.crowds())


if __name__ == "__main__":
    main()
