"""How the commands that decide show a decision, and the options that they share."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import typer
from typer import Option

from facespan.cli.failures import Code
from facespan.cli.output import angle, note
from facespan.schemas.matching import Cause, Decision, Outcome, Ranking
from facespan.schemas.sets import InputReport

TopK = Annotated[int, Option("--top-k", "-k", metavar="N", help="How many candidates to give.")]
CheckLiveness = Annotated[
    bool, Option("--liveness", help="Name someone only if the set is judged to be live.")
]

VERDICTS: dict[Decision, str] = {
    "match": "Match",
    "unknown": "No match",
    "uncalibrated": "No decision",
}
ADVICE: dict[Cause | None, str] = {
    "too_few_subjects": "The option for that is --max-angle.",
    "not_aligned": "The option for that is --crop detect.",
}
DECIDED = ("Decision", "Subject", "Angle", "Threshold", "False match chance")
# Nothing was measured at smaller chances, so more digits would claim too much.
SMALLEST_CHANCE = 1e-6
LARGEST_CHANCE = 0.5


def odds(chance: float | None) -> str:
    """A chance as people say it, such as "1 in 4,200"."""
    if chance is None:
        return "-"
    if chance < SMALLEST_CHANCE:
        return "under 1 in a million"
    if chance > LARGEST_CHANCE:
        return "over 1 in 2"
    return f"1 in {float(f'{1 / chance:.2g}'):,.0f}"


def explanation(outcome: Outcome) -> list[str]:
    """Lines that say why there is no match, and how often a stranger would come this near."""
    lines = [f"{outcome.reason} {ADVICE.get(outcome.cause, '')}".strip()] if outcome.reason else []
    if outcome.false_match_chance is not None:
        rate = outcome.false_match_rate
        needed = f" A match needs {odds(rate)} or less." if rate else ""
        chance = odds(outcome.false_match_chance)
        lines.append(f"The chance that a stranger comes this near is {chance}.{needed}")
    return lines


def decided(ranking: Ranking) -> tuple[str, str | None, str, str, str]:
    """The cells of DECIDED. Unless it is a match, the nearest subject goes unnamed."""
    named = [each for each in ranking.candidates if each.subject == ranking.subject]
    best = next(iter(named or ranking.candidates), None)
    nearest, threshold = (best.angle, best.threshold) if best else (None, None)
    chance = odds(ranking.false_match_chance)
    return ranking.decision, ranking.subject, angle(nearest), angle(threshold), chance


def note_left_out(inputs: Sequence[InputReport]) -> None:
    note(*(f"Left out {each.name}: {each.detail}" for each in inputs if each.status != "used"))
    note(*(f"{e.name}: {e.detail}" for e in inputs if e.status == "used" and e.detail))


def exit_unless_match(decisions: Iterable[Decision]) -> None:
    if "match" not in decisions:
        raise typer.Exit(Code.NO)
