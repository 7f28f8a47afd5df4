"""A data set's files."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from cohortsim.course.archives import files_under, is_content
from cohortsim.course.files import program_in
from cohortsim.course.formulas import unguarded
from cohortsim.course.sheets import TABLES
from cohortsim.course.tables import Layout, Line, squeezed
from cohortsim.errors import InputError
from cohortsim.importers import tasks
from cohortsim.importers.completion import SUFFIXES

COLUMNS = """
    event_type event_id parent_event_id order subject_id problem_id assignment_id tool_instances
    code_state_id code_state_section code server_timestamp client_timestamp score correct compile_result
    compile_message_type compile_message_data execution_id execution_result test_id program_error_output
    intervention_message x_verdict x_behavior
"""
EVENTS = Layout(
    dict.fromkeys(COLUMNS.split(), ""), required=("event_type", "subject_id", "code_state_id|code")
)
STATES = Layout(
    {"code_state_id": "id", "code": "", "code_state_section": ""}, required=("code_state_id", "code")
)
METADATA = Layout({"property": "", "value": ""}, required=("property", "value"))
TOOL_LANGUAGE = re.compile(r"(?i)(?:^|;) *(python|java|c\+\+|cpp|c)(?![a-z#+])")


def main_tables(folder: Path) -> list[Path]:
    near = (path for pattern in ("*", "*/*") for path in folder.glob(pattern))
    return sorted(path for path in near if _is_table(path, "maintable") and is_content(path.parent.name))


def _is_table(path: Path, *names: str) -> bool:
    return squeezed(path.stem) in names and path.suffix.lower() in TABLES and is_content(path.name)


class Dataset:
    def __init__(self, path: Path) -> None:
        self._main, *others = main_tables(path) if path.is_dir() else [path]
        if others:
            raise InputError(f"{path}: holds several data sets; name the folder of one")
        self._root = self._main.parent
        parts = [p for p in sorted(self._root.iterdir()) if squeezed(p.name) in ("codestates", "linktables")]
        self._files = [*sorted(self._root.iterdir()), *(file for part in parts for file in files_under(part))]
        rows = (line for table in self._tables("datasetmetadata") for line in METADATA.read(table))
        self._metadata = {squeezed(line.text("property")): line.text("value").lower() for line in rows}
        if self._metadata.get("codestaterepresentation") == "git":
            raise InputError(
                f"{self._root}: its code states are in Git; export them as a table or as folders"
            )
        self.is_ordered = self._metadata.get("eventorderscope", "global") == "global"

    def events(self) -> Iterator[Line]:
        """A log that names no problems has its assignments as tasks, or else is all one task."""
        name = self._root.resolve().name
        for event in self._read(EVENTS, self._main):
            event.cells.setdefault("problem_id", event.cells.get("assignment_id", name))
            yield event

    @cached_property
    def problems(self) -> dict[str, dict[str, str]]:
        tables = filter(tasks.LAYOUT.fits, self._tables("problem", "problems"))
        lines = (line for table in tables for line in self._read(tasks.LAYOUT, table))
        return {line.text("task_id"): {name: line.text(name) for name in tasks.WORDS} for line in lines}

    def program(self, attempt: Sequence[Line]) -> tuple[str | None, str]:
        """An attempt's code and its language, where that is stated; or None, and what is wrong."""
        event = next((e for e in attempt if e.known("code_state_id") or e.text("code")), attempt[0])
        tool = TOOL_LANGUAGE.search(event.text("tool_instances"))
        language = tool[1] if tool else ""
        if "code" in event.cells:
            return event.cells["code"], language
        files = self._states.get(event.known("code_state_id"), {})
        programs = [name for name in files if Path(name).suffix in SUFFIXES] or list(files)
        names = [name for name in programs if name == event.text("code_state_section")] or programs
        if len(names) != 1:
            return None, "several source files" if names else "no code state"
        state = files[names[0]]
        return state if isinstance(state, str) else program_in(state), SUFFIXES.get(
            Path(names[0]).suffix, language
        )

    @cached_property
    def _states(self) -> dict[str, dict[str, str | Path]]:
        """By id, and then by file name."""
        states: dict[str, dict[str, str | Path]] = defaultdict(dict)
        for table in (tables := self._tables("codestates", "codestate")):
            for line in self._read(STATES, table):
                states[line.text("code_state_id")][line.text("code_state_section")] = line.cells["code"]
        for file in () if tables else self._files:
            folder, *parts = file.relative_to(self._root).parts
            if squeezed(folder) == "codestates" and parts:
                states[parts[0] if parts[1:] else file.stem]["/".join(parts[1:]) or file.name] = file
        if not states:
            raise InputError(
                f"{self._root}: no code states; they belong in CodeStates/, or in CodeStates.csv"
            )
        return states

    def _tables(self, *names: str) -> list[Path]:
        depth = len(self._root.parts) + 2
        return [file for file in self._files if len(file.parts) <= depth and _is_table(file, *names)]

    def _read(self, layout: Layout, table: Path) -> Iterator[Line]:
        for line in layout.read(table):
            if self._metadata.get("xformulasguarded") == "true":
                line.cells.update({name: unguarded(cell) for name, cell in line.cells.items() if "'" in cell})
            yield line
