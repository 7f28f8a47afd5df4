"""Fits the learner model to a sealed history."""

from collections.abc import Mapping, Sequence
from math import hypot, log, sqrt

import numpy as np

from cohortsim.course.verdicts import FAILURES, Verdict
from cohortsim.draws import Floats
from cohortsim.prediction.difficulty import Difficulty, fit_difficulty
from cohortsim.prediction.episodes import MEASURES, Episodes
from cohortsim.prediction.learners import SIGNALS, Evidence, Model, sigmoid
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import CourseFitted, GraphFitted, PrototypeBuilt, TaskFit

# Each weight's prior mean and standard deviation: the intercept, the task's MEASURES, then the SIGNALS.
PRIOR = np.array(
    [
        (0.0, 1.0),
        *[(3.0, 0.2), (0.4, 0.1), (0.8, 0.2), (0.0, 0.1)],
        *[(1.0, 0.2), (0.8, 0.15), (0.8, 0.3), (0.5, 0.3), (0.4, 0.1), (0.1, 0.1)],
    ]
)
USUAL_FAILURES = {
    Verdict.WRONG_ANSWER: 0.6,
    Verdict.COMPILE_ERROR: 0.2,
    Verdict.RUNTIME_ERROR: 0.15,
    Verdict.LIMIT_EXCEEDED: 0.05,
}
# An author's estimate of difficulty counts for this many first attempts.
AUTHOR_ATTEMPTS = 5
# One episode's noise in log-odds, and how far a task's pass rate drifts between groups of students.
EPISODE_ERROR, DRIFT = 2.0, 0.2


def fit_course(
    graph: GraphFitted, tasks: Mapping[str, Task], prototypes: Sequence[PrototypeBuilt]
) -> CourseFitted:
    fit = CourseFitted(
        tasks=[TaskFit(task_id=task.task_id, concepts=task.concepts) for task in graph.tasks],
        slip_rates={concept.name: 0.0 for concept in graph.concepts},
    )
    blank = Model.of(fit)
    episodes = Episodes.of(prototypes, blank.tasks, blank.concepts)
    difficulty = fit_difficulty(
        episodes, graph.tasks, [tasks[name].group for name in blank.tasks], blank.needs
    )
    slip_rates = episodes.slipped.sum(axis=0) / (episodes.met.sum(axis=0) + 1)
    fit.slip_rates.update(zip(blank.concepts, slip_rates, strict=True))
    attempts = np.bincount(episodes.task, minlength=len(tasks))
    for index, (task, mix) in enumerate(zip(fit.tasks, _failure_mixes(episodes, len(tasks)), strict=True)):
        task.first_attempts = int(attempts[index])
        task.error = hypot(EPISODE_ERROR * sqrt(difficulty.variance[index]), DRIFT)
        task.failures.update(zip(FAILURES, mix, strict=True))
        task.expected.update(zip(MEASURES, difficulty.mean + difficulty.effects[index], strict=True))

    weights = _weights(Evidence(Model.of(fit), len(prototypes)), episodes, difficulty)
    intercept, task_weights, signal_weights = np.split(weights, [1, 1 + len(MEASURES)])
    fit.weights.update(zip(SIGNALS, signal_weights, strict=True))
    for task, easiness in zip(fit.tasks, intercept + difficulty.effects @ task_weights, strict=True):
        task.easiness = _with_author(easiness, task.first_attempts, tasks[task.task_id])
    return fit


def _weights(learners: Evidence, episodes: Episodes, difficulty: Difficulty) -> Floats:
    """A logistic regression in which no first attempt helps to predict itself."""
    features, outcomes = [np.empty((0, len(PRIOR)))], [np.empty(0)]
    for rows, now in episodes.steps():
        signals = learners.signals(now.learner, now.task)
        features.append(np.column_stack([np.ones(len(rows)), difficulty.held_out[rows], signals]))
        outcomes.append(now.measures[:, 0])
        learners.update(now)
    x, y = np.concatenate(features), np.concatenate(outcomes)
    weights, precision = PRIOR[:, 0], 1 / PRIOR[:, 1] ** 2
    for _ in range(50):
        p = sigmoid(x @ weights)
        gradient = x.T @ (y - p) - precision * (weights - PRIOR[:, 0])
        step = np.linalg.solve((x.T * (p * (1 - p))) @ x + np.diag(precision), gradient)
        weights = weights + step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return weights


def _failure_mixes(episodes: Episodes, task_count: int) -> Floats:
    counts = np.zeros((task_count, len(FAILURES)))
    np.add.at(counts, episodes.task, episodes.failure)
    in_course = counts.sum(axis=0) + [USUAL_FAILURES.get(kind, 0.0) for kind in FAILURES]
    counts += 5 * in_course / in_course.sum()
    counts /= counts.sum(axis=1, keepdims=True)
    return counts


def _with_author(easiness: float, attempts: int, task: Task) -> float:
    if not task.HasField("difficulty"):
        return easiness
    fails = min(max(task.difficulty, 0.02), 0.98)
    return (attempts * easiness + AUTHOR_ATTEMPTS * log((1 - fails) / fails)) / (attempts + AUTHOR_ATTEMPTS)
