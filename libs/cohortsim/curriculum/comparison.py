"""summary.json for `curriculum compare`."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from pydantic import BaseModel
from scipy.special import stdtrit

from cohortsim.curriculum.trial import Outcome
from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices


class Mean(BaseModel):
    value: float
    # 95%, over learners. It does not cover doubt about the model: the sweep does.
    interval: tuple[float, float]

    @classmethod
    def of(cls, values: Floats) -> Self:
        mean, freedom = float(values.mean()), len(values) - 1
        margin = float(stdtrit(freedom, 0.975) * values.std() / np.sqrt(freedom))
        return cls(value=round(mean, 5), interval=(round(mean - margin, 5), round(mean + margin, 5)))


class Results(BaseModel):
    # In the expected mark on a test of every task, which runs from 0 to 1.
    gain: Mean
    # Less the gain of this group's best policy, learner by learner.
    gain_against_best: Mean
    attempts_to_mastery: Mean
    mastered: Mean
    drop_out: Mean


class Point(BaseModel):
    attempts: int
    score: float
    weakest_quarter_score: float
    # The share who made at least this many attempts.
    active: float


class PolicyResults(BaseModel):
    name: str
    overall: Results
    weakest_quarter: Results
    curve: list[Point]


class RateUsed(BaseModel):
    value: float
    fitted: bool


class Scenario(BaseModel):
    """The comparison again, with one assumed rate changed."""

    rate: str
    value: float
    gains: dict[str, float]
    # Those that no other policy clearly beats, best first.
    best: list[str]


class Comparison(BaseModel):
    course: str
    seed: int
    learners: int
    attempts: int
    mastery: float
    # Best first.
    policies: list[PolicyResults]
    # None for a tie.
    winner: str | None
    winner_for_weakest_quarter: str | None
    rates: dict[str, RateUsed]
    sweep: list[Scenario]
    # Whether no policy clearly beats the winner in any scenario. None without a winner or a sweep.
    winner_survives: bool | None


def unbeaten(gains: Mapping[str, Floats]) -> list[str]:
    ranked = sorted(gains, key=lambda name: -gains[name].mean())
    return [name for name in ranked if Mean.of(gains[name] - gains[ranked[0]]).interval[1] >= 0]


def results(outcomes: Mapping[str, Outcome], group: Indices) -> tuple[dict[str, Results], str | None]:
    """For one group of learners, with its winner."""
    gains = {name: outcome.gain[group] for name, outcome in outcomes.items()}
    best, *tied = unbeaten(gains)
    return {
        name: Results(
            gain=Mean.of(gains[name]),
            gain_against_best=Mean.of(gains[name] - gains[best]),
            attempts_to_mastery=Mean.of(outcome.attempts_to_mastery[group]),
            mastered=_share(outcome.mastered[group]),
            drop_out=_share(outcome.dropped_out[group]),
        )
        for name, outcome in outcomes.items()
    }, None if tied else best


def curve(outcome: Outcome, weakest: Indices) -> list[Point]:
    return [
        Point(
            attempts=step,
            score=round(float(scores.mean()), 4),
            weakest_quarter_score=round(float(scores[weakest].mean()), 4),
            active=round(float((outcome.attempts_made >= step).mean()), 4),
        )
        for step, scores in outcome.scores.items()
    ]


def _share(happened: Floats) -> Mean:
    """Wilson's interval, which stays between 0 and 1."""
    share, pull = float(happened.mean()), 1.96**2 / len(happened)
    margin = (pull * share * (1 - share) + pull**2 / 4) ** 0.5
    low, high = (round(abs(share + pull / 2 + side) / (1 + pull), 5) for side in (-margin, margin))
    return Mean(value=round(share, 5), interval=(low, high))
