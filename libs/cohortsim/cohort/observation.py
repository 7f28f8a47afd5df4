"""All that a platform sees of its learners, and knows of its course."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cohortsim.cohort.syllabus import Syllabus
from cohortsim.course.verdicts import FAILURES, Verdict
from cohortsim.draws import Floats
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.regression import floored

# Each array has a row for each learner.
Observation = dict[str, NDArray[Any]]

# `last_verdict` is an index into these.
VERDICTS = (Verdict.CORRECT, *FAILURES)


def nothing_seen(learners: int, tasks: int) -> Observation:
    return {
        "attempts": np.zeros((learners, tasks), np.int32),
        "passes": np.zeros((learners, tasks), np.int32),
        "gave_up": np.zeros((learners, tasks), np.int8),
        "last_task": np.full(learners, -1, np.int64),
        "last_verdict": np.full(learners, -1, np.int64),
        "last_seconds": np.zeros((learners, 1), np.float32),
    }


def observe(
    seen: Observation,
    who: Indices,
    task: Indices,
    verdict: Indices,
    gave_up: NDArray[np.bool_],
    seconds: Floats,
) -> None:
    cells = who * seen["attempts"].shape[1] + task
    np.add.at(seen["attempts"].ravel(), cells, np.int32(1))
    np.add.at(seen["passes"].ravel(), cells, (verdict == 0).astype(np.int32))
    seen["gave_up"].ravel()[cells] = gave_up.astype(np.int8)
    seen["last_task"][who], seen["last_verdict"][who] = task, verdict
    seen["last_seconds"].ravel()[who] = seconds.astype(np.float32)


@dataclass(frozen=True)
class Outline:
    """A task's index is its place in `task_ids`."""

    task_ids: list[str]
    # Indexes, as students usually meet the tasks.
    order: Indices
    # By task: an average student's chance at the first attempt, its concepts, and the tasks to do first.
    pass_rates: Floats
    concepts: list[list[str]]
    prerequisites: list[list[int]]

    @classmethod
    def of(cls, syllabus: Syllabus) -> Self:
        model, fit = syllabus.model, syllabus.fit
        return cls(
            task_ids=list(model.tasks),
            order=np.array([model.tasks[name] for name in fit.order]),
            pass_rates=floored(model.easiness, model.guess),
            concepts=[list(task.concepts) for task in fit.tasks],
            prerequisites=[[model.tasks[name] for name in task.prerequisites] for task in fit.tasks],
        )
