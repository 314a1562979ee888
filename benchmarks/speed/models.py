"""Added models, rebuilds and POST /v1/faces."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import orjson

from benchmarks.harness import heading, row
from benchmarks.speed.report import Race, print_races
from benchmarks.speed.timing import Call, in_turns, latency, median, once
from facespan.client import Client
from facespan.models import graphs, sface
from facespan.models.cards import DEFAULT_MODEL, default_card
from facespan.models.embedder import Run
from facespan.models.runtime import CPU, Network
from testkit import datasets
from testkit.added_model import add_second_model
from testkit.drills.usage import spending
from testkit.embeddings import SECOND_MODEL, SECOND_MODEL_FILE
from testkit.live import KEY, Server
from testkit.shell import Shell

SIZES = (1_000, 10_000)
PEOPLE, PHOTOS_EACH = 20, 5
BLANK = np.zeros((1, 3, 112, 112), np.float32)


def print_tables(folder: Path, _seed: int) -> None:
    models = folder / "models"
    adding = once(lambda: add_second_model(models))
    networks = {
        SECOND_MODEL: graphs.embedder(SECOND_MODEL_FILE.read_bytes(), CPU),
        DEFAULT_MODEL: sface.load((models / default_card().file).read_bytes(), CPU),
    }
    as_exported = Network(SECOND_MODEL_FILE.read_bytes())
    adapted, plain = in_turns(
        lambda: median(lambda _: networks[SECOND_MODEL](BLANK)),
        lambda: median(lambda _: as_exported(BLANK)),
    )
    with Server(folder / "server", models=models) as server:
        print_races(
            [
                Race("`facespan models add`, 60 people", adding),
                Race("MobileFaceNet, one face", adapted, {"its file in ONNX Runtime": plain}),
                *faces(server, folder),
            ]
        )
        print_rebuilds(server, networks)


def faces(server: Server, folder: Path) -> Iterator[Race]:
    photos, facespan = datasets.lfw_singles(), Shell(folder, url=server.url, key=KEY)
    files = [("files", photo.read_bytes()) for photo in photos[:5]]
    for model in (DEFAULT_MODEL, SECOND_MODEL):
        call = Call.of(server.client.http, "POST", f"/v1/faces?model={model}", files=files)
        yield Race(f"faces of 5 photos over HTTP, {model}", latency(server.port, [[call]]))
    yield Race("faces of 500 photos, client", once(lambda: server.client.faces(photos[:500])))
    yield Race("`facespan models list`", median(lambda _: facespan("models", "list")))


def print_rebuilds(server: Server, networks: dict[str, Run]) -> None:
    """The network's own rate is that of one thread on each core, with nothing else to do."""
    heading(
        "rebuild",
        "samples a second",
        "share of the network's rate",
        "by CPU time",
        "rise of memory",
    )
    for size in SIZES:
        rebuild = server.client.rebuild(gallery_of(server.client, size))
        for model, network in networks.items():
            server.client.faces(datasets.lfw_singles()[0], model=model)  # Loads the network.
            before = alone(network)
            with spending(server) as spent:
                rebuild.start(model)
                time.sleep(0.8 * size * before[0])  # Asking all along would take from the cores.
                while rebuild.info().status == "running":
                    time.sleep(0.05)
            rebuild.wait()
            seconds, cpu_seconds = np.mean([before, alone(network)], axis=0)
            row(
                f"{size:,} samples to {model}",
                f"{size / spent['seconds']:.0f}",
                f"{size * seconds / spent['seconds']:.0%}",
                f"{size * cpu_seconds / spent['cpu_seconds']:.0%}",
                f"{spent['peak_rise_mb']:.0f} MB",
            )


def alone(network: Run, runs: int = 600) -> tuple[float, float]:
    """Seconds and CPU seconds for each face."""
    cpu = time.process_time()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        seconds = once(lambda: list(pool.map(network, [BLANK] * runs)))
    return seconds / runs, (time.process_time() - cpu) / runs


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
