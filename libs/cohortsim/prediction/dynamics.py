"""Fits the population: its ability, what practice adds, and how its learners retry and give up."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from cohortsim.course.verdicts import Verdict
from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices, totals
from cohortsim.prediction.learners import giving_up, practised, retried
from cohortsim.prediction.model import Model
from cohortsim.prediction.rates import QUESTION_SECONDS, RATES
from cohortsim.prediction.regression import Outcomes, newton_step, task_step
from cohortsim.prediction.replay import Replay
from cohortsim.prediction.spreads import spreads, think_times
from cohortsim.v1.events_pb2 import CourseFitted, PrototypeBuilt, Rate, Record

FIRSTS = ("ability_mean", "ability_spread", "practice_effect")
RETRIES = ("retry_shift", "retry_slope", "retry_fatigue")
GIVE_UPS = ("give_up", "give_up_ability", "give_up_fatigue")
# The abilities that are weighed for each student, in standard deviations.
GRID = np.linspace(-3.2, 3.2, 17)
ROUNDS = 20
# How far retries on one task may differ from the course's, in log-odds.
RETRY_DOUBT = 0.3
# A rate counts as fitted once the history has cut the doubt about it to this share.
FITTED = 0.7


def fit_dynamics(fit: CourseFitted, prototypes: Sequence[PrototypeBuilt], is_bank: bool) -> None:
    assumed = {name: prior.value for name, prior in RATES.items()} | (QUESTION_SECONDS if is_bank else {})
    model = replace(Model.of(fit), rates=dict(assumed))
    replay = Replay.of(model, prototypes)
    model = replace(model, preparation=_usual_preparation(model, replay, fit.order))
    # Whether a question is asked again is not the student's choice.
    errors = _maximise(model, replay, len(prototypes), gives_up=not is_bank)
    fitted = {name: model.rates[name] for name, error in errors.items() if error < FITTED * RATES[name].doubt}
    fitted |= spreads(model, prototypes, FITTED) | think_times(replay)
    for name, prior in RATES.items():
        value = min(max(fitted.get(name, model.rates[name]), prior.least), prior.most)
        fit.rates[name].CopyFrom(Rate(value=value, fitted=name in fitted))
    for task, usual, retry in zip(fit.tasks, model.preparation, model.retry_easiness, strict=True):
        task.preparation, task.retry_easiness = usual, retry


def _usual_preparation(model: Model, replay: Replay, order: Sequence[str]) -> Floats:
    """A student who solves every task in order counts as one more, for tasks that nobody has met."""
    diligent = PrototypeBuilt(records=[Record(task_id=name, verdict=Verdict.CORRECT) for name in order])
    extra, first = Replay.of(model, [diligent]), replay.failures == 0
    task = np.concatenate([replay.task[first], extra.task])
    return np.bincount(task, np.concatenate([replay.preparation[first], extra.preparation])) / np.bincount(
        task
    )


def _maximise(model: Model, replay: Replay, learners: int, gives_up: bool) -> dict[str, float]:
    """Expectation-maximisation over each student's unknown ability. It changes the model in place."""
    rates, errors = model.rates, dict[str, float]()
    kinds = replay.failures == 0, replay.failures > 0, (replay.failures >= 0) & ~replay.passed & gives_up
    first, retry, failed = rows = [np.flatnonzero(kind)[:, None] for kind in kinds]
    task, failures = replay.task, replay.failures.astype(float)
    outcomes = [
        *(Outcomes(replay.passed[at].astype(float), model.guess[task[at]]) for at in (first, retry)),
        Outcomes(replay.last[failed].astype(float), np.zeros(1)),
    ]
    for _ in range(ROUNDS):
        ability = rates["ability_mean"] + rates["ability_spread"] * GRID
        fresh, again = (
            practised(model, model.easiness[task[at]] + ability, task[at], replay.preparation[at])
            for at in (first, retry)
        )
        log_odds = (
            fresh,
            retried(model, again, task[retry], failures[retry]),
            giving_up(model, ability, failures[failed] + 1),
        )
        features = (
            (GRID, replay.preparation[first] - model.preparation[task[first]]),
            (again, np.log(failures[retry])),
            (ability, np.log1p(failures[failed])),
        )
        evidence = sum(
            totals(replay.learner[at[:, 0]], seen.log_likelihood(odds), learners)
            for at, seen, odds in zip(rows, outcomes, log_odds, strict=True)
        )
        belief = softmax(evidence - GRID**2 / 2, axis=1)
        for names, at, seen, odds, x in zip(
            (FIRSTS, RETRIES, GIVE_UPS), rows, outcomes, log_odds, features, strict=True
        ):
            slope, information = (part * belief[replay.learner[at[:, 0]]] for part in seen.slopes(odds))
            errors |= _improve(rates, names, np.broadcast_arrays(np.ones(1), *x), slope, information)
            if names is RETRIES:
                _improve_tasks(model, task[at[:, 0]], slope.sum(axis=1), information.sum(axis=1))
    return errors


def _improve(
    rates: dict[str, float], names: Sequence[str], x: Sequence[Floats], slope: Floats, information: Floats
) -> dict[str, float]:
    weights, errors = newton_step(
        np.reshape(x, (len(names), -1)).T,
        slope.ravel(),
        information.ravel(),
        np.array([rates[name] for name in names]),
        np.array([RATES[name][:2] for name in names]),
    )
    rates.update(
        {n: min(max(w, RATES[n].least), RATES[n].most) for n, w in zip(names, weights.tolist(), strict=True)}
    )
    return dict(zip(names, errors.tolist(), strict=True))


def _improve_tasks(model: Model, task: Indices, slope: Floats, information: Floats) -> None:
    """Half a step, because the course's own shift has just answered the same slopes."""
    better = task_step(task, slope, information, model.retry_easiness, RETRY_DOUBT)
    model.retry_easiness[:] = (model.retry_easiness + better) / 2
