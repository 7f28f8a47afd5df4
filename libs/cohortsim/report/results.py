"""results.jsonl: one row for each simulated attempt."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field

from cohortsim.course.files import write_whole
from cohortsim.course.verdicts import Verdict
from cohortsim.v1.events_pb2 import Judgement


class Result(BaseModel, frozen=True):
    student_id: str
    task_id: str
    p_correct: float
    verdict: Verdict
    failed_tests: list[str]
    behavior: str
    concepts: list[str]
    code: str | None
    verified: bool
    note: str | None
    # Only for a question: the index of the option chosen.
    choice: int | None = Field(None, exclude_if=lambda value: value is None)

    @classmethod
    def of(cls, row: Judgement) -> Self:
        return cls(
            student_id=row.student_id,
            task_id=row.task_id,
            p_correct=row.p_correct,
            verdict=Verdict(row.verdict),
            failed_tests=row.failed_tests[:],
            behavior=row.behavior,
            concepts=row.concepts[:],
            code=row.code if row.HasField("code") else None,
            verified=row.verified,
            note=row.note or None,
            choice=row.choice if row.HasField("choice") else None,
        )


def write_results(path: Path, rows: Iterable[Judgement]) -> None:
    write_whole(path, (Result.of(row).model_dump_json(ensure_ascii=True) for row in rows))
