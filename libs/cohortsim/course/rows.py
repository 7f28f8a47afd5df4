"""The lines of a course's files, as users write them."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self, TypeVar

from google.protobuf.json_format import MessageToDict
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from cohortsim.course.dates import moment
from cohortsim.course.files import explain
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import InputError
from cohortsim.v1.course_pb2 import Submission, Task

MAX_PROGRAM_CHARACTERS = 200_000


def keyword(text: Any) -> Any:
    """'Wrong Answer' and 'wrong-answer' both mean wrong_answer."""
    return re.sub(r"[\s-]+", "_", text.strip().lower()) if isinstance(text, str) else text


_field_name = lru_cache(maxsize=1024)(keyword)


def language_name(text: Any) -> Any:
    """Without its version: 'Python 3.11' is python, and 'C++17' is cpp."""
    return re.sub(r"[\d._]+$", "", keyword(text)).replace("c++", "cpp") if isinstance(text, str) else text


def _moment(value: Any) -> Any:
    return moment(value) if isinstance(value, str) else value


def is_test_file(name: str) -> bool:
    return bool(re.fullmatch(r"tests?(_.*)?\.py|.*_tests?\.py", PurePosixPath(name).name))


def _file_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]{0,99}(/\w[\w .+-]{0,99}){0,7}", name):
        raise ValueError("a file needs a plain name inside the task's folder, such as tests/test_sum.py")
    return name


def _interpreter(name: str) -> str:
    if not re.fullmatch(r"((/[^\0]*)?/)?(python|pypy)[\d.]*t?|", name):
        raise ValueError("give a name such as python3.12, or the whole path of one")
    return name


FileName = Annotated[str, AfterValidator(_file_name)]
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
        return {_field_name(field): value for field, value in row.items() if value is not None}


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
    language: Annotated[Literal["python", "c", "cpp", "java"], BeforeValidator(language_name)]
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
    files: dict[FileName, str] = Field({}, max_length=200)
    test_files: Annotated[list[FileName], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = []
    test_runner: Annotated[Literal["", "pytest", "unittest"], BeforeValidator(keyword)] = ""
    solution_file: FileName | Literal[""] = ""
    interpreter: Annotated[str, AfterValidator(_interpreter)] = ""

    @model_validator(mode="after")
    def _files_fit(self) -> Self:
        self.test_files = self.test_files or sorted(filter(is_test_file, self.files))
        if absent := set(self.test_files) - self.files.keys():
            raise ValueError(f"the test file {min(absent)!r} is not in `files`")
        if self.test_files and self.tests:
            raise ValueError("a task is graded by `tests` or by test files, not by both")
        if self.language != "python" and (self.test_files or self.solution_file or self.interpreter):
            raise ValueError("only a Python task can have test files, a `solution_file` or an `interpreter`")
        names = [*self.files, self.solution_file]
        if clash := next((name for name in names if any(n.startswith(f"{name}/") for n in names)), None):
            raise ValueError(f"{clash!r} is the name of both a file and a folder")
        return self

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
    def _in_utc(cls, time: datetime) -> datetime:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)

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
