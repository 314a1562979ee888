"""Each feature, on a small input and a large one, as each interface asks for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.speed import inputs
from benchmarks.speed.galleries import fill
from benchmarks.speed.timing import Call
from facespan.client import Client, Gallery
from facespan.client.sets import body
from testkit import datasets
from testkit.live import Server

NEW = "NEW"
"""In a path or a command, this stands for a name that has not been used yet."""


@dataclass(frozen=True)
class Feature:
    name: str
    http: Call
    client: Callable[[str], object]
    """Takes the new name."""
    cli: Sequence[object] = ()
    """Empty if there is no such command."""
    trains: bool = False


def features(server: Server, folder: Path, seed: int) -> Iterator[Feature]:
    client, people = server.client, inputs.people(seed)
    for name, photos in people.items():
        client.gallery().enroll(name, photos[:4], force=True)
    name, photos = next(iter(people.items()))
    phone = [folder / f"phone-{photo.name}" for photo in photos[:5]]
    for file, photo in zip(phone, photos, strict=False):
        file.write_bytes(inputs.phone_photo(photo))

    yield from _matching(client, name, "1 LFW photo", photos[-1:])
    yield from _matching(client, name, "5 12 MP JPEGs", phone)
    yield from _video(client, datasets.grid_clips()[seed % 6])
    for subjects in (100, 10_000):
        yield from _bulk(client, fill(server, subjects, seed), folder / f"{subjects}.ndjson")
    for subjects in (4, 38):
        yield _training(client, *inputs.write_training_set(folder, subjects))


def _post(client: Client, path: str, **request: Any) -> Call:
    return Call.of(client.http, "POST", path, **request)


def _matching(client: Client, subject: str, size: str, photos: list[Path]) -> Iterator[Feature]:
    gallery, scratch = client.gallery(), client.gallery("scratch").create()
    files, first = body(files=photos), photos[0]
    yield Feature(
        f"enroll {size}",
        _post(client, f"{scratch.path}/subjects/{NEW}/samples", **files),
        lambda new: scratch.enroll(new, photos),
        ["enroll", "--gallery", scratch.name, "--subject", NEW, *photos],
    )
    yield Feature(
        f"identify {size}",
        _post(client, f"{gallery.path}/identify", **files),
        lambda _: gallery.identify(photos),
        ["identify", *photos],
    )
    yield Feature(
        "the same with `liveness=true`",
        _post(client, f"{gallery.path}/identify?liveness=true", **files),
        lambda _: gallery.identify(photos, liveness=True),
        ["identify", "--liveness", *photos],
    )
    yield Feature(
        f"verify {size}",
        _post(client, f"{gallery.path}/subjects/{subject}/verify", **files),
        lambda _: gallery.verify(subject, photos),
        ["verify", subject, *photos],
    )
    yield Feature(
        f"compare 2 {'12 MP JPEGs' if len(photos) > 1 else 'LFW photos'}",
        _post(client, "/v1/compare", **body(left=first, right=photos[-1])),
        lambda _: client.compare(first, photos[-1]),
        ["compare", first, photos[-1]],
    )
    yield Feature(
        f"features of {size}",
        _post(client, "/v1/features", **files),
        lambda _: client.features(photos),
        ["features", *photos],
    )
    yield Feature(
        f"faces of {size}", _post(client, "/v1/faces", **files), lambda _: client.faces(photos)
    )


def _video(client: Client, clip: Path) -> Iterator[Feature]:
    gallery, crowd = client.gallery(), datasets.DATA / "video" / "walk_past.mp4"
    yield Feature(
        "identify a 3-second clip",
        _post(client, f"{gallery.path}/identify", **body(files=clip)),
        lambda _: gallery.identify(clip),
        ["identify", clip],
    )
    yield Feature(
        "identify-all in walk_past.mp4",
        _post(client, f"{gallery.path}/identify-all", **body(files=crowd)),
        lambda _: gallery.identify_all(crowd),
        ["identify-all", crowd],
    )
    yield Feature(
        "record a visit from a 3-second clip",
        _post(client, f"{gallery.path}/visits?camera=door", **body(files=clip)),
        lambda _: gallery.visits.post("door", clip),
        ["watch", clip, "--camera", NEW],
    )
    yield Feature(
        "list those visits",
        Call.of(client.http, "GET", f"{gallery.path}/visits"),
        lambda _: list(gallery.visits.find()),
        ["visits"],
    )


def _bulk(client: Client, gallery: Gallery, backup: Path) -> Iterator[Feature]:
    size = f"{gallery.export_to(backup):,} subjects"
    yield Feature(
        f"evaluate {size}",
        _post(client, f"{gallery.path}/evaluate"),
        lambda _: gallery.evaluate(),
        ["evaluate", "--gallery", gallery.name, "--out", backup.with_name("plots")],
    )
    yield Feature(
        f"export {size}",
        Call.of(client.http, "GET", f"{gallery.path}/export"),
        lambda _: gallery.export_to(backup),
        ["export", "--gallery", gallery.name, backup],
    )
    yield Feature(
        f"import {size}",
        _post(client, f"/v1/galleries/{NEW}/import", content=backup.read_bytes()),
        lambda new: client.gallery(new).import_(backup),
        ["import", "--gallery", NEW, backup],
    )


def _training(client: Client, images: Path, labels: Path) -> Feature:
    form = {"files": images.read_bytes(), "labels": labels.read_bytes()}
    return Feature(
        f"train on {len(labels.read_text().splitlines()) - 1:,} Yale images",
        _post(client, "/v1/mappers", params={"name": NEW, "crop": "aligned"}, files=form),
        lambda new: client.mapper(new).train(images, labels, crop="aligned").wait(),
        ["mapper", "train", NEW, images, "--labels", labels, "--crop", "aligned"],
        trains=True,
    )
