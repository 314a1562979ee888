"""Results, and their Markdown tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median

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


def print_races(*runs: Iterable[Race]) -> None:
    """Of several runs of the same races, the medians, and the range of each ratio."""
    heading("task", "Facespan", "baseline", "ratio")
    for races in zip(*runs, strict=True):
        task, unit = races[0].task, races[0].unit
        first = [task, amount(median(race.ours for race in races), unit)]
        if not races[0].baselines:
            row(*first, "", "")
        for name in races[0].baselines:
            theirs = amount(median(race.baselines[name] for race in races), unit)
            row(*first, f"{name}, {theirs}", _ratio([r.baselines[name] / r.ours for r in races]))
            first = ["", ""]


def _ratio(ratios: Sequence[float]) -> str:
    extremes = f" ({min(ratios):.2f}-{max(ratios):.2f})" if len(ratios) > 1 else ""
    return f"{median(ratios):.2f}{extremes}"
