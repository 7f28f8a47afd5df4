"""What an importer gathers. Every row is checked as a course's own would be."""

from collections import Counter
from dataclasses import dataclass, field

from cohortsim.course.rows import SubmissionRow, TaskRow, checked


@dataclass
class Harvest:
    tasks: dict[str, TaskRow] = field(default_factory=dict)
    submissions: list[SubmissionRow] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def task(self, place: object, **fields: object) -> None:
        row = checked(TaskRow, fields, place)
        self.tasks.setdefault(row.task_id, row)

    def submission(self, place: object, **fields: object) -> None:
        self.submissions.append(checked(SubmissionRow, fields, place))
