"""Results, and their Markdown tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from benchmarks.harness import heading, row

SCALES = {"ms": 1e3, "MB": 1e-6}


@dataclass(frozen=True)
class Race:
    """Seconds, or bytes, of Facespan and of each baseline."""

    task: str
    ours: float
    baselines: dict[str, float] = field(default_factory=dict)
    unit: str = "ms"


def amount(value: float, unit: str = "ms") -> str:
    scaled = value * SCALES[unit]
    return f"{scaled:,.{0 if scaled >= 20 else 1}f} {unit}"


def print_races(races: Iterable[Race]) -> None:
    heading("task", "Facespan", "baseline", "baseline takes", "baseline / Facespan")
    for race in races:
        first = [race.task, amount(race.ours, race.unit)]
        if not race.baselines:
            row(*first, "", "", "")
        for name, value in race.baselines.items():
            row(*first, name, amount(value, race.unit), f"{value / race.ours:.2f}")
            first = ["", ""]
