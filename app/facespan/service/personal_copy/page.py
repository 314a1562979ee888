"""The copy's front page, for someone who has never heard of the service. It has no script."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from html import escape
from typing import Any

import orjson

STYLE = """
body { max-width: 60rem; margin: auto; padding: 1rem; font: 16px/1.5 system-ui, sans-serif }
table { border-collapse: collapse; overflow-wrap: anywhere }
th, td { padding: 0.4rem 1rem 0.4rem 0; border-bottom: 1px solid #ccc; text-align: left }
img { width: 5rem; margin-right: 0.25rem }
"""
OUTCOMES = {
    None: "You were recognised.",
    "not_live": "Your face was seen, but seemed to be a picture of you.",
    "suspended": "You were recognised while your record was suspended.",
}


def page(record: Mapping[str, Any]) -> str:
    details = {
        "Name": record["subject"],
        "Kept in": record["gallery"],
        "Last enrolled": record["enrolled_at"],
        "Suspended": "Yes" if record["suspended"] else "No",
        "To be erased": record["expires_at"] or "No date is set",
    }
    left_out = record["left_out"]
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Your data</title><style>{STYLE}</style><h1>Your data</h1>",
        f"<p>This is what a face recognition service held about you on {_text(record['made_at'])}."
        " If no pictures show, unpack the whole zip file first. The file data.json has the same"
        " for a program. The folder templates has the lists of numbers by which your face is"
        " recognised, so keep it as private as a photo.</p>",
        _section("Your details", ["", ""], [*details.items(), *record["metadata"].items()]),
        _section(
            "Photos that you were enrolled with",
            ["Added", "File, unless it came from another record", "Face, if it was kept"],
            ([each["added_at"], each["file"], _Pictures(each)] for each in record["samples"]),
        ),
        _section(
            "When a camera saw you",
            ["From", "Until", "Camera", "What happened", "Pictures"],
            (
                [
                    each["started_at"],
                    each["ended_at"],
                    each["camera"],
                    _outcome(each),
                    _Pictures(each),
                ]
                for each in record["visits"]
            ),
        ),
        _section(
            "Face checks in a browser",
            ["Started", "Purpose", "Result"],
            ([each["created_at"], each["purpose"], each["status"]] for each in record["sessions"]),
        ),
        _section(
            "What was done with your record",
            ["When", "What", "With the key"],
            ([e["at"], e["action"].replace("_", " "), e["key_name"]] for e in record["audit"]),
        ),
    ]
    if any(left_out.values()):
        parts.append(
            "<p>Some items are left out because they may show someone else: "
            f"{left_out['samples']} of the photos and {left_out['visits']} of the sightings.</p>"
        )
    return "\n".join([*parts, "</html>\n"])


class _Pictures:
    def __init__(self, row: Mapping[str, Any]) -> None:
        self.html = "".join(f'<img src="{path}" alt="Your face">' for path in row["pictures"])


def _outcome(visit: Mapping[str, Any]) -> str:
    if visit["named_by_user"]:
        return "Someone gave this sighting your name."
    return OUTCOMES.get(visit["cause"], "Your face was seen, but not named.")


def _section(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    body = "".join(f"<tr>{''.join(f'<td>{_text(cell)}' for cell in row)}\n" for row in rows)
    head = "".join(f"<th>{each}" for each in header) if any(header) else ""
    return f"<h2>{title}</h2>" + (f"<table><tr>{head}\n{body}</table>" if body else "<p>None.</p>")


def _text(value: Any) -> str:
    match value:
        case _Pictures():
            return value.html
        case datetime():
            return f"{value.day} {value:%B %Y, %H:%M:%S} UTC"
        case str() | None:
            return escape(value or "")
    return escape(orjson.dumps(value).decode())
