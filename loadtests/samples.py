"""Held-out samples of real courses, small enough for a slow model."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from cohortsim import read_course
from cohortsim.course.model import Course, Target
from cohortsim.evaluation.protocol import Split, known_tasks
from cohortsim.v1.course_pb2 import Submission, Task


def first_fold(folder, students=None, tasks=None, targets=None):
    """The protocol's first fold: its first few students, on its most attempted tasks, in order of id."""
    split = next(known_tasks(read_course(folder)))
    who = sorted({student for student, _ in split.truth})[:students]
    what = dict(Counter(task for _, task in sorted(split.truth)).most_common(tasks))
    kept = [target for target in sorted(split.truth) if target.student_id in who and target.task_id in what]
    return replace(split, truth={target: split.truth[target] for target in kept[:targets]})


def java_and_cpp(folder, students):
    """Java_5 and C++_5 of Wu et al. 2025: past records, and ten simulation records each."""
    tasks, histories, truth = {}, {}, {}
    for student in students:
        language = "java" if student.startswith("java") else "cpp"
        past, later = (
            json.loads(Path(folder, student, f"{part}.json").read_text()) for part in ("train", "test")
        )
        rows = []
        for record in [*past, *later]:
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
