"""What real students' histories say of them, against the class's frozen fit."""

from collections.abc import Sequence

import numpy as np

from cohortsim.draws import Floats
from cohortsim.prediction.difficulty import STUDENT
from cohortsim.prediction.episodes import MEASURES, Episodes, slips
from cohortsim.prediction.learners import Learners
from cohortsim.prediction.likeness import directions
from cohortsim.prediction.model import Model
from cohortsim.v1.events_pb2 import PrototypeBuilt

ABILITIES = tuple(f"student_{name}" for name in MEASURES)
DETAILS = ("topic_leaning", "concept_mastery", "experience")
# Everyone starts with this much average evidence, so that a short history says little.
PRIOR_MEETINGS, PRIOR_FAILURES = 3.0, 1.0


class Evidence:
    """Each state is a sum of how a student did, less how the class does on the same tasks."""

    def __init__(self, model: Model, prototypes: Sequence[PrototypeBuilt]) -> None:
        self._model = model
        self._episodes = episodes = Episodes.of(prototypes, model.tasks)
        surplus = beyond_guessing(episodes, model.guess) - model.expected[episodes.task]
        habits = directions(habits_of(prototypes, len(model.habits)), model.habits)
        by_habits = np.einsum("ih,hm->im", habits, model.habit_effects)
        self._ability = (by_habits + STUDENT * episodes.total(surplus)) / (
            1 + STUDENT * episodes.counts[:, None]
        )
        topics, (met, slipped) = model.topics[episodes.task], slips(prototypes, model.concepts)
        unexplained = (surplus - self._ability[episodes.learner])[:, -1:]
        # Both are a sum over a weight, by episode.
        self._leanings = unexplained * topics, topics**2
        self._mastery = met * model.slip_rates - slipped, met

    def learners(self) -> Learners:
        model, episodes = self._model, self._episodes
        leaning, mastery, experience = (model.weights[name] for name in DETAILS)
        ability = (self._ability * [model.weights[name] for name in ABILITIES]).sum(axis=1)
        usual = episodes.failure.sum(axis=1, keepdims=True) * model.failures[episodes.task]
        return Learners(
            model,
            ability=ability + experience * _experience(episodes.counts.astype(float)),
            strengths=mastery * self._ratio(*self._mastery, PRIOR_MEETINGS),
            leanings=leaning * self._ratio(*self._leanings, 1),
            tilt=1 + self._ratio(episodes.failure - usual, usual, PRIOR_FAILURES),
        )

    def held_out_details(self) -> Floats:
        """DETAILS for each episode, from the student's other episodes."""
        model, task = self._model, self._episodes.task
        leaning = (self._held_out_ratio(*self._leanings, 1) * model.topics[task]).sum(axis=1)
        mastery = (self._held_out_ratio(*self._mastery, PRIOR_MEETINGS) * model.needs[task]).sum(axis=1)
        return np.column_stack([leaning, mastery, _experience(self._episodes.step.astype(float))])

    def _ratio(self, values: Floats, weights: Floats, prior: float) -> Floats:
        return self._episodes.total(values) / (self._episodes.total(weights) + prior)

    def _held_out_ratio(self, values: Floats, weights: Floats, prior: float) -> Floats:
        total, who = self._episodes.total, self._episodes.learner
        return (total(values)[who] - values) / (total(weights)[who] - weights + prior)


def beyond_guessing(episodes: Episodes, guess: Floats) -> Floats:
    luck = guess[episodes.task, None]
    return (episodes.measures - luck) / (1 - luck)


def habits_of(prototypes: Sequence[PrototypeBuilt], size: int) -> Floats:
    habits = np.zeros((len(prototypes), size))
    for row, prototype in zip(habits, prototypes, strict=True):
        row[: len(prototype.habits)] = prototype.habits[:size]
    return habits


def _experience(episodes: Floats) -> Floats:
    return np.log1p(episodes) - 2
