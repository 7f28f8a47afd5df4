"""Which records are hidden, and which of them must be predicted."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from itertools import takewhile

from cohortsim.course.model import Course, Target, first_attempts
from cohortsim.errors import InputError
from cohortsim.v1.course_pb2 import Submission

FOLDS = 3
FEWEST_TASKS = 8
KNOWN_PERCENT = 60
UNGROUPED_PARTS = 5


@dataclass(frozen=True)
class Split:
    visible: Course
    truth: dict[Target, Submission]


def splits(course: Course, students: int | None = None) -> tuple[list[Split], list[Split]]:
    """On known tasks and on new ones, testing only the first few students if a number is given."""
    own = own_split(course)
    known, new = ([own], []) if own.truth else (list(known_tasks(course)), list(new_tasks(course)))
    if not known:
        raise InputError(
            f"{course.name}: no student has attempted {FEWEST_TASKS} tasks, so none can be tested"
        )
    if students is not None and students < 1:
        raise InputError("students: must be at least 1")
    tested = set(sorted({student for split in known for student, _ in split.truth})[:students])
    return _narrowed(known, tested), _narrowed(new, tested)


def folds_of(course: Course, targets: Iterable[Submission]) -> list[int]:
    """Targets of one fold are hidden together. A course's own split is one fold."""
    places = {student: place for place, student in enumerate(sorted(course.histories))}
    return [0 if target.held_out else places[target.student_id] % FOLDS for target in targets]


def own_split(course: Course) -> Split:
    """The course's own `held_out` marks. What follows a student's first mark is hidden too."""
    histories = {s: list(takewhile(lambda row: not row.held_out, h)) for s, h in course.histories.items()}
    truth = {
        Target(student, first.task_id): first
        for student, history in course.histories.items()
        for first in first_attempts(row for row in history if row.held_out).values()
    }
    return Split(replace(course, histories=histories), truth)


def known_tasks(course: Course) -> Iterator[Split]:
    """Each fold's students keep the start of their history; their later first attempts are the targets."""
    for fold in range(FOLDS):
        histories = dict(course.histories)
        truth: dict[Target, Submission] = {}
        for student in sorted(course.histories)[fold::FOLDS]:
            history = course.histories[student]
            firsts = list(first_attempts(history).values())
            if len(firsts) >= FEWEST_TASKS:
                later = firsts[len(firsts) * KNOWN_PERCENT // 100 :]
                histories[student] = history[: history.index(later[0])]
                truth |= {Target(student, first.task_id): first for first in later}
        if truth:
            yield Split(replace(course, histories=histories), truth)


def new_tasks(course: Course) -> Iterator[Split]:
    """The same targets, one group at a time, with nobody's records on that group's tasks."""
    for split in known_tasks(course):
        for hidden in _groups(course):
            if truth := {target: real for target, real in split.truth.items() if target.task_id in hidden}:
                yield Split(without_records(split.visible, hidden), truth)


def without_records(course: Course, hidden: Set[str]) -> Course:
    histories = {
        s: [sub for sub in history if sub.task_id not in hidden] for s, history in course.histories.items()
    }
    return replace(course, histories=histories)


def _narrowed(whole: Iterable[Split], students: Set[str]) -> list[Split]:
    kept = (
        replace(s, truth={t: real for t, real in s.truth.items() if t.student_id in students}) for s in whole
    )
    return [split for split in kept if split.truth]


def _groups(course: Course) -> list[set[str]]:
    names = sorted({task.group for task in course.tasks.values()})
    if len(names) > 1:
        return [{task.task_id for task in course.tasks.values() if task.group == name} for name in names]
    return [set(sorted(course.tasks)[part::UNGROUPED_PARTS]) for part in range(UNGROUPED_PARTS)]
