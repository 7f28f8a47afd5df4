"""The compilation loop for one question (section 3.3), and the teacher that needs no language model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from cohortsim.cac.gate import Gate
from cohortsim.cac.memories import LONGEST, Memory
from cohortsim.cac.sources import Excerpt
from cohortsim.course.questions import Question
from cohortsim.v1.cac_events_pb2 import CacObjection, CacSolution, QuestionSettled


@dataclass
class Lesson:
    question: Question
    attempt: CacSolution
    fault: str
    excerpts: Sequence[Excerpt]
    objections: list[CacObjection] = field(default_factory=list)

    def component(self, otherwise: str) -> str:
        """The author's own name for what the question needs comes first."""
        return next(iter(self.question.skills), otherwise)


class Teacher(Protocol):
    async def propose(self, lesson: Lesson) -> list[Memory] | None:
        """None when it has nothing more to try."""


@dataclass(frozen=True)
class TextTeacher:
    """Quotes one sentence at a time. The right answer helps it to choose, and never goes into a memory."""

    subgoal: str

    async def propose(self, lesson: Lesson) -> list[Memory] | None:
        goal = lesson.question.stem[:LONGEST]
        tries = [
            [
                Memory(
                    text=text, goal=goal, condition=text, source=source, component=lesson.component(component)
                )
            ]
            for text, source, component in lesson.excerpts
        ]
        if self.subgoal:
            cue = Memory(text=self.subgoal, goal=goal, condition=goal, kind="policy_cue", source="constraint")
            tries = [*([cue, *facts] for facts in tries), [cue]]
        return tries[len(lesson.objections)] if len(lesson.objections) < len(tries) else None


async def teach(
    lesson: Lesson, teacher: Teacher, gate: Gate, iterations: int
) -> tuple[QuestionSettled, list[Memory]]:
    question, status = lesson.question, "failed"
    if not lesson.fault and not await gate.passes(question):
        lesson.fault = "it was right only with the options in this order"
    if not lesson.fault:
        status, lesson.fault = "known", _luck(lesson)
    committed: list[Memory] = []
    while lesson.fault and len(lesson.objections) < iterations:
        if (memories := await teacher.propose(lesson)) is None:
            break
        if not (objection := await gate.objection(question, memories)):
            status, committed = "taught", memories
            break
        lesson.objections.append(objection)
    settled = QuestionSettled(
        question_id=question.question_id,
        status=status,
        fault=lesson.fault,
        iterations=len(lesson.objections) + bool(committed),
        objections=lesson.objections,
    )
    return settled, committed


def _luck(lesson: Lesson) -> str:
    """A right answer by a poor path is worth teaching too."""
    explanation, ground = " ".join(lesson.question.explanation.split()), lesson.attempt.grounds[0]
    return "it was right for another reason" if explanation and ground.text not in explanation else ""
