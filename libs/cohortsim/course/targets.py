"""Chooses who attempts what."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cohortsim.course.model import Course, Target
from cohortsim.course.tables import STUDENT, TASK, Layout
from cohortsim.errors import InputError

Targets = str | Path | Iterable[tuple[str, str]]
TARGETS = Layout({"student_id": STUDENT, "task_id": TASK}, required=Target._fields)


def choose_targets(course: Course, targets: Targets | None, tasks: Sequence[str] | None) -> list[Target]:
    """The given targets, or else every task that a student has not attempted; narrowed to `tasks`."""
    wanted = set(course.tasks) if tasks is None else _named_tasks(course, tasks)
    if targets is None:
        return [
            Target(student, task)
            for student, history in course.histories.items()
            for task in sorted(wanted - {submission.task_id for submission in history})
        ]
    if isinstance(targets, str | Path):
        placed = _read_targets(Path(targets))
    else:
        placed = ((f"target {number}", Target(*pair)) for number, pair in enumerate(targets, 1))
    return sorted(target for target in _checked(course, placed) if target.task_id in wanted)


def _named_tasks(course: Course, names: Sequence[str]) -> set[str]:
    chosen: set[str] = set()
    for name in [names] if isinstance(names, str) else names:
        group = {task.task_id for task in course.tasks.values() if name and task.group == name}
        if name not in course.tasks and not group:
            raise InputError(f"--tasks: unknown task or group {name!r}")
        chosen |= {name} if name in course.tasks else group
    return chosen


def _checked(course: Course, placed: Iterable[tuple[str, Target]]) -> list[Target]:
    places: dict[Target, str] = {}
    for place, target in placed:
        if target.student_id not in course.histories:
            raise InputError(f"{place}: unknown student {target.student_id!r}; they have no submissions")
        if target.task_id not in course.tasks:
            raise InputError(f"{place}: unknown task {target.task_id!r}; it is not in tasks.jsonl")
        if target in places:
            raise InputError(f"{place}: duplicate of {places[target]}")
        places[target] = place
    return list(places)


def _read_targets(path: Path) -> Iterator[tuple[str, Target]]:
    if not (lines := list(TARGETS.read(path))):
        raise InputError(f"{path}: no targets below the header")
    for line in lines:
        for column in Target._fields:
            if not line.text(column):
                raise InputError(f"{line.place}: missing `{column}`")
        yield line.place, Target(*map(line.text, Target._fields))
