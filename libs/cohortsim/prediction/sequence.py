"""The order in which a course's tasks are met, and what each builds on."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from cohortsim.course.model import plain_name
from cohortsim.languages.concepts import CONCEPTS
from cohortsim.prediction.episodes import Episodes
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import TaskFit


def link(fits: Sequence[TaskFit], tasks: Mapping[str, Task]) -> None:
    """A stated prerequisite is a task or a concept. A built-in concept brings its own."""
    taught = {plain_name(name): name for fit in fits for name in fit.concepts}
    for fit in fits:
        stated = sorted(set(tasks[fit.task_id].prerequisites) - {fit.task_id})
        implied = (need for name in fit.concepts if name in CONCEPTS for need in CONCEPTS[name].needs)
        wanted = {*implied, *(plain_name(name) for name in stated if name not in tasks)}
        fit.prerequisites.extend(name for name in stated if name in tasks)
        fit.builds_on.extend(taught[name] for name in sorted(wanted & taught.keys()))


def usual_order(fits: Sequence[TaskFit], tasks: Mapping[str, Task], episodes: Episodes) -> list[str]:
    """By their mean place in the histories, then by group and id; but never before a prerequisite."""
    attempts = np.bincount(episodes.task, minlength=len(fits))
    places = np.where(
        attempts, np.bincount(episodes.task, episodes.step, len(fits)) / np.maximum(attempts, 1), np.inf
    )
    keys = {
        fit.task_id: (place, _natural(tasks[fit.task_id].group), _natural(fit.task_id))
        for fit, place in zip(fits, places.tolist(), strict=True)
    }
    needs = {fit.task_id: sorted(fit.prerequisites, key=keys.__getitem__, reverse=True) for fit in fits}
    order: dict[str, None] = {}
    stack = sorted(keys, key=keys.__getitem__, reverse=True)
    while stack:
        if first := needs.pop(stack[-1], None):
            stack.extend(first)
        else:
            order.setdefault(stack.pop())
    return list(order)


def _natural(name: str) -> str:
    """Puts q2 before q10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
