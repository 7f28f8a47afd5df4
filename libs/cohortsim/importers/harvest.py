"""What an importer gathers. Every row is checked as a course's own would be."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import ValidationError

from cohortsim.course.files import explain
from cohortsim.course.rows import Row, SubmissionRow, TaskRow
from cohortsim.errors import InputError

RowT = TypeVar("RowT", bound=Row)


@dataclass
class Harvest:
    tasks: dict[str, TaskRow] = field(default_factory=dict)
    submissions: list[SubmissionRow] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def task(self, place: object, **fields: object) -> None:
        row = _checked(TaskRow, place, fields)
        self.tasks.setdefault(row.task_id, row)

    def submission(self, place: object, **fields: object) -> None:
        self.submissions.append(_checked(SubmissionRow, place, fields))


def _checked(shape: type[RowT], place: object, fields: dict[str, object]) -> RowT:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}") from None
