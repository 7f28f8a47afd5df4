"""A course's frozen fit, as arrays by task and by concept."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cohortsim.course.verdicts import FAILURES
from cohortsim.draws import Floats, Keys, keys
from cohortsim.prediction.episodes import MEASURES
from cohortsim.prediction.skills import Skills
from cohortsim.v1.events_pb2 import CourseFitted


@dataclass(frozen=True)
class Model:
    tasks: dict[str, int]
    concepts: dict[str, int]
    rates: dict[str, float]
    weights: dict[str, float]
    skills: Skills
    # For drawing each task's luck.
    keys: Keys
    easiness: Floats
    retry_easiness: Floats
    guess: Floats
    preparation: Floats
    expected: Floats
    failures: Floats
    needs: Floats
    topics: Floats
    slip_rates: Floats
    habits: Floats
    habit_effects: Floats

    @classmethod
    def of(cls, fit: CourseFitted) -> Self:
        concepts = {name: index for index, name in enumerate(sorted(fit.slip_rates))}
        needs = np.zeros((len(fit.tasks), len(concepts)))
        for row, task in zip(needs, fit.tasks, strict=True):
            row[[concepts[name] for name in task.concepts]] = 1
        return cls(
            tasks={task.task_id: index for index, task in enumerate(fit.tasks)},
            concepts=concepts,
            rates={name: rate.value for name, rate in fit.rates.items()},
            weights=dict(fit.weights),
            skills=Skills.of(fit.tasks),
            keys=keys(f"task {task.task_id}" for task in fit.tasks),
            easiness=np.array([task.easiness for task in fit.tasks]),
            retry_easiness=np.array([task.retry_easiness for task in fit.tasks]),
            guess=np.array([task.guess for task in fit.tasks]),
            preparation=np.array([task.preparation for task in fit.tasks]),
            expected=np.array([[task.expected.get(name, 0) for name in MEASURES] for task in fit.tasks]),
            failures=np.array([[task.failures.get(kind, 0) for kind in FAILURES] for task in fit.tasks]),
            needs=needs,
            topics=np.array([task.topics for task in fit.tasks]),
            slip_rates=np.array([fit.slip_rates[name] for name in concepts]),
            habits=np.array(fit.habits),
            habit_effects=np.reshape(fit.habit_effects, (-1, len(MEASURES))),
        )
