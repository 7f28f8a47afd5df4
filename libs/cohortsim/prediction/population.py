"""Draws synthetic learners. Each depends only on the fit, the seed and their number."""

import numpy as np

from cohortsim.course.model import plain_name
from cohortsim.course.verdicts import FAILURES
from cohortsim.draws import normal
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.learners import Learners
from cohortsim.prediction.model import Model
from cohortsim.v1.events_pb2 import Cohort

# What being weak on a concept costs on every task that needs it, in log-odds.
WEAKNESS = 1.0


def learner_name(number: int) -> str:
    return f"learner-{number:06}"


def learner_number(name: str) -> int:
    return int(name.removeprefix("learner-"))


def draw(model: Model, cohort: Cohort, seed: int, numbers: Indices) -> Learners:
    rates, traits = model.rates, np.arange(1 + len(FAILURES) + len(model.concepts), dtype=np.uint64)
    luck = normal(seed, "learner", (numbers.astype(np.uint64)[:, None] << np.uint64(24)) + traits)
    ability = rates["ability_mean"] + rates["ability_spread"] * (luck[:, 0] + cohort.ability)
    strengths = rates["concept_spread"] * luck[:, 1 + len(FAILURES) :]
    # Strengths move a learner between tasks, and leave their mean to ability.
    ability -= np.einsum("ic,c->i", strengths, model.needs.mean(axis=0))
    if cohort.weak_on:
        strengths -= WEAKNESS * np.array([plain_name(name) in cohort.weak_on for name in model.concepts])
    tilt = np.exp(rates["mistake_spread"] * luck[:, 1 : 1 + len(FAILURES)])
    return Learners(model, ability, strengths, np.zeros((len(numbers), model.topics.shape[1])), tilt)
