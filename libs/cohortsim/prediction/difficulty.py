"""How hard each task is: students and tasks are fitted together, and like tasks share their evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Episodes
from cohortsim.v1.events_pb2 import TaskProfile

# Prior variances, as shares of one episode's own.
STUDENT, TASK, GROUP, SIZE, CONCEPT = 1 / 3, 1 / 3, 1 / 30, 1 / 200, 1 / 1000
# What a solution one standard deviation longer, or more branched, costs before there is any evidence.
SIZE_SLOPE = -0.03
SWEEPS = 30
# They stand in for a history that is empty or all alike.
TYPICAL_EPISODES = ((1.0, 0.0, 1.0, 1.0), (0.0, -1.0, 0.6, 0.8))


@dataclass(frozen=True)
class Difficulty:
    """By measure. `effects` and `variance` are by task; `held_out` is by episode."""

    mean: Floats
    effects: Floats
    variance: Floats
    # The effect of each episode's task, as it would have been fitted without that episode.
    held_out: Floats


def fit_difficulty(
    episodes: Episodes, profiles: Sequence[TaskProfile], groups: Sequence[str], needs: Floats
) -> Difficulty:
    observed = np.vstack([episodes.measures, TYPICAL_EPISODES])
    mean, spread = observed.mean(axis=0), observed.std(axis=0)
    size = _standard_sizes(profiles)
    prior = SIZE_SLOPE * size.sum(axis=1, keepdims=True) * spread
    same_group = np.equal.outer(groups, groups)
    likeness = (
        TASK * np.eye(len(groups)) + GROUP * same_group + SIZE * size @ size.T + CONCEPT * needs @ needs.T
    )
    attempts = np.bincount(episodes.task, minlength=len(groups))
    covariance = np.linalg.inv(np.linalg.inv(likeness) + np.diag(attempts))

    effects, surplus = prior, episodes.measures - mean
    history_lengths = np.bincount(episodes.learner)[:, None]
    for _ in range(SWEEPS):
        abilities = np.zeros((len(history_lengths), len(mean)))
        np.add.at(abilities, episodes.learner, surplus - effects[episodes.task])
        explained = surplus - (abilities / (history_lengths + 1 / STUDENT))[episodes.learner]
        totals = np.zeros_like(prior)
        np.add.at(totals, episodes.task, explained - prior[episodes.task])
        effects = prior + covariance @ totals

    leverage = np.diag(covariance)[episodes.task, None]
    held_out = effects[episodes.task] - leverage / (1 - leverage) * (explained - effects[episodes.task])
    return Difficulty(mean, effects, np.diag(covariance), held_out)


def _standard_sizes(profiles: Sequence[TaskProfile]) -> Floats:
    sizes = np.log1p([[task.tokens, task.decisions] for task in profiles])
    known = sizes[:, 0] > 0
    if not known.any():
        return sizes
    # The floor keeps a course of like-sized tasks from making much of small differences.
    return np.where(
        known[:, None], (sizes - sizes[known].mean(axis=0)) / np.maximum(sizes[known].std(axis=0), 0.3), 0
    )
