"""Reads a course folder."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from cohortsim.course.files import json_rows
from cohortsim.course.model import Course, check_prerequisites
from cohortsim.course.rows import SubmissionRow, TaskRow
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import InputError
from cohortsim.v1.course_pb2 import Submission, Task


def read_course(folder: str | Path) -> Course:
    """Read and check `tasks.jsonl` and `submissions.jsonl`. A new course needs only the first."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder; a course is one with tasks.jsonl and submissions.jsonl")
    tasks = _read_tasks(folder / "tasks.jsonl")
    submissions = folder / "submissions.jsonl"
    return Course(
        folder.resolve().name, tasks, _read_histories(submissions, tasks) if submissions.exists() else {}
    )


def _read_tasks(path: Path) -> dict[str, Task]:
    tasks: dict[str, Task] = {}
    first_seen: dict[str, int] = {}
    for line, row in json_rows(path, TaskRow):
        if (first := first_seen.setdefault(row.task_id, line)) != line:
            raise InputError(f"{path}:{line}: duplicate task {row.task_id!r}, first on line {first}")
        tasks[row.task_id] = row.message()
    if not tasks:
        raise InputError(f"{path}: empty; a course needs at least one task")
    concepts = (name for task in tasks.values() for name in task.concepts)
    check_prerequisites(path, {name: task.prerequisites for name, task in tasks.items()}, concepts)
    return dict(sorted(tasks.items()))


def _read_histories(path: Path, tasks: Mapping[str, Task]) -> dict[str, list[Submission]]:
    rows: dict[str, dict[int, SubmissionRow]] = defaultdict(dict)
    for line, row in json_rows(path, SubmissionRow):
        if row.task_id not in tasks:
            raise InputError(f"{path}:{line}: unknown task {row.task_id!r}; it is not in tasks.jsonl")
        if row.order is None and row.timestamp is None:
            raise InputError(f"{path}:{line}: missing field `order` or `timestamp`")
        rows[row.student_id][line] = row
    return {student: _in_order(path, rows.pop(student)) for student in sorted(rows)}


def _in_order(path: Path, rows: Mapping[int, SubmissionRow]) -> list[Submission]:
    """One student's submissions, by `order` or else by time, whatever their order in the file."""
    unnumbered = [line for line, row in rows.items() if row.order is None]
    if unnumbered and any(row.timestamp is None for row in rows.values()):
        raise InputError(
            f"{path}:{unnumbered[0]}: no `order`, and others of this student's have no `timestamp`"
        )

    def place(row: SubmissionRow) -> tuple[object, ...]:
        if unnumbered:  # Clocks are coarse, and a fix follows its failure.
            return row.timestamp, row.task_id, row.verdict == Verdict.CORRECT, row.code, row.verdict
        return (row.order,)

    ordered = sorted(rows, key=lambda line: place(rows[line]))
    for first, second in pairwise(ordered):
        if place(rows[first]) == place(rows[second]):
            shared = "task, time and code" if unnumbered else "`order`"
            raise InputError(f"{path}:{second}: duplicate of line {first}: the same student and {shared}")
    return [rows[line].message() for line in ordered]
