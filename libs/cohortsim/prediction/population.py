"""Draws synthetic learners. Each depends only on the fit, the seed and their name."""

import numpy as np

from cohortsim.course.model import plain_name
from cohortsim.course.verdicts import FAILURES
from cohortsim.draws import Keys, keys, normal
from cohortsim.prediction.learners import Learners
from cohortsim.prediction.model import Model
from cohortsim.v1.events_pb2 import Cohort

# What being weak on a concept costs on every task that needs it, in log-odds.
WEAKNESS = 1.0


def draw(model: Model, cohort: Cohort, seed: int, names: Keys) -> Learners:
    rates = model.rates
    ability = rates["ability_mean"] + rates["ability_spread"] * (
        normal(seed, "ability", names) + cohort.ability
    )
    strengths = rates["concept_spread"] * normal(seed, "strength", names[:, None], keys(model.concepts))
    weak = np.array([plain_name(name) in cohort.weak_on for name in model.concepts], bool)
    return Learners(
        model,
        # Strengths move a learner between tasks, and leave their mean to ability.
        ability=ability - (strengths * model.needs.mean(axis=0)).sum(axis=1),
        strengths=strengths - WEAKNESS * weak,
        leanings=np.zeros((len(names), model.topics.shape[1])),
        tilt=np.exp(rates["mistake_spread"] * normal(seed, "tilt", names[:, None], keys(FAILURES))),
    )
