"""The numbers that describe a population of learners, and what is assumed of each before any history."""

from math import inf
from typing import NamedTuple


class Prior(NamedTuple):
    value: float
    # Its standard deviation. Zero for a rate that no history can tell.
    doubt: float = 0.0
    least: float = -inf
    most: float = inf
    affects_learning: bool = True


RATES = {
    "ability_mean": Prior(0.0, 0.5, -10, 10),
    "ability_spread": Prior(0.9, 0.4, 0, 10),
    "concept_spread": Prior(0.15, 0.1, 0, 10),
    "mistake_spread": Prior(0.5, 0.3, 0, 10, False),
    "practice_effect": Prior(2.0, 0.5, 0.25, 20),
    "retry_shift": Prior(0.0, 1.0, -10, 10),
    "retry_slope": Prior(0.6, 0.3, 0, 10),
    "retry_fatigue": Prior(-0.5, 0.4, -10, 10),
    "give_up": Prior(-2.0, 1.0, -20, 20),
    "give_up_ability": Prior(-0.2, 0.4, -10, 10),
    "give_up_fatigue": Prior(0.0, 0.4, -10, 10),
    "think_seconds": Prior(300.0, 0, 0.001, 1e6, False),
    "retry_seconds": Prior(60.0, 0, 0.001, 1e6, False),
    "think_spread": Prior(1.0, 0, 0, 3, False),
    "learning": Prior(0.25, 0, 0, 1),
    "from_failure": Prior(0.4, 0, 0, 1),
    "challenge": Prior(0.5, 0, 0, 1),
    "prerequisites": Prior(0.5, 0, 0, 0.9),
    "forgetting": Prior(0.003, 0, 0, 0.9),
    "drop_out": Prior(0.03, 0, 0, 1),
}
# A multiple-choice question is quicker than a program.
QUESTION_SECONDS = {"think_seconds": 30.0, "retry_seconds": 15.0}
