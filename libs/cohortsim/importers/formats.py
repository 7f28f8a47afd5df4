"""The formats, and which of them a file or a folder is in."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from cohortsim.course.archives import files_under
from cohortsim.course.sheets import TABLES, UNREADABLE
from cohortsim.errors import InputError
from cohortsim.importers import cpack, datashop, progsnap2, submissions, tasks, wu2025
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.quizzes import aiken, gift, moodle, table


class Format(NamedTuple):
    recognises: Callable[[Path, Hints], bool]
    read: Callable[[Path, Harvest], None]
    holds_submissions: bool = False
    # A folder of such files is read one file after another.
    file_by_file: bool = False


# The most particular first.
FORMATS = {
    "progsnap2": Format(progsnap2.recognises, progsnap2.read, holds_submissions=True),
    "cpack": Format(cpack.recognises, cpack.read, holds_submissions=True),
    "wu2025": Format(wu2025.recognises, wu2025.read, holds_submissions=True),
    "datashop": Format(datashop.recognises, datashop.read),
    "submissions": Format(submissions.recognises, submissions.read, holds_submissions=True),
    "moodle": Format(moodle.recognises, moodle.read, file_by_file=True),
    "questions": Format(table.recognises, table.read, file_by_file=True),
    "tasks": Format(tasks.recognises, tasks.read),
    "aiken": Format(aiken.recognises, aiken.read, file_by_file=True),
    "gift": Format(gift.recognises, gift.read, file_by_file=True),
}
FIELDS = [*dict.fromkeys([*submissions.LAYOUT.fields, *tasks.LAYOUT.fields, *table.LAYOUT.fields])]


def read(path: Path, name: str | None, harvest: Harvest) -> str:
    """Returns the format's name."""
    name = name and name.lower()
    if name is not None and name not in FORMATS:
        raise InputError(f"--format: choose one of {', '.join(FORMATS)}")
    name, sources = _recognised(path, [name] if name else list(FORMATS), harvest.hints)
    for source in sources:
        FORMATS[name].read(source, harvest)
    return name


def _recognised(path: Path, names: list[str], hints: Hints) -> tuple[str, list[Path]]:
    def format_of(source: Path) -> str | None:
        return next((name for name in names if FORMATS[name].recognises(source, hints)), None)

    if path.is_file() and len(names) == 1:
        return names[0], [path]
    if name := format_of(path):
        return name, [path]
    if path.is_file() and path.suffix.lower() in {*TABLES, *UNREADABLE} - {".txt"}:
        layouts = {"submissions": submissions.LAYOUT, "questions": table.LAYOUT, "tasks": tasks.LAYOUT}
        # The nearest will say what it lacks.
        return max(layouts, key=lambda name: layouts[name].choosing(hints.columns).likeness(path)), [path]
    found = {file: name for file in files_under(path) if (name := format_of(file))}
    if not found:
        raise InputError(f"{path}: not in a known format; tried {', '.join(names)}")
    [name, *others], files = set(found.values()), list(found)
    if others or (len(files) > 1 and not FORMATS[name].file_by_file):
        listed = ", ".join(f"{file.name} ({found[file]})" for file in files[:5])
        raise InputError(f"{path}: holds several things to import, such as {listed}; name one file")
    return name, files
