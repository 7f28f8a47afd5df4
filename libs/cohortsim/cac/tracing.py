"""Knowledge tracing on knowledge components (section 6.4), monotone in mastery by construction."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log1p
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel

from cohortsim.course.questions import Response
from cohortsim.draws import Floats

# The components that each question needs.
Needs = Mapping[str, Sequence[str]]
FOLDS = 5
# The prior's precision on each component's starting level.
SHRINKAGE = 0.5
SLIP = 0.02


def chance(guess: Floats | float, masteries: Floats) -> Floats:
    """Every needed component must hold, or the student guesses. So more mastery never lowers it."""
    return np.asarray(guess + (1 - SLIP - guess) * masteries.prod(axis=-1))


class Record:
    """One student's successes and failures so far: on each component, and under None, on everything."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str | None, bool]] = Counter()

    def add(self, components: Sequence[str], correct: bool) -> None:
        self._counts.update((name, correct) for name in (None, *components))

    def signs(self, component: str) -> list[float]:
        """Each rises with a success, or falls with a failure."""
        return [
            sign * log1p(self._counts[name, correct])
            for name in (component, None)
            for sign, correct in ((1, True), (-1, False))
        ]


class Table(NamedTuple):
    """By response, then by needed component, padded with -1."""

    components: np.ndarray
    signs: Floats
    guess: Floats
    correct: Floats


@dataclass(frozen=True)
class Tracer:
    """Mastery is logistic in a component's level and the student's record, with no negative weight."""

    needs: Needs
    guesses: Mapping[str, float]
    places: Mapping[str, int]
    # The four signs' weights, the common level, and each component's own.
    weights: Floats

    @classmethod
    def fit(cls, needs: Needs, guesses: Mapping[str, float], responses: Sequence[Response]) -> Self:
        from scipy.optimize import minimize

        places = {
            name: n for n, name in enumerate(sorted({name for names in needs.values() for name in names}))
        }
        start = cls(needs, guesses, places, np.zeros(5 + len(places)))
        bounds = [(0, None)] * 4 + [(None, None)] * (1 + len(places))
        best = minimize(_loss, start.weights, (start._table(responses),), "L-BFGS-B", jac=True, bounds=bounds)
        return cls(needs, guesses, places, best.x)

    def predict(self, responses: Sequence[Response]) -> Floats:
        """Each from the student's earlier responses alone. They come sorted by student, then order."""
        table = self._table(responses)
        return chance(table.guess, _masteries(self.weights, table))

    def mastery(self, responses: Sequence[Response]) -> dict[str, float]:
        """Of every component, after one student's responses."""
        record = Record()
        for response in responses:
            record.add(self.needs[response.question_id], response.correct)
        signs = np.array([record.signs(name) for name in self.places]).reshape(-1, 4)
        table = Table(np.arange(len(signs)), signs, np.zeros(0), np.zeros(0))
        return dict(zip(self.places, _masteries(self.weights, table).round(4).tolist(), strict=True))

    def _table(self, responses: Sequence[Response]) -> Table:
        shape = len(responses), max(1, *map(len, self.needs.values()))
        components, signs = np.full(shape, -1), np.zeros((*shape, 4))
        for _, own in groupby(enumerate(responses), key=lambda pair: pair[1].student_id):
            record = Record()
            for row, response in own:
                for column, name in enumerate(needed := self.needs[response.question_id]):
                    components[row, column], signs[row, column] = self.places[name], record.signs(name)
                record.add(needed, response.correct)
        guess = np.array([self.guesses[response.question_id] for response in responses])
        return Table(components, signs, guess, np.array([response.correct for response in responses], float))


def _masteries(weights: Floats, table: Table) -> Floats:
    logits = table.signs @ weights[:4] + weights[4] + weights[5 + table.components]
    return np.where(table.components < 0, 1, (1 + np.tanh(logits / 2)) / 2)


def _loss(weights: Floats, table: Table) -> tuple[float, Floats]:
    masteries = _masteries(weights, table)
    right = chance(table.guess, masteries)
    observed = np.where(table.correct, right, 1 - right)
    slopes = ((1 - 2 * table.correct) / observed * (right - table.guess))[:, None] * (1 - masteries)
    gradient = SHRINKAGE * weights
    gradient[:4] += np.tensordot(slopes, table.signs, 2)
    gradient[4] += slopes.sum()
    np.add.at(gradient, 5 + table.components, slopes)
    return SHRINKAGE * weights @ weights / 2 - np.log(observed).sum(), gradient


class TracingScore(BaseModel):
    components: int
    auc: float
    brier: float
    # Too few predicted errors mean that the components understate what the questions need.
    predicted_errors: float
    real_errors: float


def held_out(needs: Needs, guesses: Mapping[str, float], responses: Sequence[Response]) -> TracingScore:
    """Each student is predicted by a model that was fitted to the other folds."""
    from sklearn.metrics import roc_auc_score

    folds = {name: n % FOLDS for n, name in enumerate(sorted({each.student_id for each in responses}))}
    predicted: list[float] = []
    real: list[bool] = []
    for fold in sorted(set(folds.values())):
        tested = [each for each in responses if folds[each.student_id] == fold]
        tracer = Tracer.fit(needs, guesses, [each for each in responses if folds[each.student_id] != fold])
        predicted += tracer.predict(tested).tolist()
        real += [each.correct for each in tested]
    return TracingScore(
        components=len({name for each in responses for name in needs[each.question_id]}),
        auc=round(roc_auc_score(real, predicted), 4),
        brier=round(np.mean((np.array(predicted) - real) ** 2), 4),
        predicted_errors=round(1 - np.mean(predicted), 4),
        real_errors=round(1 - np.mean(real), 4),
    )
