"""Tasks from a table, from a folder for each, or from a course's own tasks.jsonl."""

from collections import defaultdict
from pathlib import Path

from cohortsim.course.files import json_rows
from cohortsim.course.rows import TaskRow
from cohortsim.course.sheets import TABLES
from cohortsim.course.tables import TASK, Layout, Line
from cohortsim.errors import InputError
from cohortsim.importers import task_folders
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.values import SCORE, decimal, items

WORDS = {
    "statement": "description prompt instructions problemstatement requirement xstatement",
    "title": "name xtitle",
    "group": "module lab",
    "language": "lang xlanguage",
    "compile_flags": "flags",
    "comparison": "",
}
NUMBERS, LISTS = ("cpu_seconds", "memory_mb", "difficulty"), ("concepts", "prerequisites")
TESTS = {"test_id": "test", "input": "stdin", "call": "", "expected_output": "expected output stdout"}
LAYOUT = Layout(
    {"task_id": TASK, "reference_solution": "solution reference"}
    | WORDS
    | dict.fromkeys(NUMBERS + LISTS, "")
    | TESTS,
    required=("task_id", "statement"),
)


def recognises(path: Path, hints: Hints) -> bool:
    if path.is_dir():
        return task_folders.recognises(path)
    return path.suffix.lower() in TABLES and _layout(hints).fits(path)


def read(path: Path, harvest: Harvest) -> None:
    if path.is_dir():
        task_folders.read(path, harvest)
    elif path.suffix.lower() == ".jsonl":
        for number, row in json_rows(path, TaskRow):
            harvest.task(f"{path}:{number}", **row.model_dump(exclude_defaults=True))
    else:
        rows: dict[str, list[Line]] = defaultdict(list)
        for line in _layout(harvest.hints).read(path):
            rows[line.text("task_id")].append(line)
        for line in rows.pop("", ()):
            harvest.skip(line.place, "no `task_id`")
        for lines in rows.values():
            if sum(bool(cell.strip()) for line in lines for cell in line.cells.values()) > 1:
                _task(lines, harvest)
            else:
                harvest.skip(lines[0].place, "task with nothing but an id")


def _layout(hints: Hints) -> Layout:
    """A heading named for the submissions' table need not be in this one too."""
    own = {name: heading for name, heading in hints.columns.items() if name not in ("task_id", "language")}
    return LAYOUT.also(hints.columns).choosing(own)


def _task(lines: list[Line], harvest: Harvest) -> None:
    """A task has a row for each of its tests."""
    if len({line.text("statement") for line in lines} - {""}) > 1:
        raise InputError(f"{lines[-1].place}: the same task as {lines[0].place}, with another statement")
    tested = [line for line in lines if any(map(line.text, ("input", "call", "expected_output")))]
    tests = [_test(line, number) for number, line in enumerate(tested)]
    for line in lines:
        harvest.task(
            line.place,
            line.text("task_id"),
            reference_solution=line.cells.get("reference_solution"),
            tests=tests,
            **{name: line.text(name) for name in WORDS},
            **{name: _number(line.figure(name)) for name in NUMBERS},
            **{name: items(line.known(name)) for name in LISTS},
        )
    # A cell cannot show whether its last line was ended.
    harvest.task(lines[0].place, lines[0].text("task_id"), comparison="lines" if tests else "")


def _test(line: Line, number: int) -> dict[str, str | None]:
    return {
        "id": line.text("test_id") or f"t{number}",
        "input": line.cells.get("input", ""),
        "call": line.text("call") or None,
        "expected_output": line.cells.get("expected_output") or None,
    }


def _number(text: str) -> str:
    found = SCORE.fullmatch(text)
    return f"{decimal(found[1]) / (100 if found[2] else 1):g}" if found and not found[3] else text
