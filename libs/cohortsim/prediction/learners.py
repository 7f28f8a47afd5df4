"""The learner model: state is arrays, and every method works on many learners at once.

A real student's state comes from their history (evidence.py), and a synthetic one's is drawn (population.py).
"""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.model import Model
from cohortsim.prediction.products import product
from cohortsim.prediction.regression import floored, sigmoid


@dataclass(frozen=True)
class Learners:
    model: Model
    # In log-odds: overall, and what each concept and each topic adds on a task that has it.
    ability: Floats
    strengths: Floats
    leanings: Floats
    # How much more often than the class they fail in each way.
    tilt: Floats

    def log_odds(self, who: Indices, task: Indices) -> Floats:
        """At a first attempt, with the practice that students usually have by then."""
        model = self.model
        # Summed row by row: a matrix product's rounding would depend on the batch.
        strength = (self.strengths[who] * model.needs[task]).sum(axis=1)
        leaning = (self.leanings[who] * model.topics[task]).sum(axis=1)
        return np.asarray(model.easiness[task] + self.ability[who] + strength + leaning)

    def all_log_odds(self) -> Floats:
        """The same, by learner and task."""
        model = self.model
        particular = product(self.strengths, model.needs.T) + product(self.leanings, model.topics.T)
        return np.asarray(model.easiness + self.ability[:, None] + particular)

    def predict(self, who: Indices, task: Indices) -> Floats:
        """The chance of passing at the first attempt."""
        return floored(self.log_odds(who, task), self.model.guess[task])

    def failure_mix(self, who: Indices, task: Indices) -> Floats:
        """Given a failure, the chance of each kind: the task's own mix, tilted by the learner's."""
        odds = self.model.failures.take(task, axis=0) * self.tilt.take(who, axis=0)
        return np.asarray(odds / np.einsum("ik->i", odds)[:, None])

    def failure_kind(self, who: Indices, task: Indices, luck: Floats) -> Indices:
        return np.asarray(sum(below < luck for below in accumulate(self.failure_mix(who, task).T[:-1])))

    def levels(self) -> Floats:
        """By concept, on the scale of a prototype's mastery."""
        return sigmoid(1.5 + 0.6 * self.ability[:, None] + 3 * self.strengths)


def practised(model: Model, log_odds: Floats, task: Indices, preparation: Floats) -> Floats:
    """Log-odds with more practice than usual, or less."""
    return log_odds + model.rates["practice_effect"] * (preparation - model.preparation[task])


def retried(model: Model, log_odds: Floats, task: Indices, failures: Floats) -> Floats:
    """Log-odds after one or more failures in a row."""
    rates = model.rates
    usual = rates["retry_shift"] + model.retry_easiness[task]
    return usual + rates["retry_slope"] * log_odds + rates["retry_fatigue"] * np.log(failures)


def giving_up(model: Model, ability: Floats, failures: Floats) -> Floats:
    """The log-odds of giving a task up, after one or more failures in a row."""
    rates = model.rates
    return rates["give_up"] + rates["give_up_ability"] * ability + rates["give_up_fatigue"] * np.log(failures)
