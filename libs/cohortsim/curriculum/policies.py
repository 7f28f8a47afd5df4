"""A policy gives each learner their next task: its index or its id, or -1 or None when they have finished."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cohortsim.cohort.observation import Observation, Outline
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.regression import sigmoid

Policy = Callable[[Observation, Outline], Any]

# Mastery learning moves on after this many attempts, so that nobody is stuck for ever.
MOST_TRIES = 8
TARGET_CHANCE = 0.7


def fixed(seen: Observation, course: Outline) -> Indices:
    """Each task in order, until it is solved or given up; then round again."""
    last, following = seen["last_task"], np.empty_like(course.order)
    following[course.order] = np.roll(course.order, -1)
    stays = (seen["last_verdict"] > 0) & (seen["gave_up"][np.arange(len(last)), last] == 0)
    return np.where(last < 0, course.order[0], np.where(stays, last, following[last]))


def random(seen: Observation, course: Outline) -> Indices:
    """Any task, at every step."""
    return np.asarray(seen["luck"] * len(course.task_ids), np.intp)


def mastery(seen: Observation, course: Outline) -> Indices:
    """In order, until a task is passed at once or twice in all; then whichever has been passed least."""
    attempts, passes = seen["attempts"][:, course.order], seen["passes"][:, course.order]
    done = (passes >= np.clip(attempts, 1, 2)) | (attempts >= MOST_TRIES)
    return np.asarray(course.order[np.argmin(done * (1 + passes + attempts / MOST_TRIES), axis=1)])


def target_difficulty(seen: Observation, course: Outline) -> Indices:
    """Of the least passed tasks whose prerequisites have been met, the one nearest to a 70% chance."""
    attempts, passes, usual = seen["attempts"], seen["passes"], course.pass_rates
    surplus = passes.sum(axis=1) - np.einsum("it,t->i", attempts, usual)
    ability = surplus / (1 + np.einsum("it,t->i", attempts, usual * (1 - usual)))
    chance = sigmoid(np.log(usual / (1 - usual)) + ability[:, None] - np.log1p(attempts - passes) / 2)
    met = passes + seen["gave_up"] * (1 + attempts // MOST_TRIES)
    cost = np.abs(chance - TARGET_CHANCE) + met
    for task, first in enumerate(course.prerequisites):
        if first:
            cost[~met[:, first].all(axis=1), task] = np.inf
    return np.asarray(cost.argmin(axis=1))


SHIPPED: dict[str, Policy] = {
    "fixed": fixed,
    "random": random,
    "mastery": mastery,
    "target-difficulty": target_difficulty,
}
