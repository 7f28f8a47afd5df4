"""Plays histories through the model of practice, to see how prepared each student was at each submission."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cohortsim.course.verdicts import Verdict
from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.model import Model
from cohortsim.prediction.regression import floored
from cohortsim.prediction.skills import Practice
from cohortsim.v1.events_pb2 import PrototypeBuilt


@dataclass(frozen=True)
class Replay:
    """Each has a row for each submission."""

    learner: Indices
    task: Indices
    passed: NDArray[np.bool_]
    # Earlier failures on its task, or -1 if that was already solved.
    failures: Indices
    # Nothing follows it on its task.
    last: NDArray[np.bool_]
    seconds: Floats
    preparation: Floats

    @classmethod
    def of(cls, model: Model, prototypes: Sequence[PrototypeBuilt]) -> Self:
        rows = [(who, *row) for who, prototype in enumerate(prototypes) for row in _rows(model, prototype)]
        table = np.array(rows, float).reshape(-1, 7)
        learner, step, task, passed, failures, last = table[:, :6].astype(np.intp).T
        practice, preparation = Practice(model.skills, model.rates, len(prototypes)), np.zeros(len(rows))
        chance = floored(model.easiness, model.guess)
        for now in np.split(np.argsort(step, kind="stable"), np.cumsum(np.bincount(step))[:-1]):
            recall = practice.recall(learner[now], task[now])
            preparation[now] = recall.preparation
            practice.update(recall, chance[task[now]], passed[now] == 1)
        return cls(learner, task, passed == 1, failures, last == 1, table[:, 6], preparation)


def _rows(model: Model, prototype: PrototypeBuilt) -> Iterator[tuple[float, ...]]:
    last = {record.task_id: step for step, record in enumerate(prototype.records)}
    failures: Counter[str] = Counter()
    for step, record in enumerate(prototype.records):
        name, passed = record.task_id, record.verdict == Verdict.CORRECT
        yield step, model.tasks[name], passed, failures[name], last[name] == step, record.seconds
        failures[name] = -1 if passed or failures[name] < 0 else failures[name] + 1
