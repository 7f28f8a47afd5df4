"""What an importer is told, and what it gathers. Every row is checked as a course's own would be."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cohortsim.course.questions import MOST_OPTIONS, Question, Response
from cohortsim.course.rows import MAX_PROGRAM_CHARACTERS, SubmissionRow, checked


@dataclass(frozen=True)
class Hints:
    """What the user says where the files do not."""

    columns: Mapping[str, str] = field(default_factory=dict)
    language: str | None = None
    pass_mark: float | None = None
    day_first: bool | None = None


@dataclass
class Harvest:
    hints: Hints
    # Fields, which are completed and checked once all has been read, and where each task was first met.
    tasks: dict[str, dict[str, Any]] = field(default_factory=dict)
    places: dict[str, object] = field(default_factory=dict)
    submissions: list[SubmissionRow] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    responses: list[Response] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    first_skipped: dict[str, str] = field(default_factory=dict)
    # What was assumed or lost, and how often.
    notes: Counter[str] = field(default_factory=Counter)

    def skip(self, place: object, reason: str, count: int = 1) -> None:
        self.skipped[reason] += count
        self.first_skipped.setdefault(reason, str(place))

    def task(self, place: object, /, task_id: str, **fields: object) -> None:
        """What was said of a task first stands."""
        self.places.setdefault(task_id, place)
        known = self.tasks.setdefault(task_id, {"task_id": task_id})
        given = (
            name for name, value in fields.items() if value is not False and value not in (None, "", [], {})
        )
        known.update({name: fields[name] for name in given if name not in known})

    def submission(self, place: object, code: str, **fields: object) -> None:
        if len(code) > MAX_PROGRAM_CHARACTERS:
            return self.skip(place, f"program of over {MAX_PROGRAM_CHARACTERS:,} characters")
        row = checked(SubmissionRow, fields | {"code": code}, place)
        self.task(place, row.task_id)
        self.notes["submissions with no code"] += not code.strip()
        return self.submissions.append(row)

    def question(
        self,
        place: object,
        name: str,
        stem: str,
        options: list[str],
        right: list[int] | None,
        **fields: object,
    ) -> None:
        """`right` holds the index of each option with full marks, or is None where there is no key."""
        if right is not None and len(right) != 1:
            return self.skip(place, "question without exactly one right answer")
        if not 2 <= len(options) <= MOST_OPTIONS:
            return self.skip(place, f"question without 2 to {MOST_OPTIONS} options")
        if not stem or not all(options):
            return self.skip(place, "question whose stem or option has no text")
        question_id = name[:190] or f"q{len(self.questions) + 1}"
        while question_id in self.questions:
            question_id += f"-{len(self.questions) + 1}"
        fields |= {"question_id": question_id, "stem": stem, "options": options, "answer": right and right[0]}
        self.questions[question_id] = checked(Question, fields, place)
        return None
