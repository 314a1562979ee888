"""facespan search"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from facespan.cli import options
from facespan.cli.decisions import note_left_out
from facespan.cli.failures import Code
from facespan.cli.output import count, note, print_json, say, table, write_csv
from facespan.cli.searching.findings import Findings, InFiles, InVisits
from facespan.cli.searching.page import write_page
from facespan.client import Client, Gallery
from facespan.client.search import Searching
from facespan.errors import Conflict, Invalid


def search(
    faces: Annotated[
        list[str] | None, Argument(help="Photos, clips, or folders of them, of one person.")
    ] = None,
    gallery: options.InGallery = "default",
    subject: Annotated[
        str | None, Option("--subject", "-s", metavar="NAME", help="Search for an enrolled person.")
    ] = None,
    subject_gallery: Annotated[
        str | None, Option(metavar="NAME", help="Where they are enrolled.  [default: --gallery]")
    ] = None,
    face: Annotated[
        str | None, Option(metavar="X,Y,WIDTH,HEIGHT", help="The face to take of the first photo.")
    ] = None,
    visits: Annotated[bool, Option("--visits", help="Search the stored visits.")] = False,
    confirm: Annotated[
        list[str] | None,
        Option(metavar="ID", help="A possible match that is this person. Repeat it for more."),
    ] = None,
    false_match_rate: Annotated[
        float | None, Option(metavar="RATE", help="The chance that any of the matches is wrong.")
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write a CSV file, or - for standard output.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page of the faces, to look through.")
    ] = None,
    erase: Annotated[bool, Option("--erase", help="Erase the matches, after asking.")] = False,
    yes: options.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Find the files and times in which a person appears, in an archive of `facespan index`.

    Exits with 1 if there is no match.
    """
    if bool(faces) == bool(subject):
        raise Invalid("Give either photos or clips of the person, or --subject.")
    if as_json and str(csv) == "-":
        raise Invalid("Only one of --json and --csv can go to standard output.")
    asked = Searching(
        subject=subject,
        subject_gallery=subject_gallery,
        face=[face] if face else None,
        confirmed=confirm,
        false_match_rate=false_match_rate,
        crops=html is not None,
    )
    with Client() as client:
        searched = client.gallery(gallery)
        if erase and not visits and not searched.info().archive:
            raise Invalid(f"'{gallery}' is no archive. Use `facespan subject erase` for people.")
        found: Findings
        if visits:
            found = InVisits(searched.visits.search(faces or None, **asked))
        else:
            found = InFiles(searched.search(faces or None, **asked))
        note_left_out(found.result.inputs)
        if html:
            write_page(html, found, gallery, subject)
            note(f"Wrote the faces to {html}.")
        if csv:
            write_csv(csv, found.COLUMNS, found.rows())
        if not as_json and str(csv) != "-":
            _show(found, has_page=html is not None)
        note(*found.caveats())
        erased = {"erased": _erase(searched, found, yes)} if erase else {}
    if as_json:
        print_json(found.as_json() | erased)
    if not found.result.matches:
        raise Exit(Code.NO)


def _show(found: Findings, *, has_page: bool) -> None:
    say(found.headline())
    if found.result.matches:
        table(*found.match_table())
    if found.result.possible:
        say("", "Possible matches, of which some will be strangers:")
        table(*found.possible_table())
        look = "" if has_page else "To see the faces, add --html FILE. "
        note(f"{look}To count one as this person, search again with --confirm ID.")


def _erase(gallery: Gallery, found: Findings, yes: bool) -> int:
    if found.result.withheld:
        raise Conflict("Nothing was erased, since this person is suspended. Resume them first.")
    if not (matches := len(found.result.matches)):
        return 0
    options.confirm(f"Erase {count(matches, found.NOUN)} from '{gallery.name}' for good?", yes)
    erased = found.erase(gallery)
    note(f"Erased {count(erased, found.NOUN)}.")
    if found.result.possible:
        note("The possible matches are not erased.")
    return erased
