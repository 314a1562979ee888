"""The common calls, as each interface makes them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.galleries import fill
from benchmarks.speed.timing import Call
from facespan.client.sets import body
from testkit import datasets
from testkit.live import Server

NEW = "NEW"
"""In a path or a command, this stands for a name that has not been used yet."""
TRANSFERRED = 10_000


@dataclass(frozen=True)
class Feature:
    name: str
    http: Call
    client: Callable[[str], object]
    """Takes the new name."""
    cli: Sequence[object]


def features(server: Server, folder: Path, seed: int) -> Iterator[Feature]:
    client = server.client
    people, gallery, scratch = inputs.people(seed), client.gallery(), client.gallery("new").create()
    for name, photos in people.items():
        gallery.enroll(name, photos[:4], force=True)
    photo, clip = next(iter(people.values()))[-1], datasets.grid_clips()[seed % 6]
    post = partial(Call.of, client.http, "POST")

    yield Feature(
        "enroll a photo",
        post(f"{scratch.path}/subjects/{NEW}/samples", **body(files=photo)),
        lambda new: scratch.enroll(new, photo),
        ["enroll", "--gallery", scratch.name, "--subject", NEW, photo],
    )
    for name, file in ("a photo", photo), ("a 3-second clip", clip):
        yield Feature(
            f"identify {name}",
            post(f"{gallery.path}/identify", **body(files=file)),
            lambda _, file=file: gallery.identify(file),
            ["identify", file],
        )
    yield Feature(
        "record it as a visit",
        post(f"{gallery.path}/visits?camera=door", **body(files=clip)),
        lambda _: gallery.visits.post("door", clip),
        ["watch", clip, "--camera", NEW],
    )
    yield Feature(
        "search for a photo",
        post(f"{gallery.path}/search", **body(files=photo)),
        lambda _: gallery.search(photo),
        ["search", photo, "--gallery", gallery.name],
    )

    large, backup = fill(server, TRANSFERRED, seed), folder / "backup.ndjson"
    yield Feature(
        f"export {large.export_to(backup):,} subjects",
        Call.of(client.http, "GET", f"{large.path}/export"),
        lambda _: large.export_to(backup),
        ["export", "--gallery", large.name, backup],
    )
    yield Feature(
        "import them",
        post(f"/v1/galleries/{NEW}/import", content=backup.read_bytes()),
        lambda new: client.gallery(new).import_(backup),
        ["import", "--gallery", NEW, backup],
    )
