"""Describes a task by what its solutions need."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median_low

from cohortsim.graph.extraction import extract, foremost
from cohortsim.languages import LANGUAGES
from cohortsim.languages.concepts import stated
from cohortsim.languages.skeletons import tidy
from cohortsim.languages.trees import tokens
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import TaskProfile

DECISION = re.compile(r"if|elif|for|while|case|and|or|\?|&&|\|\|")
ENOUGH_SOLUTIONS = 200


def profile(task: Task, correct: Sequence[str], aliases: Mapping[str, str]) -> TaskProfile:
    """`correct` holds one accepted program from each student who has one."""
    reference = [task.reference_solution] if task.reference_solution else []
    correct = correct[:: 1 + len(correct) // ENOUGH_SOLUTIONS]
    solutions = [*reference, *correct]
    counts = Counter(concept for code in solutions for concept in extract(task.language, code).concepts)
    named = list(dict.fromkeys([*(aliases[name] for name in task.concepts), *stated(task.statement)]))
    concepts = foremost(named, (concept for concept, count in counts.items() if 2 * count >= len(solutions)))
    # Measured on the reference where there is one, so that attempted and new tasks compare.
    sizes = [_size(task.language, code) for code in reference or correct] or [(0, 0)]
    size, decisions = median_low(sizes)
    description = f"{task.title}. Needs {', '.join(concepts)}. {task.statement}"
    return TaskProfile(
        task_id=task.task_id,
        description=description.removeprefix(". "),
        concepts=concepts,
        stated=named,
        tokens=size,
        decisions=decisions,
    )


def _size(language: str, code: str) -> tuple[int, int]:
    bare = (tidy(LANGUAGES[language], code) if language in LANGUAGES else None) or code
    return len(tokens(bare)), sum(
        1 for word in re.findall(r"\w+|&&|\|\||\?", bare) if DECISION.fullmatch(word)
    )
