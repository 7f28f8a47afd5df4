"""A question bank as a course: a question is a task, its skills are concepts, and a response is a record."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from pydantic import Field

from cohortsim.course.files import json_rows
from cohortsim.course.model import check_prerequisites, plain_name
from cohortsim.course.questions import Question, Response, read_questions, read_responses
from cohortsim.course.rows import Id, Row
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import InputError
from cohortsim.models.ports import Embedder
from cohortsim.prediction.fit import fit_course
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import Concept, CourseFitted, GraphFitted, PrototypeBuilt, Record, TaskProfile


class Components(Row):
    """A line of components.jsonl, which `cac compile` writes."""

    question_id: Id
    components: list[Id] = Field(max_length=100)


def is_bank(course: object) -> bool:
    return (
        isinstance(course, str | Path)
        and Path(course, "questions.jsonl").exists()
        and not Path(course, "tasks.jsonl").exists()
    )


def read_bank(folder: Path) -> tuple[dict[str, Question], list[Response]]:
    """Only questions.jsonl is needed. Questions come back sorted, and their components count as skills."""
    questions = dict(sorted(read_questions(folder).items()))
    if (path := folder / "components.jsonl").exists():
        for line, row in json_rows(path, Components):
            if row.question_id not in questions:
                raise InputError(f"{path}:{line}: unknown question {row.question_id!r}")
            questions[row.question_id].skills += row.components
    for question in questions.values():
        question.skills = sorted(set(map(plain_name, question.skills)))
    skills = (skill for question in questions.values() for skill in question.skills)
    check_prerequisites(
        folder / "questions.jsonl",
        {name: question.prerequisites for name, question in questions.items()},
        skills,
    )
    return questions, read_responses(path, questions) if (path := folder / "responses.jsonl").exists() else []


def fit_bank(
    questions: Mapping[str, Question], responses: Sequence[Response], embedder: Embedder
) -> CourseFitted:
    meanings = embedder.embed([f"{question.stem} {question.explanation}" for question in questions.values()])
    graph = GraphFitted(
        concepts=[Concept(name=name) for name in sorted({s for q in questions.values() for s in q.skills})],
        tasks=[
            TaskProfile(task_id=name, concepts=question.skills, meaning=meaning.tolist())
            for (name, question), meaning in zip(questions.items(), meanings, strict=True)
        ],
    )
    tasks = {
        name: Task(task_id=name, concepts=q.skills, prerequisites=q.prerequisites)
        for name, q in questions.items()
    }
    prototypes = [
        PrototypeBuilt(
            student_id=student, records=[_record(questions[r.question_id], r.correct) for r in own]
        )
        for student, own in groupby(responses, key=lambda response: response.student_id)
    ]
    guesses = {name: 1 / len(q.options) if len(q.options) > 1 else 0 for name, q in questions.items()}
    return fit_course(graph, tasks, prototypes, guesses)


def choice(question: Question, correct: bool, luck: float) -> int | None:
    """Responses do not say which option was chosen, so every wrong one is as likely."""
    if question.answer is None or len(question.options) < 2:
        return None
    others = len(question.options) - 1
    return question.answer if correct else (question.answer + 1 + int(luck * others)) % (others + 1)


def _record(question: Question, correct: bool) -> Record:
    if correct:
        return Record(task_id=question.question_id, verdict=Verdict.CORRECT, good=question.skills)
    return Record(task_id=question.question_id, verdict=Verdict.WRONG_ANSWER, bad=question.skills)
