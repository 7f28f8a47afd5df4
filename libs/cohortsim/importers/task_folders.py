"""A folder for each task, with its statement, its solution and its tests."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cohortsim.course.archives import files_under
from cohortsim.course.files import text_of
from cohortsim.course.rows import is_test_file
from cohortsim.errors import InputError
from cohortsim.importers.completion import SUFFIXES
from cohortsim.importers.harvest import Harvest

STATEMENT = re.compile(r"(?i)(statement|description|problem|task|instructions|readme)\.(md|txt|rst)")
SOLUTIONS, ANSWERS = ("reference", "solution", "main"), (".out", ".ans", ".expected")
SETTINGS = "task.toml"


def recognises(path: Path) -> bool:
    return any(STATEMENT.fullmatch(file.name) for file in path.glob("*/*"))


def read(path: Path, harvest: Harvest) -> None:
    """A folder above a task's own is its group."""
    files = files_under(path)
    homes = {file.parent for file in files if STATEMENT.fullmatch(file.name)}
    homes -= {parent for home in homes for parent in home.parents}
    if not homes:
        raise InputError(f"{path}: no tasks; each needs a folder of its own, with a statement.md")
    names = [home.name for home in homes]
    for home in sorted(homes):
        *groups, name = home.relative_to(path).parts or [home.resolve().name]
        name = "-".join([*groups, name]) if names.count(name) > 1 else name
        own = [file for file in files if file.is_relative_to(home)]
        fields = {"task_id": name, "group": "-".join(groups)} | _task(home, own, harvest)
        harvest.task(home, str(fields.pop("task_id")), **fields)


def paired_tests(files: Iterable[Path]) -> list[dict[str, str | None]]:
    """Each NAME.in, with the NAME.out beside it."""
    present = set(files)
    inputs = sorted(file for file in present if file.suffix == ".in")
    distinct = len({file.stem for file in inputs}) == len(inputs)
    return [
        {
            "id": file.stem if distinct else f"{file.parent.name}/{file.stem}",
            "input": text_of(file),
            "expected_output": next(
                (text_of(a) for a in map(file.with_suffix, ANSWERS) if a in present), None
            ),
        }
        for file in inputs
    ]


def _task(home: Path, files: list[Path], harvest: Harvest) -> dict[str, Any]:
    try:
        settings = tomllib.loads(text_of(home / SETTINGS)) if home / SETTINGS in files else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{home / SETTINGS}: {error}") from None
    statements = [file for file in files if file.parent == home and STATEMENT.fullmatch(file.name)]
    statement = text_of(min(statements, key=lambda file: file.stem.lower() == "readme")).strip()
    solution = _solution(home, files, settings.get("solution_file"))
    helpers = {}
    for file in files:
        if file not in (*statements, solution, home / SETTINGS) and file.suffix not in (".in", *ANSWERS):
            try:
                helpers[file.relative_to(home).as_posix()] = text_of(file)
            except InputError:
                harvest.skip(file, "task's file that is too large, or is not UTF-8 text")
    heading = re.match(r"#+ +(.*)", statement)
    fields = {"statement": statement, "title": heading and heading[1], "tests": paired_tests(files)}
    if solution:
        fields |= {"reference_solution": text_of(solution), "language": SUFFIXES.get(solution.suffix)}
    if any(map(is_test_file, helpers)) or "test_files" in settings:
        named = solution and solution.stem != "reference" and solution.relative_to(home).as_posix()
        fields |= {"language": "python", "solution_file": named}
    return fields | {"files": helpers} | settings


def _solution(home: Path, files: list[Path], named: object) -> Path | None:
    """The file with a solution's name, or else the only program that is not a test."""
    programs = [
        file
        for file in files
        if file.parent == home
        and file.suffix in SUFFIXES
        and not is_test_file(file.name)
        and file.stem != "conftest"
    ]
    by_name = [file for stem in SOLUTIONS for file in programs if file.stem.lower() == stem]
    if home / str(named) in files and not (by_name and by_name[0].stem == "reference"):
        return home / str(named)
    if not by_name and not named and len(programs) > 1:
        raise InputError(f"{home}: which program is the solution? Name it as `solution_file` in {SETTINGS}")
    return next(iter(by_name or ([] if named else programs)), None)
