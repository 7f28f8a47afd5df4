"""What a page is made of. The template escapes all of it, so users' text stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from cohortsim.course.files import write_whole

REPORT = "report.html"
MOST_ROWS, MOST_WARNINGS, MOST_CHARACTERS = 500, 5, 400
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


class Chart(NamedTuple):
    # An SVG image, as a data address.
    source: str
    caption: str
    half: bool = False


class Marked(NamedTuple):
    """Text with plain warnings beside it, such as "unverified"."""

    text: str
    marks: Sequence[str] = ()


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Marked]]
    title: str = ""
    folded: bool = False
    # Columns after this many hold figures.
    words: int = 1


class Example(NamedTuple):
    title: str
    detail: Marked
    code: str


@dataclass(frozen=True)
class Section:
    title: str
    intro: str
    blocks: Sequence[Chart | Table | Example] = ()


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    # Headline figures, by label.
    figures: dict[str, str]
    sections: Sequence[Section]
    warnings: Sequence[str] = field(default=())

    def write(self, folder: Path) -> Path:
        html = _templates.get_template("page.html.j2").render(
            page=self, most_rows=MOST_ROWS, most_warnings=MOST_WARNINGS, most_characters=MOST_CHARACTERS
        )
        write_whole(folder / REPORT, [printable(html)])
        return folder / REPORT


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


_templates = Environment(
    loader=PackageLoader(__package__, "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["kind"] = lambda value: type(value).__name__
