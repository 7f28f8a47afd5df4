"""Students with limited knowledge (section 4.1): the same agent, with some components taken away."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from cohortsim import draws
from cohortsim.cac.agent import Agent, choice_of, components_of
from cohortsim.cac.memories import Memory
from cohortsim.course.files import json_rows
from cohortsim.course.questions import Question
from cohortsim.course.rows import Id, Row
from cohortsim.errors import InputError

Share = Annotated[float, Field(ge=0, le=1)]


class Student(Row):
    model_config = ConfigDict(extra="forbid")

    student_id: Id
    # The chance of having each component, and of having one that is not listed.
    mastery: dict[str, Share] = Field(default_factory=dict)
    otherwise: Share = 0


class SimulatedResponse(BaseModel):
    student_id: str
    question_id: str
    order: int
    choice: int
    correct: bool
    # The agent did not know, so the choice is random.
    guessed: bool
    used: list[str]
    misconceptions: list[str]
    # What an agent with the whole knowledge base uses here, and this student lacks.
    missing: list[str]


def read_students(path: Path, components: Sequence[str]) -> list[Student]:
    students: dict[str, Student] = {}
    spellings = {name.casefold(): name for name in components} | {name: name for name in components}
    for line, student in json_rows(path, Student):
        names = {
            name: spellings.get(name) or spellings.get(name.strip().casefold(), "")
            for name in student.mastery
        }
        if unknown := [name for name, spelt in names.items() if not spelt]:
            raise InputError(f"{path}:{line}: the knowledge base has no component {unknown[0][:200]!r}")
        student.mastery = {names[name]: share for name, share in student.mastery.items()}
        if students.setdefault(student.student_id, student) is not student:
            raise InputError(f"{path}:{line}: duplicate student {student.student_id!r}")
    if not students:
        raise InputError(f"{path}: empty; it needs at least one student")
    return list(students.values())


async def needs_of(agent: Agent, question: Question) -> list[str]:
    """The components on which an agent with no misconception rests its answer."""
    solution = await agent.but(lacks=lambda memory: memory.kind == "misconception").solve(question)
    return components_of(solution)


class Class:
    """A student has a component if one draw falls under their mastery, so more mastery takes none away."""

    def __init__(self, agent: Agent, components: Sequence[str], misconceptions: float, seed: int) -> None:
        self._agent, self._components, self._keys = agent, components, draws.keys(components)
        self._misconceptions, self._seed = misconceptions, seed

    async def sit(
        self, student: Student, questions: Sequence[Question], needs: dict[str, list[str]]
    ) -> list[SimulatedResponse]:
        known = {
            name
            for name, draw in zip(self._components, self._draws("mastery", student, self._keys), strict=True)
            if draw < student.mastery.get(name, student.otherwise)
        }
        misled = dict(zip(self._components, self._draws("misconception", student, self._keys), strict=True))

        def lacks(memory: Memory) -> bool:
            if memory.kind == "misconception":
                return memory.skill in known or misled[memory.skill] >= self._misconceptions
            return memory.skill not in known and bool(memory.component or memory.kind == "fact")

        agent, responses = self._agent.but(lacks=lacks), []
        guesses = self._draws("guess", student, draws.keys(each.question_id for each in questions))
        for order, (question, guess) in enumerate(zip(questions, guesses, strict=True), 1):
            solution = await agent.solve(question)
            guessed = choice_of(solution) is None
            choice = int(guess * len(question.options)) if guessed else solution.choice
            responses.append(
                SimulatedResponse(
                    student_id=student.student_id,
                    question_id=question.question_id,
                    order=order,
                    choice=choice,
                    correct=choice == question.answer,
                    guessed=guessed,
                    used=[each.text for each in solution.grounds],
                    misconceptions=[each.text for each in solution.grounds if each.kind == "misconception"],
                    missing=[name for name in needs[question.question_id] if name not in known],
                )
            )
        return responses

    def _draws(self, purpose: str, student: Student, keys: draws.Keys) -> list[float]:
        return list(draws.uniform(self._seed, f"cac {purpose}", draws.keys([student.student_id]), keys))
