"""facespan visits"""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from facespan.cli.options import AsJson, InGallery
from facespan.cli.output import local_time, note, print_json, table, write_csv
from facespan.client import Client
from facespan.client.visits import Filter
from facespan.errors import Invalid
from facespan.schemas.liveness import Verdict
from facespan.schemas.matching import Decision
from facespan.schemas.visits import Visit

SHOWN = 100
COLUMNS = (
    "started_at",
    "ended_at",
    "camera",
    "subject",
    "decision",
    "liveness",
    "visitor",
    "id",
    "cause",
)
DAILY_COLUMNS = ("day", "subject", "first_seen", "last_seen", "visits", "liveness_unsure")

Row = tuple[Sequence[object], dict[str, Any]]
"""The cells of a row, and its subject's metadata."""


def visits(
    gallery: InGallery = "default",
    camera: Annotated[str | None, Option(metavar="NAME", help="Only this camera's.")] = None,
    subject: Annotated[str | None, Option(metavar="NAME", help="Only this subject's.")] = None,
    resembling: Annotated[
        bool, Option("--resembling", help="With --subject: also while suspended, and prints.")
    ] = False,
    decision: Annotated[Decision | None, Option(help="Only those with this decision.")] = None,
    liveness: Annotated[Verdict | None, Option(help="Only those with this verdict.")] = None,
    since: Annotated[
        str | None, Option(metavar="TIME", help="From 2030-05-17, 2030-05-17T08:00 or today.")
    ] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="Up to this time, or day.")] = None,
    daily: Annotated[
        bool, Option("--daily", help="First and last seen, for each subject and day.")
    ] = False,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write a CSV file, or - for standard output.")
    ] = None,
    limit: Annotated[
        int | None,
        Option(metavar="N", min=1, help=f"The latest N rows.  [default: {SHOWN} in a table]"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List who came, latest first. Times are in this machine's time zone."""
    start, end = parse_time(since, "--since"), parse_time(until, "--until", whole_day=True)
    with Client() as client:
        stored = client.gallery(gallery).visits
        wanted = Filter(
            camera=camera,
            subject=subject,
            resembling=resembling,
            decision=decision,
            liveness=liveness,
            since=start,
            until=end,
        )
        if (earliest := start or end) and earliest < (kept := stored.kept_since(**wanted)):
            note(f"Retention may have erased visits from before {local_time(kept)}.")
        found = stored.find(**wanted)
        columns, rows = (DAILY_COLUMNS, _daily(found)) if daily else (COLUMNS, map(_row, found))
        if csv:
            _write_csv(csv, columns, list(islice(rows, limit)))
        elif as_json:
            records = (dict(zip(columns, row, strict=True)) for row, _ in rows) if daily else found
            print_json(list(islice(records, limit)))
        else:
            header = [column.replace("_", " ").capitalize() for column in columns]
            table(header, (row for row, _ in islice(rows, limit or SHOWN)))
            if not limit and next(rows, None):
                note(f"These are the latest {SHOWN}. Use --limit, --since or --csv for more.")


def parse_time(text: str | None, option: str, *, whole_day: bool = False) -> datetime | None:
    """With `whole_day`, a day without a time stands for its end."""
    if text is None:
        return None
    days_ago = {"today": 0, "yesterday": 1}.get(text.strip().lower())
    if days_ago is not None:
        text = str(datetime.now().astimezone().date() - timedelta(days_ago))
    try:
        if len(text := text.strip()) <= len("2030-05-17"):
            day = date.fromisoformat(text) + timedelta(whole_day)
            return datetime.combine(day, time()).astimezone()
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise Invalid(
            f"{option} takes a time such as 2030-05-17, 2030-05-17T08:00 or today, not {text!r}."
        ) from None


def _row(visit: Visit) -> Row:
    return (
        local_time(visit.started_at),
        local_time(visit.ended_at),
        visit.camera,
        visit.subject,
        visit.decision,
        visit.liveness.verdict,
        visit.visitor,
        visit.id,
        visit.cause,
    ), visit.metadata


def _daily(found: Iterable[Visit]) -> Iterator[Row]:
    """A visit counts for the day on which it starts."""
    days: dict[tuple[date, str], tuple[datetime, datetime, int, int]] = {}
    metadata: dict[str, dict[str, Any]] = {}
    for visit in found:
        if visit.subject is not None:
            metadata[visit.subject] = visit.metadata
            key = visit.started_at.astimezone().date(), visit.subject
            first, last, number, unsure = days.get(key, (visit.started_at, visit.ended_at, 0, 0))
            first, last = min(first, visit.started_at), max(last, visit.ended_at)
            days[key] = first, last, number + 1, unsure + (visit.liveness.verdict == "unsure")
    for day, subject in sorted(days, key=lambda key: (-key[0].toordinal(), key[1])):
        first, last, number, unsure = days[day, subject]
        yield (
            (str(day), subject, local_time(first), local_time(last), number, unsure),
            metadata[subject],
        )


def _write_csv(path: Path, columns: Sequence[str], rows: Sequence[Row]) -> None:
    """Each key of the subjects' metadata gets a column, after those that are always there."""
    keys = sorted({key for _, metadata in rows for key in metadata})
    header = [*columns, *(f"metadata.{key}" for key in keys)]
    cells = ([*row, *(_cell(metadata.get(key)) for key in keys)] for row, metadata in rows)
    write_csv(path, header, list(cells))


def _cell(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value
