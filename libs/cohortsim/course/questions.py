"""Multiple-choice questions, and students' responses to them."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from cohortsim.course.files import json_rows
from cohortsim.course.rows import Id, Row
from cohortsim.errors import InputError

MOST_OPTIONS = 26


class Question(Row):
    question_id: Id
    stem: str = Field(max_length=20_000)
    options: list[str] = Field(max_length=MOST_OPTIONS)
    # An index into the options.
    answer: int | None = Field(None, ge=0)
    explanation: str = ""
    skills: list[Id] = Field([], max_length=100)
    prerequisites: list[Id] = Field([], max_length=100)

    @model_validator(mode="after")
    def _answer_is_an_option(self) -> Self:
        if self.answer is not None and self.answer >= len(self.options):
            raise ValueError(f"`answer` counts from 0, and there are {len(self.options)} options")
        return self


class Response(Row):
    student_id: Id
    question_id: Id
    order: float
    correct: bool


def read_questions(path: Path) -> dict[str, Question]:
    """In the file's order. A folder stands for its questions.jsonl."""
    path = path / "questions.jsonl" if path.is_dir() else path
    questions: dict[str, Question] = {}
    for line, question in json_rows(path, Question):
        if questions.setdefault(question.question_id, question) is not question:
            raise InputError(f"{path}:{line}: duplicate question {question.question_id!r}")
    if not questions:
        raise InputError(f"{path}: empty; it needs at least one question")
    return questions


def read_responses(path: Path, questions: dict[str, Question]) -> list[Response]:
    """Sorted by student, then by order."""
    responses = []
    for line, response in json_rows(path, Response):
        if response.question_id not in questions:
            raise InputError(f"{path}:{line}: unknown question {response.question_id!r}")
        responses.append(response)
    return sorted(responses, key=lambda row: (row.student_id, row.order, row.question_id, row.correct))
