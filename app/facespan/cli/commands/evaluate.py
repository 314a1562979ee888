"""facespan evaluate"""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli import options
from facespan.cli.enrolling.bulk import enroll_people
from facespan.cli.enrolling.folders import find_people
from facespan.cli.enrolling.report import report
from facespan.cli.output import angle, count, note, print_json, progress, say, table
from facespan.cli.temporary_server import any_server
from facespan.client import Client, Gallery
from facespan.client.options import SpaceOptions
from facespan.errors import Invalid
from facespan.schemas.evaluation import ErrorRates, Evaluation, OperatingPoint, OwnRate, Share

# Should this command be killed outright, the server erases the faces by itself after this long.
RETENTION_DAYS = 1


def evaluate(
    folder: Annotated[
        Path | None,
        Argument(exists=True, file_okay=False, help="A folder for each person is in it."),
    ] = None,
    gallery: Annotated[
        str | None,
        Option(
            "--gallery", "-g", metavar="NAME", help="If no folder is given.  [default: default]"
        ),
    ] = None,
    out: Annotated[
        Path, Option("--out", "-o", metavar="DIR", file_okay=False, help="Where the plots go.")
    ] = Path("evaluation"),
    enroll_size: Annotated[int | None, Option(metavar="N", help="Images to enroll.")] = None,
    probe_size: Annotated[int | None, Option(metavar="N", help="Images to probe with.")] = None,
    draws: Annotated[int | None, Option(metavar="N", help="How often to draw the sets.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="For other draws.")] = None,
    false_match_rate: Annotated[
        list[float] | None, Option(metavar="RATE", help="Where to count errors. Can be repeated.")
    ] = None,
    group_by: Annotated[
        str | None, Option(metavar="KEY", help="Split the rates by this column of the roster.")
    ] = None,
    space: options.Space = None,
    crop: options.Cropping = None,
    rank: options.Ranked = None,
    mirror: options.Mirror = None,
    preprocess: options.Preprocess = None,
    mapper: options.SpaceMapper = None,
    model: options.EmbeddingModel = None,
    as_json: options.AsJson = False,
) -> None:
    """Match random, disjoint sets of each person, and find duplicates and wrong labels.

    A folder is enrolled in a temporary gallery, in the space that the options from --space on
    describe. If no server is running, a temporary one is started.
    """
    settings = options.space_options(space, crop, rank, mirror, preprocess, mapper, model)
    if folder and gallery:
        raise Invalid("Evaluate either a folder or a gallery, not both.")
    if not folder and any(value is not None for value in settings.values()):
        raise Invalid("A gallery has its own space. The options from --space on are for a folder.")
    with ExitStack() as stack:
        if folder:
            target = stack.enter_context(_enrolled(folder, settings))
        else:
            target = stack.enter_context(Client()).gallery(gallery or "default")
        with progress("Evaluating", None):
            result = target.evaluate(
                enroll_size=enroll_size,
                probe_size=probe_size,
                draws=draws,
                seed=seed,
                false_match_rate=false_match_rate,
                group_by=group_by,
            )
    if as_json:
        print_json(result)
    else:
        say(result.summary, bold=True)
        _show_angles(result)
        _show_rates(result)
        _show_groups(result)
        _show_suspects(result)
    if result.plots:
        out.mkdir(parents=True, exist_ok=True)
        (out / "box.svg").write_text(result.plots.box, "utf-8")
        (out / "det.svg").write_text(result.plots.det, "utf-8")
        note(f"The plots are {out / 'box.svg'} and {out / 'det.svg'}.")


@contextmanager
def _enrolled(folder: Path, settings: SpaceOptions) -> Iterator[Gallery]:
    people = find_people(folder)
    with any_server() as client, ExitStack() as stack:
        gallery = client.gallery(f"evaluation-{secrets.token_hex(6)}")
        gallery.create(**settings, retention_days=RETENTION_DAYS)
        stack.callback(gallery.erase)
        # Forced, since a wrong label that is left out now could not be found later.
        report(people, list(enroll_people(gallery, people, force=True)), note)
        yield gallery


def _show_angles(result: Evaluation) -> None:
    if not (result.match and result.non_match):
        return
    say(
        "",
        f"{count(result.subjects, 'subject')}, {result.enroll_size} enrolled against "
        f"{result.probe_size} as the probe, {count(result.draws, 'draw')}",
        f"Rank-1: {result.rank1:.1%}",
        f"Overlaps: {result.overlaps:,} of {result.match.count:,} reach the nearest non-match",
        "",
    )
    spreads = [
        (name, f"{each.count:,}", *map(angle, [each.minimum, each.median, each.maximum]))
        for name, each in [("match", result.match), ("non-match", result.non_match)]
    ]
    table(["Angles", "Count", "Least", "Median", "Most"], spreads)


def _show_rates(result: Evaluation) -> None:
    if result.at_own_rate:
        rates: list[OwnRate | ErrorRates] = [result.at_own_rate, *result.error_rates]
        points = {("identify", e.identify) for e in rates} | {("verify", e.verify) for e in rates}
        rows = sorted((call, point.false_match_rate, point) for call, point in points if point)
        say("")
        table(
            ["Call", "False match rate", "Missed", "Strangers named", "Threshold"],
            [(call, rate, *_cells(point)) for call, rate, point in rows],
        )


def _show_groups(result: Evaluation) -> None:
    rows = [
        (
            group.value or "(none)",
            group.subjects,
            call,
            _share(point.misses),
            _share(point.false_matches),
            "over the rate" if point.is_over_rate else "too small" if group.too_small else "",
        )
        for group in result.groups
        for call, point in [("identify", group.identify), ("verify", group.verify)]
    ]
    if rows:
        say("")
        table(["Group", "Subjects", "Call", "Missed", "Strangers named", ""], rows)


def _cells(point: OperatingPoint) -> tuple[str, str, str]:
    return _share(point.misses), _share(point.false_matches), angle(point.threshold)


def _share(share: Share | None) -> str:
    if share is None:
        return "not measured"
    rate, low, high = (f"{100 * each:.3g}%" for each in (share.rate, share.low, share.high))
    return f"{rate} ({low} to {high})"


def _show_suspects(result: Evaluation) -> None:
    say("")
    if not result.duplicates and not result.mislabels:
        say("No duplicate subject or wrong label is suspected.")
    if result.duplicates:
        table(
            ["Suspected duplicate", "Of", "Angle"],
            [(*each.subjects, angle(each.angle)) for each in result.duplicates],
        )
    if result.mislabels:
        table(
            ["Suspected wrong label", "File", "Sample", "Angle", "Resembles"],
            [(e.subject, e.name, e.sample, angle(e.angle), e.resembles) for e in result.mislabels],
        )
