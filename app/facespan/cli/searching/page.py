"""One HTML file of the faces that a search found. It has no script, and loads nothing."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from html import escape
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from facespan.cli.output import cell, plain
from facespan.cli.searching.findings import Card, Findings

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def write_page(path: Path, found: Findings, gallery: str, subject: str | None) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in _page(found, gallery, subject))


def _page(found: Findings, gallery: str, subject: str | None) -> Iterator[str]:
    title = _text(f"Search for {subject} in {gallery}" if subject else f"Search in {gallery}")
    style = files(__package__).joinpath("page.css").read_text()
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{title}</title><style>{style}</style>"
    yield f"<header><div><h1>{title}</h1><p>{_text(found.headline())}</p>"
    yield (
        f'<p class="quiet">{cell(datetime.now(UTC))}. The search allows a chance of '
        f"{100 * found.result.false_match_rate:g}% that any match is someone else.</p>"
    )
    yield from (f'<p class="caveat">{_text(caveat)}</p>' for caveat in found.caveats())
    yield '</div><div class="probe">'
    for report in found.result.inputs:
        if report.crop and report.status == "used":
            yield _picture(report.crop, f"Searched for: {report.name}")
    yield "</div></header><main>"
    for group, cards in groupby(found.cards(), lambda card: card.group):
        yield f"<section><h2>{_text(group)}</h2><ul>"
        yield from map(_card, cards)
        yield "</ul></section>"
    if possible := found.cards(possible=True):
        yield from _possible(possible)
    yield "</main></html>"


def _possible(cards: Sequence[Card]) -> Iterator[str]:
    """Each tick shows one more option in the line below, by a rule of style."""
    yield '<section class="possible"><h2>Possible matches</h2>'
    yield "<p>Some of these are strangers. Tick those who are the same person.</p><ul>"
    for number, card in enumerate(cards):
        yield _card(card, f'<label><input type="checkbox" id="p{number}"> Same person</label>')
    yield "</ul><style>"
    for number in range(len(cards)):
        yield f".possible:has(#p{number}:checked) #c{number} {{ display: inline }}"
    options = (
        f'<span id="c{number}">--confirm={_text(shlex.quote(card.id))} </span>'
        for number, card in enumerate(cards)
    )
    yield "</style><footer>Search again with these options to find more:"
    yield f"<code>{''.join(options)}</code></footer></section>"


def _card(card: Card, control: str = "") -> str:
    face = _picture(card.match.crop, "") + f"<b>{_text(card.caption)}</b>"
    details = [*card.details, *(["Confirmed by you"] if card.match.confirmed else [])]
    return "".join(
        [
            f'<li><a href="{escape(card.link)}">{face}</a>' if card.link else f"<li>{face}",
            *(f"<small>{_text(detail)}</small>" for detail in details),
            f"{control}</li>",
        ]
    )


def _picture(jpeg: str | None, title: str) -> str:
    if jpeg is None:
        return '<span class="blank">No picture is kept</span>'
    source = f"data:image/jpeg;base64,{escape(jpeg)}"
    return f'<img src="{source}" alt="{_text(title)}" title="{_text(title)}" loading="lazy">'


def _text(text: str) -> str:
    return escape(plain(text))
