"""Practice: mastery of each skill grows with use, waits for its prerequisites, and fades."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices
from cohortsim.v1.events_pb2 import TaskFit

# Half the size, and so twice the speed.
Levels = NDArray[np.float32]

# The part of a task that no concept covers, and how much faster that part is learnt.
OWN_SHARE, OWN_PACE = 0.3, 3
# What a task's prerequisites count for in doing it, beside its own skills.
READINESS = 0.5


class Shares(NamedTuple):
    """By task: some skills, and the share of each. Rows are padded with skill 0, which has none."""

    skills: Indices
    shares: Levels

    @classmethod
    def of(cls, rows: Sequence[Sequence[tuple[Sequence[int], float]]]) -> Self:
        """Each row has groups of skills, with the weight of each group."""
        flat = [[(skill, weight / len(group)) for group, weight in row for skill in group] for row in rows]
        table = np.zeros((len(rows), max(map(len, flat)), 2))
        for padded, pairs in zip(table, flat, strict=True):
            padded[: len(pairs)] = np.reshape(pairs, (-1, 2))
        shares = table[..., 1] / np.maximum(table[..., 1].sum(axis=1, keepdims=True), 1e-9)
        return cls(table[..., 0].astype(np.intp), shares.astype(np.float32))

    def matrix(self, count: int) -> csr_array:
        tasks = np.indices(self.skills.shape)[0]
        return csr_array(
            (self.shares.ravel(), (self.skills.ravel(), tasks.ravel())), (count, len(self.skills))
        )


@dataclass(frozen=True)
class Skills:
    """A skill is a concept that some task needs, or one task's own part."""

    count: int
    taught: Shares
    required: Shares

    @classmethod
    def of(cls, tasks: Sequence[TaskFit]) -> Self:
        own = {task.task_id: index for index, task in enumerate(tasks, 1)}
        names = sorted({name for task in tasks for name in task.concepts})
        shared = {name: index for index, name in enumerate(names, 1 + len(own))}
        taught = [
            [([own[t.task_id]], OWN_SHARE), ([shared[c] for c in t.concepts], 1 - OWN_SHARE)] for t in tasks
        ]
        required = [
            [([own[p] for p in t.prerequisites], 3), ([shared[c] for c in t.builds_on], 1)] for t in tasks
        ]
        return cls(1 + len(own) + len(shared), Shares.of(taught), Shares.of(required))

    @cached_property
    def unconditional(self) -> Floats:
        """1 for a task that has no prerequisite."""
        return (~self.required.shares.any(axis=1)).astype(float)

    @cached_property
    def weights(self) -> Levels:
        return np.asarray(self.taught.matrix(self.count).mean(axis=1), np.float32)

    @cached_property
    def preparing(self) -> csr_array:
        return self.taught.matrix(self.count) + READINESS * self.required.matrix(self.count)


class Recall(NamedTuple):
    """What some learners bring to one task each."""

    who: Indices
    cells: Indices
    levels: Levels
    readiness: Floats
    preparation: Floats


class Practice:
    """Everyone starts with no mastery. It is `stored` times `kept`, so that forgetting is one product."""

    def __init__(self, skills: Skills, rates: Mapping[str, float], count: int) -> None:
        self._skills, self._rates = skills, rates
        self._stored = np.zeros((count, skills.count), np.float32)
        self._kept = np.ones(count, np.float32)

    def clear(self, who: Indices) -> None:
        self._stored[who], self._kept[who] = 0, 1

    def recall(self, who: Indices, task: Indices) -> Recall:
        skills, kept = self._skills, self._kept[who]
        (cells, levels, mastery), (_, _, basis) = (
            self._read(who, task, s) for s in (skills.taught, skills.required)
        )
        readiness = basis * kept + skills.unconditional[task]
        return Recall(who, cells, levels, readiness, mastery * kept + READINESS * readiness)

    def update(self, recall: Recall, chance: Floats, passed: NDArray[np.bool_]) -> None:
        """Take in one submission from each of those learners."""
        rates, who, levels = self._rates, recall.who, recall.levels
        amount = (
            rates["learning"]
            * np.where(passed, 1, rates["from_failure"])
            * (1 - rates["challenge"] * (2 * chance - 1) ** 2)
            * (1 - rates["prerequisites"] * (1 - recall.readiness))
        ).astype(np.float32)
        kept = self._kept[who]
        grown = 1 / kept[:, None] - levels
        grown[:, 0] *= np.minimum(OWN_PACE, 1 / np.maximum(amount, 1e-6))
        grown *= amount[:, None]
        grown += levels
        self._stored.ravel()[recall.cells] = grown
        self._kept[who] = kept * (1 - rates["forgetting"])
        if len(faint := who[kept < 1e-6]):
            self._stored[faint] *= self._kept[faint, None]
            self._kept[faint] = 1

    def mastery(self, who: Indices) -> Floats:
        """Of the whole course, from 0 to 1."""
        return np.asarray(
            np.einsum("is,s->i", self._stored[who], self._skills.weights) * self._kept[who], float
        )

    def preparation(self, who: Indices) -> Floats:
        """By learner and task."""
        levels = self._stored[who] * self._kept[who, None]
        return np.asarray(levels @ self._skills.preparing + READINESS * self._skills.unconditional)

    def _read(self, who: Indices, task: Indices, of: Shares) -> tuple[Indices, Levels, Floats]:
        cells = of.skills.take(task, axis=0)
        cells += (who * self._skills.count)[:, None]
        levels = self._stored.take(cells, mode="wrap")  # Quicker than checking bounds.
        return cells, levels, np.einsum("ij,ij->i", levels, of.shares.take(task, axis=0))
