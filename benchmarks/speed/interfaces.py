"""Time each feature as a bare HTTP call, through the client and through the command line."""

import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import heading, row
from benchmarks.speed.features import NEW, Feature, features
from benchmarks.speed.report import amount
from benchmarks.speed.timing import Wire, median
from testkit.datasets import MODELS
from testkit.live import Server

FACESPAN = Path(sys.executable).with_name("facespan")
NO_MATCH = 1
POLL_SECONDS = 0.02


def print_table(folder: Path, seed: int) -> None:
    heading("feature", "HTTP", "client", "CLI", "client / HTTP", "CLI / HTTP")
    with Server(folder, models=MODELS) as server:
        for number, feature in enumerate(features(server, folder, seed)):
            times = _time(server, feature, f"f{number}")
            ratios = (f"{seconds / times[0]:.2f}" if seconds else "" for seconds in times[1:])
            row(feature.name, *(amount(seconds) if seconds else "" for seconds in times), *ratios)
        row("`--help`", "", "", amount(median(lambda _: _run(server, ["--help"]))), "", "")


def _time(server: Server, feature: Feature, prefix: str) -> tuple[float, float, float]:
    wire = Wire(server.port)

    def over_http(new: str) -> None:
        wire.send(replace(feature.http, target=feature.http.target.replace(NEW, new)))
        while feature.trains and server.client.mapper(new).info().status == "training":
            time.sleep(POLL_SECONDS)

    def by_command(new: str) -> None:
        _run(server, [new if word == NEW else word for word in feature.cli])

    return (
        median(lambda run: over_http(f"{prefix}-http-{run}")),
        median(lambda run: feature.client(f"{prefix}-client-{run}")),
        median(lambda run: by_command(f"{prefix}-cli-{run}")) if feature.cli else 0,
    )


def _run(server: Server, words: Sequence[object]) -> None:
    done = subprocess.run([FACESPAN, *map(str, words)], env=server.env, capture_output=True)
    if done.returncode > NO_MATCH:
        raise RuntimeError(done.stderr.decode())
