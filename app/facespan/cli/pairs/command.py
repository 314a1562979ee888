"""Score each pair, and report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespan.cli.enrolling.folders import Skipped
from facespan.cli.faces import FaceReader
from facespan.cli.output import angle, count, facts, note, print_json, say, table
from facespan.cli.pairs.lists import Pair, Side, read_pairs
from facespan.cli.pairs.roc import Roc, roc
from facespan.cli.temporary_server import any_server
from facespan.client.options import SpaceOptions
from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.matching import ONE_AGAINST_ONE, Criterion, compare
from facespan.errors import Invalid
from facespan.subspace.basis import Subspace, estimate
from facespan.tabular import writer

HEADER = ("left", "right", "same", "angle", "false_match_chance", "decision")
MAX_SKIPPED_SHOWN = 20


@dataclass(frozen=True)
class Score:
    """A pair with a side that `compare` refuses has no angle, and is no match."""

    left: str
    right: str
    same: bool
    angle: float | None = None
    false_match_chance: float | None = None
    decision: str = "unknown"


def compare_pairs(
    file: Path,
    images: Path | None,
    out: Path | None,
    settings: SpaceOptions,
    as_json: bool,
    false_match_rate: float | None = None,
) -> None:
    other_options = {"mirror", "preprocess", "mapper"} & {k for k, v in settings.items() if v}
    if settings.get("space") not in (None, "embedding") or other_options:
        raise Invalid(
            "--pairs works in the space embedding. For the others, use facespan evaluate."
        )
    if not 0 < (rate := ONE_AGAINST_ONE if false_match_rate is None else false_match_rate) < 1:
        raise Invalid(f"--false-match-rate is between 0 and 1, not {rate}.")
    if out and (not out.parent.is_dir() or out.resolve() == file.resolve()):
        raise Invalid(f"--out must be in a folder that exists, and not the list itself: {out}.")
    listed = read_pairs(file, images or file.parent)
    sides = dict.fromkeys(side for pair in listed.pairs for side in (pair.left, pair.right))
    sets: dict[Side, Subspace | None] = {}
    skipped: dict[str, Skipped] = {}
    with any_server() as client:
        reader = FaceReader(client, settings.get("model"), settings.get("crop"))
        statistics = reader.statistics()
        model, rule = ImpostorModel(statistics), statistics.rule(settings.get("rank") or "auto")
        for side, (faces, left_out) in zip(
            sides, reader.read_sets([s.files for s in sides]), strict=True
        ):
            sets[side] = estimate(faces, rule) if faces else None
            skipped |= {str(each.file): each for each in left_out}
    scores = [_score(pair, sets[pair.left], sets[pair.right], model, rate) for pair in listed.pairs]
    same = np.array([score.same for score in scores])
    angles = np.array([np.pi / 2 if score.angle is None else score.angle for score in scores])
    figures = roc(angles, same, listed.folds) if same.any() and not same.all() else None
    if out:
        with out.open("w", newline="", encoding=writer.ENCODING) as output:
            writer.write_table(output, HEADER, (_row(score) for score in scores))
    if as_json:
        print_json(
            {
                "false_match_rate": rate,
                "roc": figures,
                "pairs": scores,
                "skipped": [*skipped.values()],
            }
        )
    else:
        note(
            *(
                f"Left out {each.file}: {each.reason}"
                for each in [*skipped.values()][:MAX_SKIPPED_SHOWN]
            )
        )
        _show(scores, figures, rate)


def _score(
    pair: Pair, left: Subspace | None, right: Subspace | None, model: ImpostorModel, rate: float
) -> Score:
    listed = pair.left.name, pair.right.name, pair.same
    if not (left and right):
        return Score(*listed)
    compared = compare(model, left, [right])
    decision = "match" if compared.decide(Criterion(rate)).passing else "unknown"
    return Score(*listed, float(compared.angles[0]), compared.chances()[0], decision)


def _row(score: Score) -> tuple[object, ...]:
    measured = score.angle, score.false_match_chance, score.decision
    return score.left, score.right, int(score.same), *measured


def _show(scores: Sequence[Score], figures: Roc | None, rate: float) -> None:
    genuine = [score.decision == "match" for score in scores if score.same]
    impostors = [score.decision == "match" for score in scores if not score.same]
    say(f"{count(len(genuine), 'genuine pair')} and {count(len(impostors), 'impostor pair')}")
    if faceless := sum(score.angle is None for score in scores):
        say(f"Pairs in which a side was refused, counted as non-matches: {faceless:,}")
    say(
        f"At a false match rate of {100 * rate:g}%, compare matches {sum(genuine):,} of the "
        f"genuine pairs and {sum(impostors):,} of the impostor pairs."
    )
    if figures is None:
        note("ROC figures need both genuine and impostor pairs.")
        return
    accuracy = figures.accuracy and f"{figures.accuracy:.2%} +/- {figures.accuracy_error:.2%}"
    say("")
    facts(
        {
            "Area under the ROC curve": f"{figures.auc:.4f}",
            "Equal error rate (EER)": f"{figures.equal_error_rate:.2%}",
            "Accuracy over the folds": accuracy,
        }
    )
    if figures.points:
        say("")
        table(
            ["False match rate", "True match rate", "Threshold"],
            [
                (f"{100 * p.false_match_rate:g}%", f"{p.true_match_rate:.2%}", angle(p.threshold))
                for p in figures.points
            ],
        )
