"""Fits how much students differ in their concepts and their kinds of mistake, and how long they think."""

from collections.abc import Sequence
from math import exp, sqrt

import numpy as np

from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Episodes
from cohortsim.prediction.model import Model
from cohortsim.prediction.rates import RATES
from cohortsim.prediction.regression import Outcomes
from cohortsim.prediction.replay import Replay
from cohortsim.v1.events_pb2 import PrototypeBuilt

# A longer gap is a break, and fewer gaps say too little.
LONGEST_THOUGHT, FEWEST_GAPS = 3600, 30


def spreads(model: Model, prototypes: Sequence[PrototypeBuilt], enough: float) -> dict[str, float]:
    """By moments: how much more each student's results scatter than chance would make them."""
    episodes = Episodes.of(prototypes, model.tasks)
    outcomes = Outcomes(episodes.measures[:, 0], model.guess[episodes.task])
    slope, information = outcomes.slopes(model.easiness[episodes.task])
    moments = {"concept_spread": np.zeros(2), "mistake_spread": np.zeros(2)}
    for own in np.split(np.arange(len(slope)), np.cumsum(episodes.counts)[:-1]):
        needs, weight = model.needs[episodes.task[own]], information[own]
        needs = needs[:, needs.any(axis=0)]
        needs = needs - weight @ needs / max(weight.sum(), 1e-9)  # What all their tasks share is ability.
        moments["concept_spread"] += _moments(slope[own] @ needs, (needs.T * weight) @ needs)
        failed = own[episodes.measures[own, 0] == 0]
        mix = model.failures[episodes.task[failed]]
        surplus = (episodes.failure[failed] - mix).sum(axis=0)
        moments["mistake_spread"] += _moments(surplus, np.diag(mix.sum(axis=0)) - mix.T @ mix)
    fitted = {}
    for name, pair in moments.items():
        excess, amount = pair.tolist()
        prior = RATES[name]
        held = 2 / (2 * prior.value * prior.doubt) ** 2
        if held / (held + amount) < enough**2:
            variance = min(max((excess + held * prior.value**2) / (held + amount), 0.0), 0.9)
            # Chances stop at 0 and 1, so a wide spread shows less than it is.
            fitted[name] = sqrt(variance / (1 - 0.9 * variance))
    return fitted


def think_times(replay: Replay) -> dict[str, float]:
    timed = (replay.seconds > 0) & (replay.seconds <= LONGEST_THOUGHT)
    kinds = {"think_seconds": replay.failures == 0, "retry_seconds": replay.failures > 0}
    gaps = {
        name: np.log(replay.seconds[timed & k])
        for name, k in kinds.items()
        if (timed & k).sum() >= FEWEST_GAPS
    }
    fitted = {name: exp(logs.mean()) for name, logs in gaps.items()}
    if gaps:
        fitted["think_spread"] = float(np.concatenate([logs - logs.mean() for logs in gaps.values()]).std())
    return fitted


def _moments(score: Floats, information: Floats) -> Floats:
    return np.array([score @ score - np.trace(information), (information**2).sum()])
