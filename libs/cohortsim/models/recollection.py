"""A past submission as a prompt shows it: the paper's (task, behaviour, solution)."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from cohortsim.course.verdicts import CONSEQUENCES, Verdict
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.events_pb2 import Attempt

MOST_FEEDBACK = 300


class Recollection(NamedTuple):
    task: Task
    code: str
    behavior: str
    failed: bool

    @classmethod
    def of(cls, submission: Submission, tasks: Mapping[str, Task]) -> Self:
        behavior = submission.behavior or _derived_behavior(submission)
        return cls(
            tasks[submission.task_id], submission.code, behavior, submission.verdict != Verdict.CORRECT
        )

    @classmethod
    def retrieved(cls, attempt: Attempt, facts: Facts, scope: Scope) -> list[Self]:
        history, tasks = facts.history(scope, attempt.history), facts.tasks(scope)
        return [cls.of(history[index], tasks) for index in attempt.mapping.records]


def _derived_behavior(submission: Submission) -> str:
    if submission.verdict == Verdict.CORRECT:
        return "The program is correct."
    # A compiler's first lines only say where it was.
    said = "\n".join(re.findall(r"(?m)\berror: .*", submission.feedback)) or submission.feedback.strip()
    sentence = f"The program {CONSEQUENCES[Verdict(submission.verdict)]}."
    return f"{sentence} The grader said:\n{said[:MOST_FEEDBACK]}" if said else sentence
