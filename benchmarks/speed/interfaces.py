"""Time each feature as a bare HTTP call, through the client and through the command line."""

import subprocess
import sys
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


def print_table(folder: Path, seed: int) -> None:
    heading("feature", "HTTP", "client", "command")
    with Server(folder, models=MODELS) as server:
        for number, feature in enumerate(features(server, folder, seed)):
            row(feature.name, *map(amount, _time(server, feature, f"f{number}")))


def _time(server: Server, feature: Feature, prefix: str) -> tuple[float, float, float]:
    wire = Wire(server.port)

    def over_http(new: str) -> None:
        wire.send(replace(feature.http, target=feature.http.target.replace(NEW, new)))

    def by_command(new: str) -> None:
        _run(server, [new if word == NEW else word for word in feature.cli])

    return (
        median(lambda run: over_http(f"{prefix}-http-{run}")),
        median(lambda run: feature.client(f"{prefix}-client-{run}")),
        median(lambda run: by_command(f"{prefix}-cli-{run}")),
    )


def _run(server: Server, words: Sequence[object]) -> None:
    done = subprocess.run([FACESPAN, *map(str, words)], env=server.env, capture_output=True)
    if done.returncode > NO_MATCH:
        raise RuntimeError(done.stderr.decode())
