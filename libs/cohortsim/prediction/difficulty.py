"""How hard each task is and how able each student, fitted together."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Episodes, totals
from cohortsim.prediction.likeness import Likeness
from cohortsim.prediction.regression import Pool

# Prior variances, as shares of one episode's own: of a task, a student, and what their habits say of them.
TASK, STUDENT, HABITS = 0.15, 0.07, 0.08
SWEEPS = 20
# They stand in for a history that is empty or all alike.
TYPICAL_EPISODES = ((1.0, 1.0), (0.0, 0.1))


@dataclass(frozen=True)
class Difficulty:
    """Each has a column for each measure."""

    mean: Floats
    # By task.
    effects: Floats
    variance: Floats
    # By habit.
    habit_effects: Floats
    # By episode: the effects of its task, then of its student, as they would be fitted without it.
    held_out: Floats


def fit_difficulty(episodes: Episodes, measures: Floats, tasks: Likeness, habits: Floats) -> Difficulty:
    observed, count = np.vstack([measures, TYPICAL_EPISODES]), len(tasks.prior)
    mean, prior = observed.mean(axis=0), tasks.prior[:, None] * observed.std(axis=0)
    by_task = Pool(tasks.features, np.bincount(episodes.task, minlength=count), TASK)
    by_student = Pool(sqrt(HABITS) * habits, episodes.counts, STUDENT)
    surplus = measures - mean - prior[episodes.task]
    abilities = np.zeros((episodes.learners, len(mean)))
    for _ in range(SWEEPS):
        of_task = surplus - abilities[episodes.learner]
        effects = by_task.effects(totals(episodes.task, of_task, count))
        of_student = surplus - effects[episodes.task]
        abilities = by_student.effects(episodes.total(of_student))
    held_out = (
        prior[episodes.task] + by_task.held_out(effects, episodes.task, of_task),
        by_student.held_out(abilities, episodes.learner, of_student),
    )
    habit_effects = sqrt(HABITS) * by_student.weights(episodes.total(of_student))
    return Difficulty(mean, prior + effects, by_task.variance[:, 0], habit_effects, np.hstack(held_out))
