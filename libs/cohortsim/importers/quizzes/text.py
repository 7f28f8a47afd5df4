"""Questions' text, without its markup."""

import re
from html.parser import HTMLParser
from pathlib import Path

from cohortsim.course.files import lines
from cohortsim.importers.harvest import Harvest

MAX_BYTES = 500 << 20
TRUE_OR_FALSE = ["True", "False"]
BLOCKS = frozenset({"p", "div", "br", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6"})
MARKS = {"sup": "^", "sub": "_", "td": " ", "th": " "}
MEDIA = re.compile(r"(?i)<(img|audio|video|object)\b|@@PLUGINFILE@@")


def opening(path: Path) -> str:
    """Enough of a .txt file to tell its format by."""
    is_text = path.is_file() and path.suffix.lower() == ".txt"
    return "".join(line[:2000] for line, _ in zip(lines(path), range(300), strict=False)) if is_text else ""


def note_media(source: str, harvest: Harvest) -> None:
    harvest.notes["questions whose pictures or sound were left out"] += bool(MEDIA.search(source))


def category_skills(category: str) -> list[str]:
    """The last part of Moodle's path, unless Moodle made it up."""
    name = category.strip().rpartition("/")[2].strip()[:200]
    return [] if re.fullmatch(r"|top|\$\w+\$|Default for .*", name) else [name]


def plain(html: str) -> str:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return re.sub(r"[ \t]*\n(\s*\n)?", "\n", "".join(reader.parts)).strip()


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._within = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._within = tag if tag in ("pre", "script", "style") else self._within
        if tag == "img" and (alt := dict(attrs).get("alt")):
            self.parts.append(f"[{alt}]")
        self.parts.append("\n" if tag in BLOCKS else MARKS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._within = "" if tag == self._within else self._within
        self.parts.append("\n" if tag in BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if self._within not in ("script", "style"):
            spaced = data if self._within else re.sub(r"[ \t\n]+", " ", data)
            self.parts.append(spaced.replace("\xa0", " "))
