"""A run's options and questions, held to the same rules in a file and on the wire."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from cohortsim.cac.memories import Text
from cohortsim.course.questions import Question
from cohortsim.course.rows import Row, RowT, checked, keyword
from cohortsim.errors import InputError
from cohortsim.settings import ModelSpec
from cohortsim.v1.cac_events_pb2 import CacOptions, CacQuestion

EXECUTOR, TEACHER = "cac_executor", "cac_teacher"


class CacSettings(Row):
    """Everything, other than its input, that changes what a run gives."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    executor: Annotated[Literal["explicit", "model"], BeforeValidator(keyword)] = "explicit"
    teacher: Annotated[Literal["text", "model"], BeforeValidator(keyword)] = "text"
    model: ModelSpec | None = None
    teacher_model: ModelSpec | None = None
    retrieval: Annotated[Literal["selective", "plain"], BeforeValidator(keyword)] = "selective"
    iterations: int = Field(default=4, ge=1, le=1000)
    # How often the model teacher may use its other tools before it must submit.
    tool_calls: int = Field(default=3, ge=0, le=50)
    # The process constraints.
    max_steps: int | None = Field(default=None, ge=1, le=1000)
    subgoal: Text = ""

    @model_validator(mode="after")
    def _roles_have_models(self) -> Self:
        if "" in self.cast.values():
            raise ValueError("a `model` executor or teacher needs --model, such as `local` or `openai:NAME`")
        if (self.model or self.teacher_model) and not self.cast:
            raise ValueError("say what the model is for, with --executor model or --teacher model")
        return self

    @property
    def cast(self) -> dict[str, str]:
        roles = {
            EXECUTOR: (self.executor, self.model),
            TEACHER: (self.teacher, self.teacher_model or self.model),
        }
        return {role: spec or "" for role, (player, spec) in roles.items() if player == "model"}

    def message(self) -> CacOptions:
        return CacOptions(**self.model_dump())


def unpacked(shape: type[RowT], message: Message) -> RowT:
    return checked(shape, MessageToDict(message, preserving_proto_field_name=True), message.DESCRIPTOR.name)


def packed(question: Question) -> CacQuestion:
    return CacQuestion(**question.model_dump(include=set(CacQuestion.DESCRIPTOR.fields_by_name)))


def usable(questions: Iterable[Question], place: object, answered: bool) -> list[Question]:
    found: dict[str, Question] = {}
    for question in questions:
        name = f"{place}: question {question.question_id!r}"
        if len(question.options) < 2 or not all(text.strip() for text in (question.stem, *question.options)):
            raise InputError(f"{name} needs a stem and at least two options, none of them blank")
        if answered and question.answer is None:
            raise InputError(f"{name} has no `answer`")
        if found.setdefault(question.question_id, question) is not question:
            raise InputError(f"{name} is there twice")
    if not found:
        raise InputError(f"{place}: there are no questions")
    return list(found.values())
