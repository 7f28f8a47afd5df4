"""Small courses for synthetic learners."""

import json

from cohortsim.cohort.syllabus import Syllabus
from cohortsim.prediction.fit import fit_course
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import Concept, GraphFitted, TaskProfile

CONCEPTS = "strings", "loops"
ALTERNATING = [Task(task_id=f"t{n}", concepts=[CONCEPTS[n % 2]]) for n in range(8)]
CHAIN = [Task(task_id=f"t{n}", prerequisites=[f"t{n - 1}"] * (n > 0)) for n in range(8)]
QUESTIONS = [
    {"question_id": f"q{n}", "stem": f"What is {n} + 1?", "options": ["a", "b", "c", "d"], "answer": n % 4}
    for n in range(1, 12)
]


def syllabus(tasks=ALTERNATING, histories=(), guess=0):
    profiles = [TaskProfile(task_id=task.task_id, concepts=task.concepts) for task in tasks]
    graph, by_id = (
        GraphFitted(concepts=[Concept(name=c) for c in CONCEPTS], tasks=profiles),
        {t.task_id: t for t in tasks},
    )
    return Syllabus(
        "course", fit_course(graph, by_id, histories, dict.fromkeys(by_id, guess) if guess else None)
    )


def write_bank(folder, questions=QUESTIONS, **others):
    folder.mkdir(exist_ok=True)
    for name, rows in {"questions": questions, **others}.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder
