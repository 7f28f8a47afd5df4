"""Held-out samples of real courses, small enough for a slow model."""

import json
from dataclasses import replace
from pathlib import Path

from cohortsim import read_course
from cohortsim.course.model import Course, Target
from cohortsim.evaluation.protocol import Split, known_tasks
from cohortsim.v1.course_pb2 import Submission, Task


def first_fold(folder, students, targets_each=None):
    """The protocol's first fold, narrowed to its first few tested students."""
    split = next(known_tasks(read_course(folder)))
    truth = {}
    for student in sorted({student for student, _ in split.truth})[:students]:
        truth |= dict([item for item in split.truth.items() if item[0].student_id == student][:targets_each])
    return replace(split, truth=truth)


def java_and_cpp(folder, students, records=40):
    """Java_5 and C++_5 of Wu et al. 2025: past records, and ten simulation records each."""
    tasks, histories, truth = {}, {}, {}
    for student in students:
        language = "java" if student.startswith("java") else "cpp"
        past, later = (
            json.loads(Path(folder, student, f"{part}.json").read_text()) for part in ("train", "test")
        )
        rows = []
        for record in [*past[-records:], *later]:
            task_id = f"{language}-{record['problem_id']}"
            tasks[task_id] = Task(task_id=task_id, language=language, statement=record["question"])
            verdict = "correct" if record["error_desc"] == "No error." else "incorrect"
            fields = {"code": record["program"], "verdict": verdict, "behavior": record["error_desc"]}
            rows.append(Submission(student_id=student, task_id=task_id, **fields))
        histories[student] = rows[: -len(later)]
        truth |= {Target(student, row.task_id): row for row in rows[-len(later) :]}
    return Split(
        Course("paper-java-cpp", dict(sorted(tasks.items())), dict(sorted(histories.items()))), truth
    )
