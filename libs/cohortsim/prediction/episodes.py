"""Histories as arrays. An episode is all of one student's submissions on one task."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from math import log1p
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cohortsim.course.verdicts import FAILURES, Verdict
from cohortsim.draws import Floats
from cohortsim.v1.events_pb2 import PrototypeBuilt, Record

Indices = NDArray[np.intp]

# How an episode went. Higher is better in each.
MEASURES = ("passed_first", "few_retries", "solved", "ended_compiling")


@dataclass(frozen=True)
class Episodes:
    """Sorted by learner, then by step: the episode's place in that learner's history."""

    learner: Indices
    step: Indices
    task: Indices
    measures: Floats
    # The first attempt's kind of failure, one-hot.
    failure: Floats
    # By concept: the weight of all its evidence, and of the Bad part.
    met: Floats
    slipped: Floats

    @classmethod
    def of(
        cls, prototypes: Sequence[PrototypeBuilt], tasks: Mapping[str, int], concepts: Mapping[str, int]
    ) -> Self:
        found = [
            (learner, step, records)
            for learner, prototype in enumerate(prototypes)
            for step, records in enumerate(_by_task(prototype.records))
        ]
        met, slipped = np.zeros((2, len(found), len(concepts)))
        for row, (_, _, records) in enumerate(found):
            for attempt, record in enumerate(records, 1):
                met[row, [concepts[name] for name in (*record.good, *record.bad)]] += 1 / attempt
                slipped[row, [concepts[name] for name in record.bad]] += 1 / attempt
        places = np.array([(who, step, tasks[r[0].task_id]) for who, step, r in found], np.intp).reshape(
            -1, 3
        )
        measures = np.array([_measures(records) for *_, records in found]).reshape(-1, len(MEASURES))
        failure = np.array([[r[0].verdict == kind for kind in FAILURES] for *_, r in found], float)
        return cls(
            places[:, 0],
            places[:, 1],
            places[:, 2],
            measures,
            failure.reshape(-1, len(FAILURES)),
            met,
            slipped,
        )

    def steps(self) -> Iterator[tuple[Indices, Self]]:
        """Everyone's first episode, then everyone's second, and so on, with their rows."""
        for step in range(self.step.max(initial=-1) + 1):
            rows = np.flatnonzero(self.step == step)
            yield rows, type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


def _by_task(records: Sequence[Record]) -> list[list[Record]]:
    grouped: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        grouped[record.task_id].append(record)
    return list(grouped.values())


def _measures(records: Sequence[Record]) -> tuple[float, ...]:
    verdicts = [record.verdict for record in records]
    solved = Verdict.CORRECT in verdicts
    failures = verdicts.index(Verdict.CORRECT) if solved else len(verdicts)
    return float(failures == 0), -log1p(failures), float(solved), float(verdicts[-1] != Verdict.COMPILE_ERROR)
