"""What a search found in an archive or among visits, in the forms that the command gives."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, ClassVar
from urllib.parse import quote

from pydantic import ValidationError

from facespan.cli.output import count, local_time
from facespan.client import Gallery
from facespan.client.indexing.places import paths_in
from facespan.schemas.base import Box, Model
from facespan.schemas.search import (
    Match,
    SearchResult,
    SubjectMatch,
    VisitMatch,
    VisitSearchResult,
)

# A turn of the head can end a track. A table joins times that are closer than this many seconds.
JOINED_GAP = 2.0

Table = tuple[Sequence[str], Iterable[Sequence[object]]]


@dataclass(frozen=True)
class Card:
    """One face on the page."""

    group: str
    caption: str
    id: str
    match: Match
    link: str | None = None
    details: Sequence[str] = ()


class Findings(ABC):
    NOUN: ClassVar[str]
    COLUMNS: ClassVar[Sequence[str]]
    """Those of the CSV."""
    result: SearchResult | VisitSearchResult

    @abstractmethod
    def records(self, *, possible: bool = False) -> list[dict[str, Any]]: ...

    @abstractmethod
    def rows(self) -> list[Sequence[object]]: ...

    @abstractmethod
    def cards(self, *, possible: bool = False) -> list[Card]:
        """The matches in order of place and time, or the possible ones with the nearest first."""

    @abstractmethod
    def match_table(self) -> Table: ...

    @abstractmethod
    def possible_table(self) -> Table: ...

    @abstractmethod
    def erase(self, gallery: Gallery) -> int: ...

    def headline(self) -> str:
        searched = count(self.result.searched, self.NOUN)
        return f"{count(len(self.result.matches), 'match', 'matches')} among {searched}."

    def caveats(self) -> Iterator[str]:
        """What the answer leaves out."""
        if self.result.truncated:
            yield f"Only the first {len(self.result.matches):,} matches are given. There are more."
        if withheld := self.result.withheld:
            yield f"Left out, since the person is suspended: {count(withheld, self.NOUN)}."

    def as_json(self) -> dict[str, Any]:
        lists = {"matches": self.records(), "possible": self.records(possible=True)}
        return lists | self.result.model_dump(exclude=set(lists))


class _Place(Model):
    start: float | None = None
    end: float | None = None
    box: Box | None = None
    time: float | None = None
    more_copies: int = 0

    @property
    def times(self) -> str | None:
        return None if self.start is None else _span(self.start, self.end or self.start)


@dataclass(frozen=True)
class InFiles(Findings):
    NOUN = "appearance"
    COLUMNS = (
        *("result", "file", "start", "end", "time", "x", "y", "width", "height"),
        *("angle", "false_match_chance", "id"),
    )
    result: SearchResult

    def records(self, *, possible: bool = False) -> list[dict[str, Any]]:
        """One for each copy of a file."""
        return [
            {"file": file}
            | _place(match).model_dump()
            | match.model_dump(include={"subject", "angle", "false_match_chance", "confirmed"})
            for match in (self.result.possible if possible else self.result.matches)
            for file in paths_in(match.metadata) or [None]  # type: ignore[list-item]
        ]

    def rows(self) -> list[Sequence[object]]:
        return [
            (
                "possible" if possible else "match",
                *(each[key] for key in ("file", "start", "end", "time")),
                *(each["box"] or [None] * 4),
                *(each[key] for key in ("angle", "false_match_chance", "subject")),
            )
            for possible in (False, True)
            for each in self.records(possible=possible)
        ]

    def cards(self, *, possible: bool = False) -> list[Card]:
        def order(match: SubjectMatch) -> tuple[bool, list[str], float]:
            start = _place(match).start
            return start is None, paths_in(match.metadata)[:1], start or 0

        if possible:
            return [_card(match, alone=True) for match in self.result.possible]
        return [_card(match, alone=False) for match in sorted(self.result.matches, key=order)]

    def match_table(self) -> Table:
        files: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for each in self.records():
            files[each["file"] or each["subject"]].append(each)
        return ["File", "Where"], [(file, _where(files[file])) for file in sorted(files)]

    def possible_table(self) -> Table:
        first = {each["subject"]: each for each in reversed(self.records(possible=True))}
        listed = (first[match.subject] for match in self.result.possible)
        return ["File", "Where", "ID"], [(e["file"], _where([e]), e["subject"]) for e in listed]

    def erase(self, gallery: Gallery) -> int:
        return gallery.erase_subjects([match.subject for match in self.result.matches])

    def caveats(self) -> Iterator[str]:
        yield from super().caveats()
        unlisted = {
            tuple(paths_in(match.metadata)): _place(match).more_copies
            for match in self.result.matches
        }
        if copies := sum(unlisted.values()):
            yield f"These files have {count(copies, 'more copy', 'more copies')}, not listed."


@dataclass(frozen=True)
class InVisits(Findings):
    NOUN = "visit"
    COLUMNS = (
        *("result", "started_at", "ended_at", "camera", "subject"),
        *("angle", "false_match_chance", "id"),
    )
    result: VisitSearchResult

    def records(self, *, possible: bool = False) -> list[dict[str, Any]]:
        listed = self.result.possible if possible else self.result.matches
        return [visit.model_dump(exclude={"crop"}) for visit in listed]

    def rows(self) -> list[Sequence[object]]:
        return [
            (kind, *_visit_cells(each), each.angle, each.false_match_chance, each.id)
            for kind, listed in [("match", self._in_order()), ("possible", self.result.possible)]
            for each in listed
        ]

    def cards(self, *, possible: bool = False) -> list[Card]:
        cards = []
        for visit in self.result.possible if possible else self._in_order():
            day, time = local_time(visit.started_at).split()
            details = [*([day] if possible else []), visit.camera, *filter(None, [visit.subject])]
            cards.append(Card(day, time, visit.id, visit, details=details))
        return cards

    def match_table(self) -> Table:
        return self._table(self._in_order())

    def possible_table(self) -> Table:
        return self._table(self.result.possible)

    def erase(self, gallery: Gallery) -> int:
        return gallery.visits.erase_many(visit.id for visit in self.result.matches)

    def caveats(self) -> Iterator[str]:
        yield from super().caveats()
        if earlier := self.result.not_searched:
            yield f"Not searched, since they are of an earlier model: {count(earlier, 'visit')}."

    def _in_order(self) -> list[VisitMatch]:
        return sorted(self.result.matches, key=lambda visit: visit.started_at)

    def _table(self, visits: Sequence[VisitMatch]) -> Table:
        header = ["Started at", "Ended at", "Camera", "Subject", "ID"]
        return header, [(*_visit_cells(visit), visit.id) for visit in visits]


def _visit_cells(visit: VisitMatch) -> tuple[object, ...]:
    return local_time(visit.started_at), local_time(visit.ended_at), visit.camera, visit.subject


def _place(match: SubjectMatch) -> _Place:
    """Empty for a subject whose metadata is not that of an appearance."""
    try:
        return _Place.model_validate(match.metadata)
    except ValidationError:
        return _Place()


def _card(match: SubjectMatch, *, alone: bool) -> Card:
    """A card that stands `alone` has no heading over it to name its video or its folder."""
    place, paths = _place(match), paths_in(match.metadata)
    if not paths:
        return Card("Subjects", match.subject, match.subject, match)
    file = PurePosixPath(paths[0])
    link = f"file:///{quote(paths[0].lstrip('/'), safe='/:')}"
    details = [f"Also at {copy}" for copy in paths[1:2]]
    if more := len(paths[2:]) + place.more_copies:
        details.append(f"and {more:,} more")
    if place.times is None:
        where = [str(file.parent)] if alone else []
        return Card(f"{file.parent}/", file.name, match.subject, match, link, where + details)
    where = [str(file)] if alone else []
    link += f"#t={place.start}"
    return Card(str(file), place.times, match.subject, match, link, where + details)


def _where(records: Sequence[dict[str, Any]]) -> list[str]:
    """The places of a photo's faces, or the stretches of a video."""
    spans: list[tuple[float, float]] = []
    timed = (each for each in records if each["start"] is not None)
    for start, end in sorted((each["start"], each["end"] or 0) for each in timed):
        if spans and start <= spans[-1][1] + JOINED_GAP:
            spans[-1] = spans[-1][0], max(spans[-1][1], end)
        else:
            spans.append((start, end))
    boxes = [each["box"] for each in records if each["start"] is None and each["box"]]
    return [_span(*span) for span in spans] + [f"x={x} y={y}" for x, y, _, _ in boxes]


def _span(start: float, end: float) -> str:
    return f"{_clock(math.floor(start))}-{_clock(math.ceil(end))}"


def _clock(seconds: int) -> str:
    """As a player shows it."""
    hours, minutes = divmod(seconds // 60, 60)
    return f"{f'{hours}:{minutes:02}' if hours else minutes}:{seconds % 60:02}"
