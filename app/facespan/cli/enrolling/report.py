"""What became of the people and files of an enrollment."""

from collections.abc import Callable, Sequence
from dataclasses import astuple

import typer

from facespan.cli.enrolling.bulk import Outcome
from facespan.cli.enrolling.folders import People
from facespan.cli.failures import Code
from facespan.cli.output import count, print_json, say, table


def finish(gallery: str, people: People, outcomes: list[Outcome], as_json: bool) -> None:
    """Print what became of everyone, and exit with 1 if someone was not enrolled."""
    outcomes.sort(key=lambda outcome: outcome.subject)
    if as_json:
        left_out = {"skipped": people.skipped, "unused_rows": people.unused_rows}
        print_json({"gallery": gallery, "subjects": outcomes, **left_out})
    else:
        report(people, outcomes)
    if people.unused_rows or any(outcome.error for outcome in outcomes):
        raise typer.Exit(Code.NO)


def report(people: People, outcomes: Sequence[Outcome], write: Callable[..., None] = say) -> None:
    skipped = [*people.skipped, *(each for outcome in outcomes for each in outcome.skipped)]
    failed = [outcome for outcome in outcomes if outcome.error]
    added = sum(outcome.added for outcome in outcomes)
    known = sum(outcome.already_enrolled for outcome in outcomes)
    write(
        f"Enrolled {count(len(outcomes) - len(failed), 'subject')}: {count(added, 'file')} added, "
        f"{known:,} there already, {len(skipped):,} skipped."
    )
    if updated := sum(outcome.metadata_updated for outcome in outcomes):
        write(f"Updated the metadata of {count(updated, 'subject')}.")
    if named := sum(outcome.visits_named for outcome in outcomes):
        write(f"Named {count(named, 'earlier visit')}.")
    if people.unused_rows:
        table(
            ["Row", "Subject", "File", "Why it was not used"],
            map(astuple, people.unused_rows),
            write,
        )
    if skipped:
        table(["Skipped", "Why"], ((each.file, each.reason) for each in skipped), write)
    if partly_read := [(e.file, e.reason) for outcome in outcomes for e in outcome.partly_read]:
        table(["Used in part", "Why"], partly_read, write)
    if failed:
        rows = ((each.subject, each.error) for each in failed)
        table(["Not enrolled", "Why"], rows, write)
    pairs = {tuple(sorted([each.subject, o])) for each in outcomes for o in each.also_matches}
    names = {tuple(sorted([each.subject, o])) for each in outcomes for o in each.similar_names}
    write(
        *(f"The names {one!r} and {other!r} are almost the same." for one, other in sorted(names))
    )
    write(*(f"{one} and {other} seem to be the same person." for one, other in sorted(pairs)))
