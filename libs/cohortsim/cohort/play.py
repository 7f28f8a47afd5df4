"""Synthetic learners at work, one submission each at a step."""

import numpy as np
from numpy.typing import NDArray

from cohortsim.cohort.observation import nothing_seen, observe
from cohortsim.draws import Floats, Keys, normal, uniform
from cohortsim.errors import InputError
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.learners import giving_up, practised, retried
from cohortsim.prediction.model import Model
from cohortsim.prediction.population import draw
from cohortsim.prediction.regression import floored, sigmoid
from cohortsim.prediction.skills import Practice
from cohortsim.runs.plan import checked_seed
from cohortsim.v1.events_pb2 import Cohort

MOST_CELLS, MOST_ATTEMPTS = 50_000_000, 10_000


def checked_attempts(attempts: int | None, tasks: int) -> int:
    """How many submissions each learner gets."""
    if attempts is not None and not 1 <= attempts <= MOST_ATTEMPTS:
        raise InputError(f"attempts: must be from 1 to {MOST_ATTEMPTS:,}")
    return attempts or min(3 * tasks, 500)


class Play:
    """A learner's luck at their n-th attempt on a task is fixed, whatever else they were given before."""

    def __init__(self, model: Model, cohort: Cohort, seed: int, numbers: Indices) -> None:
        if len(numbers) * max(model.skills.count, len(model.concepts)) > MOST_CELLS:
            raise InputError(f"learners times tasks and concepts may be {MOST_CELLS:,} at most")
        self._model, self._cohort, self._seed = model, cohort, checked_seed(seed)
        self._keys = _keys(numbers)
        self._learners = draw(model, cohort, seed, numbers)
        self._log_odds = self._learners.all_log_odds()
        self._practice = Practice(model.skills, model.rates, len(numbers))
        # In a row, on each task.
        self._failures = np.zeros(self._log_odds.shape)
        self.seen = nothing_seen(*self._log_odds.shape)

    def replace(self, who: Indices, numbers: Indices) -> None:
        """New learners take those places."""
        self._keys[who] = _keys(numbers)
        new = draw(self._model, self._cohort, self._seed, numbers)
        for state in ("ability", "strengths", "tilt"):
            getattr(self._learners, state)[who] = getattr(new, state)
        self._log_odds[who], self._failures[who] = new.all_log_odds(), 0
        self._practice.clear(who)
        for name, blank in nothing_seen(1, len(self._model.tasks)).items():
            self.seen[name][who] = blank

    def step(self, who: Indices, task: Indices) -> NDArray[np.bool_]:
        """Each hands in one attempt, which `seen` then shows. Returns which of them leave the course."""
        model, rates, seed = self._model, self._model.rates, self._seed
        cells = who * len(model.tasks) + task
        tries, failures = self.seen["attempts"].take(cells), self._failures.take(cells)
        luck = self._keys[who] + model.keys[task] + tries.astype(np.uint64)

        recall = self._practice.recall(who, task)
        fresh = practised(model, self._log_odds.take(cells), task, recall.preparation)
        again = retried(model, fresh, task, np.maximum(failures, 1.0))
        chance = floored(np.where(failures > 0, again, fresh), model.guess[task])
        passed = uniform(seed, "pass", luck) < chance
        self._practice.update(recall, chance, passed)
        self._failures.ravel()[cells] = (failures + 1) * ~passed

        failed, verdict, gave_up = (
            np.flatnonzero(~passed),
            np.zeros(len(who), np.intp),
            np.zeros(len(who), bool),
        )
        losers, bad_luck = who[failed], luck[failed]
        verdict[failed] = 1 + self._learners.failure_kind(
            losers, task[failed], uniform(seed, "failure", bad_luck)
        )
        quitting = sigmoid(giving_up(model, self._learners.ability[losers], failures[failed] + 1))
        gave_up[failed] = uniform(seed, "give up", bad_luck) < quitting
        usual = np.where(failures, rates["retry_seconds"], rates["think_seconds"])
        seconds = usual * np.exp(rates["think_spread"] * normal(seed, "think", luck))
        observe(self.seen, who, task, verdict, gave_up, seconds)
        left = gave_up.copy()
        left[gave_up] = uniform(seed, "leave", luck[gave_up]) < rates["drop_out"]
        return left

    def score(self, who: Indices) -> Floats:
        """Their expected mark on a test of every task, from 0 to 1. No platform can see it."""
        model = self._model
        log_odds = practised(
            model, self._log_odds[who], np.arange(len(model.tasks)), self._practice.preparation(who)
        )
        return np.asarray(floored(log_odds, model.guess).mean(axis=1))

    def mastery(self, who: Indices) -> Floats:
        return self._practice.mastery(who)


def _keys(numbers: Indices) -> Keys:
    """They leave room below for a count of attempts."""
    return numbers.astype(np.uint64) << np.uint64(32)
