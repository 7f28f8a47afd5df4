"""The chain behind one result, stage by stage (appendix C.4 of Wu et al. 2025)."""

import json
import re
from collections.abc import Iterator
from typing import Self

from pydantic import BaseModel

from cohortsim.course.verdicts import Verdict
from cohortsim.events.envelope import opened
from cohortsim.report.results import Result
from cohortsim.runs.run import Run
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.output_events_pb2 import ReplyReused

# The other roles build the student's prototype, or describe tasks.
ATTEMPT_ROLES = ("pred", "refine", "value")


class Evidence(BaseModel):
    """A real submission, with the concepts that it shows to be known or not."""

    task_id: str
    verdict: Verdict
    code: str
    good: list[str] = []
    bad: list[str] = []

    @classmethod
    def of(cls, submission: Submission, record: events.Record | None = None) -> Self:
        good, bad = (record.good[:], record.bad[:]) if record else ([], [])
        return cls(
            task_id=submission.task_id,
            verdict=Verdict(submission.verdict),
            code=submission.code,
            good=good,
            bad=bad,
        )


class MappedConcept(BaseModel, from_attributes=True):
    concept: str
    level: float
    summary: str


class Forecast(BaseModel):
    p_correct: float
    sampled_verdict: Verdict
    behavior: str
    # How many real first attempts the task's difficulty rests on, and the average student's chance.
    first_attempts: int
    average_p_correct: float


class BeamCandidate(BaseModel):
    round: int
    mistake: str
    score: float
    by_model: bool
    chosen: bool = False
    # Only if it was executed. The program may be a skeleton, whose names are numbered.
    verdict: Verdict | None = None
    failed_tests: list[str] = []
    stable: bool | None = None
    program: str | None = None


class Call(BaseModel):
    role: str
    model: str
    # "attempt", "prototype" or "task".
    purpose: str
    # It was paid for earlier.
    reused: bool
    prompt_tokens: int
    completion_tokens: int
    ending: str
    prompt: str
    reply: str


class Explanation(BaseModel):
    course: str
    preset: str
    seed: int
    # Empty for a synthetic learner.
    evidence: list[Evidence]
    concepts: list[MappedConcept]
    # Indexes into the evidence, best first.
    retrieved: list[int]
    prediction: Forecast
    beam: list[BeamCandidate]
    calls: list[Call]
    result: Result
    # In an evaluation: what the student really handed in, which the run did not see.
    real: Evidence | None = None


def beam(run: Run, solution: events.Solution) -> Iterator[BeamCandidate]:
    is_found = False
    for candidate in solution.beam:
        shown = BeamCandidate.model_validate(candidate, from_attributes=True)
        if ran := run.facts.find(events.ProgramExecuted, run.scope.whole_course, candidate.execution):
            shown.verdict, shown.failed_tests = Verdict(ran.verdict), ran.failed_tests[:]
            shown.stable, shown.program = ran.stable, ran.program
            shown.chosen = not is_found and ran.program == solution.program
            is_found |= shown.chosen
        yield shown


def calls(run: Run, student: str, task: Task) -> Iterator[Call]:
    """A call is marked with its student. Its task is known by the statement that its prompt opens with."""
    log, scope = run.facts.log, run.scope
    reused = {opened(e, ReplyReused).call for e in log.read(ReplyReused, scope) if e.student in (student, "")}
    for event in log.read(events.ModelCalled, scope.whole_course):
        call = opened(event, events.ModelCalled)
        if event.subject in reused or (call.run == scope.run and call.student in (student, "")):
            prompt = "\n\n".join(message["content"] for message in json.loads(call.request)["messages"])
            purpose = "attempt" if call.role in ATTEMPT_ROLES else "prototype" if call.student else "task"
            if purpose == "prototype" or _is_about(prompt, task):
                yield Call(
                    role=call.role,
                    model=call.model,
                    purpose=purpose,
                    reused=event.subject in reused and (call.run, call.student) != (scope.run, student),
                    prompt_tokens=call.prompt_tokens,
                    completion_tokens=call.completion_tokens,
                    ending=call.ending,
                    prompt=prompt,
                    reply=call.content,
                )


def _is_about(prompt: str, task: Task) -> bool:
    """A long statement is shown as its two ends."""
    if not (fenced := re.search(r"(?s)The task, in \w+:\n(`{3,})\n(.*?)\n\1", prompt)):
        return False
    start, cut, end = fenced[2].partition("\n[...]\n")
    statement = task.statement.strip("\n")
    return statement.startswith(start) and statement.endswith(end) if cut else statement == start
