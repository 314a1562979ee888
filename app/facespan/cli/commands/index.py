"""facespan index"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespan.cli.options import AsJson, EmbeddingModel
from facespan.cli.output import count, note, print_json, progress, say
from facespan.client import Client, IndexSummary
from facespan.client.indexing.schemas import FileProblem


def index(
    folder: Annotated[str, Argument(help="Photos and videos, at any depth.")],
    gallery: Annotated[
        str,
        Option("--gallery", "-g", metavar="NAME", help="The archive, new or existing."),
    ],
    model: EmbeddingModel = None,
    retry: Annotated[
        bool, Option("--retry", help="Read again the files that were unreadable before.")
    ] = False,
    drop_missing: Annotated[
        bool,
        Option("--drop-missing", help="Drop missing files even if their disk seems unmounted."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add the faces of a folder's photos and videos to an archive, for `facespan search`.

    Run it again to add new and changed files, follow those that have moved, and drop those that
    are gone. It can be interrupted at any time. The originals are not changed.
    """
    with Client() as client, progress("Indexing", None) as show:
        try:
            summary = client.gallery(gallery).index(
                folder,
                model=model,
                retry=retry,
                drop_missing=drop_missing,
                on_progress=show,
                on_problem=_note_problem,
            )
        except (KeyboardInterrupt, SystemExit):
            note("Stopped. What was indexed is kept, so run again to go on.")
            raise
    if as_json:
        print_json({"gallery": gallery} | asdict(summary))
    else:
        _show(summary, Path(folder))


def _note_problem(problem: FileProblem) -> None:
    note(f"{'' if problem.status == 'used' else 'Skipped '}{problem.file}: {problem.reason}")


def _show(summary: IndexSummary, folder: Path) -> None:
    say(
        f"Read {summary.read:,} of the {count(summary.files, 'file')} in {folder}, and added "
        f"{count(summary.added, 'appearance')}."
    )
    for number, noun, sentence in [
        (summary.moved, "file", "Moved or copied, and not read again: {}."),
        (summary.dropped, "file", "Gone, and dropped from the archive: {}."),
        (summary.unreachable, "file", "Out of reach, and kept: {}. See --drop-missing."),
        (summary.kept_erased, "appearance", "Erased before, and left out: {}."),
        (summary.no_face, "file", "Without a face: {}."),
        (summary.unreadable, "file", "Unreadable: {}. Use --retry to read and list them again."),
    ]:
        if number:
            say(sentence.format(count(number, noun)))
