"""Score each pair, and report."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facespan.cli.enrolling.folders import Skipped
from facespan.cli.faces import FaceReader, as_samples, concatenated
from facespan.cli.output import angle, count, facts, note, print_json, say, table
from facespan.cli.pairs.lists import Pair, Side, read_pairs
from facespan.cli.pairs.roc import Roc, roc
from facespan.cli.temporary_server import any_server
from facespan.client.options import SpaceOptions
from facespan.decisions.impostors import ImpostorModel
from facespan.decisions.naming import ONE_AGAINST_ONE
from facespan.decisions.screening import doubtful
from facespan.decisions.statistics import ScoreStatistics
from facespan.errors import Invalid
from facespan.subspace.angles import principal_angles
from facespan.subspace.basis import BasisRule, SampleSet, Subspace, estimate
from facespan.tabular import writer

HEADER = ("left", "right", "same", "angle", "false_match_chance", "decision")
MAX_SKIPPED_SHOWN = 20


@dataclass(frozen=True)
class Score:
    """A pair with a faceless side has no angle, and is no match."""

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
    statistics, faces, skipped = _read_files(list(sides), settings)
    rule = BasisRule(settings.get("rank") or "auto", by_quality=True)
    sets = {side: _subspace(side, faces, statistics, rule) for side in sides}
    model = ImpostorModel(statistics)
    scores = [_score(pair, sets[pair.left], sets[pair.right], model, rate) for pair in listed.pairs]
    same = np.array([score.same for score in scores])
    angles = np.array([np.pi / 2 if score.angle is None else score.angle for score in scores])
    figures = roc(angles, same, listed.folds) if same.any() and not same.all() else None
    if out:
        with out.open("w", newline="", encoding=writer.ENCODING) as output:
            writer.write_table(output, HEADER, (_row(score) for score in scores))
    if as_json:
        print_json({"false_match_rate": rate, "roc": figures, "pairs": scores, "skipped": skipped})
    else:
        note(*(f"Left out {each.file}: {each.reason}" for each in skipped[:MAX_SKIPPED_SHOWN]))
        _show(scores, figures, rate)


def _read_files(
    sides: Sequence[Side], settings: SpaceOptions
) -> tuple[ScoreStatistics, dict[Path, SampleSet], list[Skipped]]:
    """The main person's faces in each file. Each is sent once, however many pairs it is in."""
    files = list(dict.fromkeys(file for side in sides for file in side.files))
    faces, skipped = {}, []
    with any_server() as client:
        reader = FaceReader(client, settings.get("model"), settings.get("crop"))
        statistics = reader.statistics()
        for file, found in reader.read(files, everyone=False):
            if isinstance(found, Skipped):
                skipped.append(found)
            else:
                faces[file] = as_samples(found)
    return statistics, faces, skipped


def _subspace(
    side: Side, faces: dict[Path, SampleSet], statistics: ScoreStatistics, rule: BasisRule
) -> Subspace | None:
    """As in `compare`, another person's face is left out. A set with no majority is kept whole."""
    if not (files := [faces[file] for file in side.files if file in faces]):
        return None
    samples = concatenated(files)
    others = doubtful(statistics, samples)
    return estimate(samples if others.all() else samples.take(~others), rule)


def _score(
    pair: Pair, left: Subspace | None, right: Subspace | None, model: ImpostorModel, rate: float
) -> Score:
    listed = pair.left.name, pair.right.name, pair.same
    if not (left and right and (impostors := model.between(left, [right]))):
        return Score(*listed)
    nearest = float(principal_angles(left.basis, right.basis)[0])
    chance = float(impostors.chance([nearest])[0])
    return Score(*listed, nearest, chance, "match" if chance <= rate else "unknown")


def _row(score: Score) -> tuple[object, ...]:
    measured = score.angle, score.false_match_chance, score.decision
    return score.left, score.right, int(score.same), *measured


def _show(scores: Sequence[Score], figures: Roc | None, rate: float) -> None:
    genuine = [score.decision == "match" for score in scores if score.same]
    impostors = [score.decision == "match" for score in scores if not score.same]
    say(f"{count(len(genuine), 'genuine pair')} and {count(len(impostors), 'impostor pair')}")
    if faceless := sum(score.angle is None for score in scores):
        say(f"Pairs in which a side has no face, counted as non-matches: {faceless:,}")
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
