"""Simulates students who know part of a knowledge base."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from pydantic import BaseModel

from cohortsim.cac.inputs import CacSettings
from cohortsim.cac.students import Class, SimulatedResponse, Student, needs_of, read_students
from cohortsim.cac.tracing import Needs, Tracer, TracingScore, held_out
from cohortsim.course.questions import Question, Response, read_responses
from cohortsim.embedded.cac.session import (
    DEFAULTS,
    Place,
    finish,
    question_bank,
    refuse_to_overwrite,
    session,
)
from cohortsim.errors import InputError
from cohortsim.events.consumer import Progress, no_progress

ROWS, STUDENTS = "simulated.jsonl", "students.jsonl"
MOST_RESPONSES = 2_000_000


class ClassSummary(BaseModel):
    students: int
    responses: int
    correct: float
    guessed: float
    # The share of responses that rest on a misconception.
    misled: float
    by_question: dict[str, float]
    # With real responses: knowledge tracing on held-out students, for three choices of components.
    tracing: dict[str, TracingScore]


def cac_simulate(
    questions: Place,
    kb: Place,
    out: Place,
    *,
    students: Place | None = None,
    responses: Place | None = None,
    learners: int | None = None,
    mastery: float = 0.6,
    misconceptions: float = 0,
    seed: int = 0,
    settings: CacSettings = DEFAULTS,
    max_tokens: int | None = None,
    progress: Progress = no_progress,
) -> ClassSummary:
    """Mastery is read from `students`, fitted to `responses`, or the same for so many `learners`."""
    if [students, responses, learners].count(None) != 2:
        raise InputError("give exactly one of --students, --responses and --learners")
    if not (0 <= mastery <= 1 and 0 <= misconceptions <= 1):
        raise InputError("--mastery and --misconceptions are chances, from 0 to 1")
    refuse_to_overwrite(Path(out, ROWS), questions, kb, students, responses)
    bank = question_bank(questions)
    if learners is not None and not 0 < learners * len(bank) <= MOST_RESPONSES:
        raise InputError(f"--learners: from 1 to {MOST_RESPONSES // len(bank):,} for these questions")
    real = read_responses(Path(responses), {each.question_id: each for each in bank}) if responses else []
    if responses and (len({r.student_id for r in real}) < 2 or len({r.correct for r in real}) < 2):
        raise InputError(f"{responses}: fitting needs two students, and both right and wrong responses")

    async def work() -> ClassSummary:
        async with session(kb, out, max_tokens) as here:
            memories, tracing = here.journal.read()[0], dict[str, TracingScore]()
            components = sorted({memory.skill for memory in memories})
            roster = read_students(Path(students), components) if students else []
            roster += [
                Student(student_id=f"learner-{n + 1}", otherwise=mastery) for n in range(learners or 0)
            ]
            with here.stage.workshop.agent(here.journal.scope, settings, memories) as agent:
                needs = {question.question_id: await needs_of(agent, question) for question in bank}
                if real:
                    roster, tracing = _traced(bank, needs, real, set(components))
                    here.write_rows(STUDENTS, roster)
                sitting, rows = Class(agent, components, misconceptions, seed), list[SimulatedResponse]()
                for count, student in enumerate(roster, 1):
                    rows += await sitting.sit(student, bank, needs)
                    progress("answering", count, len(roster))
            here.write_rows(ROWS, rows)
            here.write_summary("class.json", summary := _summary(bank, rows, tracing))
            return summary

    return finish(work())


def _traced(
    bank: Sequence[Question], found: Needs, real: Sequence[Response], components: set[str]
) -> tuple[list[Student], dict[str, TracingScore]]:
    guesses = {question.question_id: 1 / len(question.options) for question in bank}
    # A question that no memory bears on still needs something.
    needs = {name: needed or [f"question {name}"] for name, needed in found.items()}
    choices: dict[str, Needs] = {
        "compiled": needs,
        "one per question": {name: [name] for name in needs},
        "one for all": {name: ["all"] for name in needs},
    }
    tracer, roster = Tracer.fit(needs, guesses, real), []
    for student, own in groupby(real, key=lambda response: response.student_id):
        levels = tracer.mastery(list(own))
        usual = round(sum(levels.values()) / len(levels), 4)
        mastery = {name: level for name, level in levels.items() if name in components}
        roster.append(Student(student_id=student, mastery=mastery, otherwise=usual))
    return roster, {name: held_out(choice, guesses, real) for name, choice in choices.items()}


def _summary(
    bank: Sequence[Question], rows: Sequence[SimulatedResponse], tracing: dict[str, TracingScore]
) -> ClassSummary:
    right, students = Counter(row.question_id for row in rows if row.correct), len(rows) // len(bank)
    return ClassSummary(
        students=students,
        responses=len(rows),
        correct=round(right.total() / len(rows), 4),
        guessed=round(sum(row.guessed for row in rows) / len(rows), 4),
        misled=round(sum(bool(row.misconceptions) for row in rows) / len(rows), 4),
        by_question={each.question_id: round(right[each.question_id] / students, 4) for each in bank},
        tracing=tracing,
    )
