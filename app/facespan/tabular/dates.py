"""Read the end of a period, as people and spreadsheets write dates."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import product

from facespan.errors import Invalid

DAY_FIRST, MONTH_FIRST = ORDERS = ("%d %m", "%m %d")
_NEVER = re.compile(r"\b9999\b")  # Personnel systems write 9999-12-31 for a period without end.
_PLAIN = (
    "%Y %m %d",
    *map(" ".join, product(("%d %b", "%d %B", "%b %d", "%B %d"), ("%Y", "%y"))),
)
_TIMES = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\.")  # Wherever dates have dots, the day comes first.
_SEPARATORS = re.compile(r"(?:(?<=\d)(?:st|nd|rd|th))?[-/.,\s]+")


def orders_in(column: Iterable[str]) -> Collection[str]:
    """The order of day and month, if the column's dates allow only one. Otherwise both."""
    cells = set(column)
    read = {each: {cell for cell in cells if _readings(cell, [each])} for each in ORDERS}
    return [each for each in ORDERS if read[each] == set.union(*read.values())] or ORDERS


def end_of(text: str, orders: Collection[str] = ORDERS) -> datetime | None:
    """A day without a time lasts to its end. A time without a zone is this machine's."""
    if _NEVER.search(text):
        return None
    match sorted(_readings(text, orders)):
        case []:
            raise Invalid(f"{text!r:.80} is not a date. Write it like 2030-05-17.")
        case [moment]:
            return moment
        case _:
            raise Invalid(
                f"In {text!r:.80}, the day or the month could be first. Write it like 2030-05-17."
            )


def _readings(text: str, orders: Collection[str]) -> set[datetime]:
    text = text.strip()
    with suppress(ValueError, OverflowError):
        return {_end(datetime.fromisoformat(text), has_time=":" in text or "T" in text)}
    orders = [DAY_FIRST] if _DOTTED.match(text) else orders
    years = ["%Y"] if "-" in text else ["%Y", "%y"]  # 30-05-17 may start with its year.
    days = [*_PLAIN, *map(" ".join, product(orders, years))]
    forms = map(" ".join, product(days, _TIMES)) if ":" in text else days
    words, found = _SEPARATORS.sub(" ", text).strip(), set()
    # Python keeps only five compiled forms, so each costs time. Only those that can fit are tried.
    for form in (each for each in forms if each.count(" ") == words.count(" ")):
        with suppress(ValueError, OverflowError):
            local = datetime.strptime(words, form)  # noqa: DTZ007
            found.add(_end(local, has_time=":" in text))
    return found


def _end(moment: datetime, *, has_time: bool) -> datetime:
    return (moment if has_time else moment + timedelta(1)).astimezone()
