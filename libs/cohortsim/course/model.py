"""A course in memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from cohortsim.course.verdicts import Verdict
from cohortsim.errors import InputError
from cohortsim.v1.course_pb2 import Submission, Task


class Target(NamedTuple):
    student_id: str
    task_id: str


@dataclass(frozen=True)
class Course:
    """Tasks and students are sorted by id; each student's submissions are in order."""

    name: str
    tasks: Mapping[str, Task]
    histories: Mapping[str, Sequence[Submission]]

    def submissions(self) -> Iterator[Submission]:
        for history in self.histories.values():
            yield from history


def first_attempts(history: Iterable[Submission]) -> dict[str, Submission]:
    """A student's first submission on each task, in the order attempted."""
    firsts: dict[str, Submission] = {}
    for submission in history:
        firsts.setdefault(submission.task_id, submission)
    return firsts


def later_fixes(history: Sequence[Submission]) -> list[Submission | None]:
    """For each failure, the same student's next correct submission on that task."""
    latest: dict[str, Submission] = {}
    fixes: list[Submission | None] = []
    for submission in reversed(history):
        if submission.verdict == Verdict.CORRECT:
            latest[submission.task_id] = submission
            fixes.append(None)
        else:
            fixes.append(latest.get(submission.task_id))
    return fixes[::-1]


def accepted_programs(course: Course) -> dict[str, list[str]]:
    """For each task, the first correct program of each student who has one."""
    accepted: dict[str, dict[str, str]] = {task: {} for task in course.tasks}
    for submission in course.submissions():
        if submission.verdict == Verdict.CORRECT:
            accepted[submission.task_id].setdefault(submission.student_id, submission.code)
    return {task: list(programs.values()) for task, programs in accepted.items()}


def plain_name(concept: str) -> str:
    """'For-Loops' and 'for_loops' both mean 'for loops'."""
    return " ".join(concept.lower().replace("_", " ").replace("-", " ").split())


def check_prerequisites(place: object, needs: Mapping[str, Sequence[str]], concepts: Iterable[str]) -> None:
    """Each is another task or a concept, and none leads back to itself."""
    known = set(map(plain_name, concepts))
    for name, first in needs.items():
        for need in first:
            if need not in needs and plain_name(need) not in known:
                raise InputError(f"{place}: {name!r} has the unknown prerequisite {need!r}")
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise InputError(f"{place}: prerequisites go in a circle: {', '.join(error.args[1][:10])}") from None
