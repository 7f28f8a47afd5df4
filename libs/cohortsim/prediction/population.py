"""Draws synthetic learners. Each depends only on the fit, the seed and their name."""

import numpy as np

from cohortsim.course.verdicts import FAILURES
from cohortsim.draws import Keys, keys, normal
from cohortsim.prediction.learners import Learners, Model
from cohortsim.v1.events_pb2 import Cohort


def draw(model: Model, cohort: Cohort, seed: int, names: Keys) -> Learners:
    learners = Learners(model, len(names))
    learners.ability = normal(seed, "ability", names) + cohort.ability
    learners.strengths = 0.1 * normal(seed, "strength", names[:, None], keys(model.concepts))
    learners.strengths -= np.isin(list(model.concepts), cohort.weak_on)
    learners.tilt = np.exp(0.5 * normal(seed, "tilt", names[:, None], keys(FAILURES)))
    return learners
