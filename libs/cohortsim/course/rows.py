"""The lines of a course's files, as users write them."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from dateutil import parser as dates
from google.protobuf.json_format import MessageToDict
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from cohortsim.course.files import explain
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import InputError
from cohortsim.v1.course_pb2 import Submission, Task

MAX_PROGRAM_CHARACTERS = 200_000


def keyword(text: Any) -> Any:
    """'Wrong Answer' and 'wrong-answer' both mean wrong_answer."""
    return re.sub(r"[\s-]+", "_", text.strip().lower()) if isinstance(text, str) else text


def _language(text: Any) -> Any:
    return "cpp" if keyword(text) == "c++" else keyword(text)


def _moment(value: Any) -> Any:
    if not isinstance(value, str) or re.fullmatch(r"\d{9,}(\.\d+)?", value):
        return value
    year_first = re.match(r"\s*\d{4}", value)
    try:
        readings = {
            dates.parse(value, dayfirst=day_first and not year_first, default=default)
            for day_first, default in ((False, datetime(2000, 1, 1)), (True, datetime(2004, 3, 2)))
        }
    except (ValueError, OverflowError):
        raise ValueError(f"{value[:40]!r} is not a date; write it as 2024-03-01T14:30:00") from None
    if len(readings) > 1:
        raise ValueError(f"{value[:40]!r} could be more than one date; write it as 2024-03-01T14:30:00")
    return readings.pop()


Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Program = Annotated[str, StringConstraints(max_length=MAX_PROGRAM_CHARACTERS)]
Flags = Annotated[list[str], BeforeValidator(lambda v: shlex.split(v) if isinstance(v, str) else v)]


class Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy_fields(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        return {keyword(field): value for field, value in row.items() if value is not None}


RowT = TypeVar("RowT", bound=Row)


def checked(shape: type[RowT], fields: Mapping[str, object], place: object = "") -> RowT:
    try:
        return shape.model_validate(dict(fields))
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}".removeprefix(": ")) from None


class TestRow(Row):
    id: Id
    input: str | None = None
    call: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    expected_output: str | None = None

    @model_validator(mode="after")
    def _has_a_stimulus(self) -> Self:
        if self.input is None and self.call is None:
            raise ValueError("a test needs an `input` or a `call`")
        return self


class TaskRow(Row):
    task_id: Id
    language: Annotated[Literal["python", "c", "cpp", "java"], BeforeValidator(_language)]
    statement: str
    title: str = ""
    group: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    reference_solution: Program = ""
    compile_flags: Flags = []
    tests: list[TestRow] = Field([], max_length=1000)
    cpu_seconds: float = Field(1, gt=0, le=60)
    memory_mb: int = Field(512, ge=64, le=16_384)
    comparison: Annotated[Literal["exact", "lines", "tokens"], BeforeValidator(keyword)] = "exact"
    difficulty: float | None = Field(None, ge=0, le=1)
    concepts: list[Id] = Field([], max_length=15)
    prerequisites: list[Id] = Field([], max_length=100)

    @field_validator("tests")
    @classmethod
    def _ids_are_distinct(cls, tests: list[TestRow]) -> list[TestRow]:
        if repeated := [name for name, count in Counter(test.id for test in tests).items() if count > 1]:
            raise ValueError(f"duplicate test id {repeated[0]!r}")
        return tests

    def message(self) -> Task:
        return Task(**self.model_dump())


class SubmissionRow(Row):
    student_id: Id
    task_id: Id
    code: Program
    verdict: Annotated[Verdict, BeforeValidator(keyword)]
    order: float | None = None
    timestamp: Annotated[datetime | None, BeforeValidator(_moment)] = None
    failed_tests: list[str] = []
    feedback: str = ""
    behavior: str = ""
    held_out: bool = False

    @field_validator("timestamp")
    @classmethod
    def _in_utc(cls, moment: datetime) -> datetime:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)

    def message(self) -> Submission:
        return Submission(**self.model_dump(mode="json", exclude={"order"}))


def checked_id(name: str, field: str) -> str:
    if not 0 < len(name) <= 200 or not name.strip():
        raise InputError(f"`{field}` needs 1 to 200 characters")
    return name


def checked_task(task: Task) -> Task:
    """A message that came over the wire, held to the files' rules and given their defaults."""
    fields: dict[str, Any] = {"statement": ""} | MessageToDict(task, preserving_proto_field_name=True)
    fields["tests"] = [{"input": ""} | test for test in fields.get("tests", ())]
    return checked(TaskRow, fields, f"task {task.task_id[:200]!r}").message()


def checked_submission(submission: Submission, place: str) -> Submission:
    fields = {"code": ""} | MessageToDict(submission, preserving_proto_field_name=True)
    return checked(SubmissionRow, fields, place).message()
