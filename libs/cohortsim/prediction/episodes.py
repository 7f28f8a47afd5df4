"""Histories as arrays. An episode is all of one student's submissions on one task."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log1p
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cohortsim.course.verdicts import FAILURES, Verdict
from cohortsim.draws import Floats
from cohortsim.v1.events_pb2 import PrototypeBuilt, Record

Indices = NDArray[np.intp]

# How an episode went. Higher is better in each.
MEASURES = ("passed_first", "progress")
# What `progress` adds to a first pass: for retries, solving it at last, code that compiles, and resubmitting.
RETRIES, SOLVED, COMPILES, RESUBMITTED = -0.5, 0.6, 0.4, -0.2


@dataclass(frozen=True)
class Episodes:
    """Sorted by learner, then by step: the episode's place in that learner's history."""

    learners: int
    learner: Indices
    step: Indices
    task: Indices
    measures: Floats
    # The first attempt's kind of failure, one-hot.
    failure: Floats

    @classmethod
    def of(cls, prototypes: Sequence[PrototypeBuilt], tasks: Mapping[str, int]) -> Self:
        rows = [
            (learner, step, tasks[records[0].task_id], *_outcome([record.verdict for record in records]))
            for learner, prototype in enumerate(prototypes)
            for step, records in enumerate(by_task(prototype.records))
        ]
        table = np.array(rows, float).reshape(-1, 4 + len(MEASURES))
        learner, step, task, kind = table[:, :4].astype(np.intp).T
        failure = np.equal.outer(kind, np.arange(len(FAILURES))).astype(float)
        return cls(len(prototypes), learner, step, task, table[:, 4:], failure)

    @property
    def counts(self) -> Indices:
        return np.bincount(self.learner, minlength=self.learners)

    def total(self, values: Floats) -> Floats:
        """From a row for each episode to one for each learner."""
        return totals(self.learner, values, self.learners)


def totals(groups: Indices, values: Floats, count: int) -> Floats:
    members = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))), (count, len(groups)))
    return np.asarray(members @ values)


def slips(prototypes: Sequence[PrototypeBuilt], concepts: Mapping[str, int]) -> tuple[Floats, Floats]:
    """By episode and concept: the weight of all its evidence, and of the Bad part."""
    episodes = [records for prototype in prototypes for records in by_task(prototype.records)]
    met, slipped = np.zeros((2, len(episodes), len(concepts)))
    for row, records in enumerate(episodes):
        for attempt, record in enumerate(records, 1):
            met[row, [concepts[name] for name in (*record.good, *record.bad)]] += 1 / attempt
            slipped[row, [concepts[name] for name in record.bad]] += 1 / attempt
    return met, slipped


def by_task(records: Sequence[Record]) -> list[list[Record]]:
    grouped: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        grouped[record.task_id].append(record)
    return list(grouped.values())


def _outcome(verdicts: Sequence[str]) -> tuple[float, ...]:
    solved = Verdict.CORRECT in verdicts
    failures = verdicts.index(Verdict.CORRECT) if solved else len(verdicts)
    progress = (
        (failures == 0)
        + RETRIES * log1p(failures)
        + SOLVED * solved
        + COMPILES * (verdicts[-1] != Verdict.COMPILE_ERROR)
        + RESUBMITTED * (len(verdicts) > failures + 1)
    )
    return FAILURES.index(Verdict(verdicts[0])) if failures else -1, failures == 0, progress / 2
