"""The one reader of tables. Columns are found by their headings, however the table was saved."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self
from unicodedata import normalize

from cohortsim.course.sheets import Rows, sheets
from cohortsim.errors import InputError

STUDENT = "student user userid username subjectid learner learnerid anonstudentid studentnumber"
TASK = "task problem problemid exercise exerciseid"
# How R, databases, DataShop and spreadsheets write that there is no value.
NOTHING = frozenset({"na", "n/a", "#n/a", "nan", "null", "none", ".", "-"})
GROUPED = re.compile(r"\d{1,3}(?:([ '])\d{3}[\d '.,]*|([.,])\d{3}[.,][\d.,]+)")


def squeezed(heading: str) -> str:
    return re.sub(r"[\W_]+", "", normalize("NFKC", heading).casefold())


class Line(NamedTuple):
    place: str
    # As written, for each field that has a column.
    cells: dict[str, str]
    headings: Sequence[str]
    values: Sequence[str]

    def text(self, name: str) -> str:
        return self.cells.get(name, "").strip()

    def known(self, name: str) -> str:
        """For cells in which `NA` cannot be a value."""
        return "" if (text := self.text(name)).lower() in NOTHING else text

    def figure(self, name: str) -> str:
        """A number or a date, in ASCII digits and without marks between thousands that are surely those."""
        text = normalize("NFKC", self.known(name))
        return text.replace(found[1] or found[2], "") if (found := GROUPED.fullmatch(text)) else text


@dataclass(frozen=True)
class Layout:
    # For each field, the other headings that mean it, squeezed and between spaces.
    fields: Mapping[str, str]
    # "a|b" is met by either.
    required: Sequence[str]
    # Headings that the user has named.
    chosen: Mapping[str, str] = field(default_factory=dict)
    bare_tabs: bool = False
    advice: str = ""

    def choosing(self, chosen: Mapping[str, str]) -> Self:
        own = {name: heading for name, heading in chosen.items() if name in self.fields}
        return replace(self, chosen=own, advice="; name the column with --column FIELD=HEADING")

    def also(self, headings: Mapping[str, str]) -> Self:
        """With one more heading that a field may have."""
        more = {name: f"{others} {squeezed(headings.get(name, ''))}" for name, others in self.fields.items()}
        return replace(self, fields=more)

    def fits(self, path: Path) -> bool:
        return any(not self._missing(next(rows, ("", []))[1]) for rows in self._sheets(path))

    def likeness(self, path: Path) -> int:
        """How many of the fields have a column, in the likeliest header."""
        headers = (next(rows, ("", []))[1] for rows in self._sheets(path))
        return max((len(self._found(header) - {None}) for header in headers), default=0)

    def read(self, path: Path) -> Iterator[Line]:
        """The rows of every sheet that has this header. Title rows and empty rows are passed over."""
        misses = []
        for rows in self._sheets(path):
            place, headings = next(rows, (f"{path}:1", []))
            misses.append((self._missing(headings), place))
            if not misses[-1][0]:
                yield from self._lines(place, headings, rows)
        missing, place = min(misses, key=lambda miss: len(miss[0]), default=(self.required, str(path)))
        if missing:
            wanted = ", ".join(f"`{self.chosen.get(name, name)}`".replace("|", "` or `") for name in missing)
            raise InputError(f"{place}: no header with a column for {wanted}{self.advice}")

    def _sheets(self, path: Path) -> Iterator[Rows]:
        return sheets(path, lambda row: -len(self._missing(row)), self.bare_tabs)

    @cached_property
    def _meanings(self) -> dict[str, str]:
        free = {name: others for name, others in self.fields.items() if name not in self.chosen}
        meanings = {word: name for name, others in free.items() for word in (squeezed(name), *others.split())}
        return meanings | {squeezed(heading): name for name, heading in self.chosen.items()}

    def _found(self, headings: Sequence[str]) -> set[str | None]:
        return {self._meanings.get(squeezed(heading[:200])) for heading in headings}

    def _missing(self, headings: Sequence[str]) -> list[str]:
        found, wanted = self._found(headings), dict.fromkeys([*self.required, *self.chosen])
        return [names for names in wanted if found.isdisjoint(names.split("|"))]

    def _columns(self, place: str, headings: Sequence[str]) -> dict[str, int]:
        words, columns = [*map(squeezed, headings)], {}
        for name in self.fields:
            matches = [at for at, word in enumerate(words) if self._meanings.get(word) == name]
            first, *others = [at for at in matches if words[at] == squeezed(name)] or matches or [-1]
            if others:
                both = f"{headings[first].strip()!r} and {headings[others[0]].strip()!r}"
                raise InputError(f"{place}: the columns {both} could each be `{name}`{self.advice}")
            if matches:
                columns[name] = first
        return columns

    def _lines(self, start: str, headings: list[str], rows: Rows) -> Iterator[Line]:
        columns, width = self._columns(start, headings), len(headings)
        for place, row in rows:
            if "".join(row[width:]).strip():
                raise InputError(
                    f"{place}: more cells than headings; quote any cell that holds the separator"
                )
            if row != headings and any(map(str.strip, row)):
                row += [""] * (width - len(row))
                yield Line(place, {name: row[at] for name, at in columns.items()}, headings, row)
