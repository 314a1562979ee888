"""facespan export and import"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, BinaryIO

from typer import Argument, Option

from facespan.cli.enrolling.bulk import prepare_gallery
from facespan.cli.enrolling.compreface import Collection, pull
from facespan.cli.enrolling.folders import People
from facespan.cli.enrolling.report import finish
from facespan.cli.options import AsJson, InGallery
from facespan.cli.output import cell, count, note, print_json, progress, say
from facespan.client import Client
from facespan.client.files import CHUNK_BYTES, as_path
from facespan.errors import Invalid
from facespan.schemas.transfer import ImportSummary, OnConflict

STREAM = Path("-")


def export(
    file: Annotated[Path, Argument(allow_dash=True, help="Where to, or - for standard output.")],
    gallery: InGallery = "default",
    as_json: AsJson = False,
) -> None:
    """Back up a gallery as NDJSON. It holds biometric data, so only you can read the file.

    A file that exists is replaced only once the new one is complete.
    """
    if file == STREAM and sys.stdout.isatty():
        raise Invalid("An export is not for reading on a terminal. Name a file, or use a pipe.")
    with Client() as client:
        if file == STREAM:
            sys.stdout.buffer.writelines(client.gallery(gallery).export())
            return
        with progress("Exporting", None):
            subjects = client.gallery(gallery).export_to(file)
    if as_json:
        print_json({"exported": subjects})
    else:
        say(f"Exported {count(subjects, 'subject')} to {file}.")


def import_(
    source: Annotated[
        str, Argument(help="A file, - for standard input, or the URL of a CompreFace server.")
    ],
    gallery: InGallery = "default",
    on_conflict: Annotated[
        OnConflict, Option(help="What to do with a subject that is there already.")
    ] = "fail",
    bring_back: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Import this subject although it was erased. Can be repeated."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Restore an export, which creates the gallery if need be.

    A gallery that exists also takes lines like {"subject": "Ada", "vectors": [[0.1, ...], ...]}.

    From a CompreFace server, it enrolls the images of the collection whose API key is in
    COMPREFACE_API_KEY. That is safe to run again.
    """
    if source.lower().startswith(("http://", "https://")):
        _import_collection(source, gallery, as_json)
    else:
        _import_file(as_path(source), gallery, on_conflict, bring_back or [], as_json)


def _import_collection(url: str, gallery: str, as_json: bool) -> None:
    if not (key := os.environ.get("COMPREFACE_API_KEY")):
        raise Invalid("Set COMPREFACE_API_KEY to the API key of the collection.")
    with closing(Collection(url, key)) as collection, Client() as client:
        prepare_gallery(client.gallery(gallery))
        outcomes = list(pull(collection, client.gallery(gallery)))
    finish(gallery, People(), outcomes, as_json)


def _import_file(
    file: Path, gallery: str, on_conflict: OnConflict, bring_back: list[str], as_json: bool
) -> None:
    size = None if file == STREAM else file.stat().st_size or None
    with (
        sys.stdin.buffer if file == STREAM else file.open("rb") as source,
        Client() as client,
        progress("Importing", size) as show,
    ):
        summary = client.gallery(gallery).import_(
            _chunks(source, show), on_conflict, bring_back=bring_back
        )
    if as_json:
        print_json(summary)
    else:
        say(
            f"Imported {count(summary.imported, 'subject')} into {gallery} "
            f"({summary.replaced:,} replaced, {summary.skipped:,} skipped)."
        )
    if summary.kept_suspended:
        note(f"Still suspended, unlike in the file: {count(summary.kept_suspended, 'subject')}.")
    _note_erased(summary, bring_back)
    if summary.faces_dropped:
        note(
            f"Left out {count(summary.faces_dropped, 'face')}, because the gallery does not keep "
            "faces. To add them, turn that on with `facespan gallery create --keep-faces`, and "
            "import again with --on-conflict skip."
        )
    for each in summary.differing_settings:
        note(
            f"The gallery keeps its {each.setting} ({_setting(each.gallery)}), where the export "
            f"has {_setting(each.export)}. To change it, use `facespan gallery create`."
        )


def _note_erased(summary: ImportSummary, bring_back: list[str]) -> None:
    for number, noun, why in (
        (summary.kept_erased, "subject", "they were erased"),
        (summary.samples_kept_erased, "sample", "they were erased"),
        (summary.expired, "subject", "they have expired"),
    ):
        if number:
            note(f"Left out, since {why}: {count(number, noun)}.")
    if names := summary.left_out:
        more = " and more" if summary.kept_erased + summary.expired > len(names) else ""
        note(f"Not imported: {cell(names)}{more}. An admin can use --bring-back NAME.")
    if bring_back:
        note(f"Brought back: {summary.brought_back:,} of {count(len(bring_back), 'subject')}.")


def _setting(value: object) -> str:
    return "none" if value is None else cell(value)


def _chunks(source: BinaryIO, show: Callable[[float], None]) -> Iterator[bytes]:
    sent = 0
    while chunk := source.read(CHUNK_BYTES):
        yield chunk
        show(sent := sent + len(chunk))
