"""The learner model: state is arrays, and `predict` and `update` work on many learners at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cohortsim.course.verdicts import FAILURES
from cohortsim.draws import Floats
from cohortsim.prediction.episodes import MEASURES, Episodes, Indices
from cohortsim.v1.events_pb2 import CourseFitted

SIGNALS = (*MEASURES, "concept_mastery", "experience")
# Every learner starts with this many average episodes, so that a short history says little.
PRIOR_EPISODES = 3.0
PRIOR_FAILURES = 1.0


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@dataclass(frozen=True)
class Model:
    """A course's frozen fit, as arrays by task and by concept."""

    tasks: dict[str, int]
    concepts: dict[str, int]
    easiness: Floats
    expected: Floats
    failures: Floats
    needs: Floats
    slip_rates: Floats
    weights: Floats

    @classmethod
    def of(cls, fit: CourseFitted) -> Self:
        concepts = sorted(fit.slip_rates)
        return cls(
            tasks={task.task_id: index for index, task in enumerate(fit.tasks)},
            concepts={name: index for index, name in enumerate(concepts)},
            easiness=np.array([task.easiness for task in fit.tasks]),
            expected=np.array([[task.expected[name] for name in MEASURES] for task in fit.tasks]),
            failures=np.array([[task.failures[kind] for kind in FAILURES] for task in fit.tasks]),
            needs=np.array([np.isin(concepts, task.concepts) for task in fit.tasks], float),
            slip_rates=np.array([fit.slip_rates[name] for name in concepts]),
            weights=np.array([fit.weights.get(name, 0.0) for name in SIGNALS]),
        )


class Learners:
    """In log-odds: each learner's ability, and what each concept adds on a task that needs it."""

    def __init__(self, model: Model, count: int) -> None:
        self.model = model
        self.ability = np.zeros(count)
        self.strengths = np.zeros((count, len(model.concepts)))
        self.tilt = np.ones((count, len(FAILURES)))

    def predict(self, who: Indices, task: Indices) -> Floats:
        """The chance of passing at the first attempt."""
        # Summed row by row: a matrix product's rounding would depend on the batch.
        strength = (self.strengths[who] * self.model.needs[task]).sum(axis=1)
        return sigmoid(self.model.easiness[task] + self.ability[who] + strength)

    def failure_mix(self, who: Indices, task: Indices) -> Floats:
        """Given a failure, the chance of each kind: the task's own mix, tilted by the learner's."""
        odds: Floats = self.model.failures[task] * self.tilt[who]
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def levels(self) -> Floats:
        """By concept, on the scale of a prototype's mastery."""
        return sigmoid(1.5 + 0.6 * self.ability[:, None] + 3 * self.strengths)


class Evidence:
    """Each state is a running sum of how a learner did, less how the class does on the same tasks."""

    def __init__(self, model: Model, count: int) -> None:
        self.model = model
        self._episodes = np.zeros((count, 1))
        self._advantage = np.zeros((count, len(MEASURES)))
        self._met, self._extra_slips = np.zeros((2, count, len(model.concepts)))
        self._failures, self._usual_failures = np.zeros((2, count, len(FAILURES)))

    def update(self, episodes: Episodes) -> None:
        """Take in at most one episode for each learner."""
        who, task, model = episodes.learner, episodes.task, self.model
        self._episodes[who] += 1
        self._advantage[who] += episodes.measures - model.expected[task]
        self._met[who] += episodes.met
        self._extra_slips[who] += episodes.slipped - episodes.met * model.slip_rates
        self._failures[who] += episodes.failure
        self._usual_failures[who] += episodes.failure.sum(axis=1, keepdims=True) * model.failures[task]

    def signals(self, who: Indices, task: Indices) -> Floats:
        ability = self._advantage[who] / (self._episodes[who] + PRIOR_EPISODES)
        weakness = self._extra_slips[who] / (self._met[who] + PRIOR_EPISODES)
        mastery = -(weakness * self.model.needs[task]).sum(axis=1)
        return np.column_stack([ability, mastery, np.log1p(self._episodes[who]) - 2])

    def learners(self) -> Learners:
        learners, weights = Learners(self.model, len(self._episodes)), self.model.weights
        advantage = self._advantage / (self._episodes + PRIOR_EPISODES)
        experience = np.log1p(self._episodes[:, 0]) - 2
        learners.ability = (advantage * weights[:-2]).sum(axis=1) + weights[-1] * experience
        learners.strengths = -weights[-2] * self._extra_slips / (self._met + PRIOR_EPISODES)
        learners.tilt = (self._failures + PRIOR_FAILURES) / (self._usual_failures + PRIOR_FAILURES)
        return learners
