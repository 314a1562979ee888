"""Adding a model, and rebuilding a gallery with it."""

from collections.abc import Iterator
from pathlib import Path

import orjson

from benchmarks.speed.report import Race
from benchmarks.speed.timing import once
from facespan.client import Client
from facespan.models.cards import DEFAULT_MODEL
from testkit import datasets
from testkit.added_model import FITTED_PEOPLE, add_second_model
from testkit.embeddings import SECOND_MODEL
from testkit.live import Server

SAMPLES, PEOPLE, PHOTOS_EACH = 2_000, 20, 5


def races(folder: Path, _seed: int) -> Iterator[Race]:
    models = folder / "models"
    yield Race(f"`models add`, {FITTED_PEOPLE} people", once(lambda: add_second_model(models)))
    with Server(folder / "server", models=models) as server:
        rebuild = server.client.rebuild(gallery_of(server.client, SAMPLES))
        for model in SECOND_MODEL, DEFAULT_MODEL:
            seconds = once(lambda model=model: (rebuild.start(model), rebuild.wait()))
            yield Race(f"rebuild {SAMPLES:,} samples to {model}", seconds)


def gallery_of(client: Client, size: int) -> str:
    """A few people's faces, imported again and again under new names."""
    source = client.gallery("source").create(keep_faces=True)
    for name, photos in list(datasets.lfw_sets().items())[:PEOPLE]:
        source.enroll(name, photos[:PHOTOS_EACH], force=True)
    header, *lines, _ = map(orjson.loads, b"".join(source.export()).splitlines())
    copies = size // (PEOPLE * PHOTOS_EACH)

    def export() -> Iterator[dict[str, object]]:
        yield header
        for copy in range(copies):
            yield from (line | {"subject": f"{line['subject']} {copy}"} for line in lines)
        yield {"count": copies * PEOPLE}

    client.gallery(f"of-{size}").import_(orjson.dumps(line) + b"\n" for line in export())
    return f"of-{size}"
