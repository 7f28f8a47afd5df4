"""Fits the learner model to a sealed history."""

from collections.abc import Mapping, Sequence
from math import ceil, hypot, log, sqrt

import numpy as np

from cohortsim.course.verdicts import FAILURES, Verdict
from cohortsim.draws import Floats
from cohortsim.prediction.difficulty import Difficulty, fit_difficulty
from cohortsim.prediction.dynamics import fit_dynamics
from cohortsim.prediction.episodes import MEASURES, Episodes, slips, totals
from cohortsim.prediction.evidence import ABILITIES, DETAILS, Evidence, beyond_guessing, habits_of
from cohortsim.prediction.likeness import directions, likeness, mean_of_known
from cohortsim.prediction.model import Model
from cohortsim.prediction.regression import Outcomes, newton_step, task_step
from cohortsim.prediction.sequence import link, usual_order
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import CourseFitted, GraphFitted, PrototypeBuilt, TaskFit

# Each weight's prior mean and standard deviation: the intercept, the task's MEASURES, ABILITIES, DETAILS.
PRIOR = np.array(
    [(0.0, 1.0), *[(2.2, 0.2), (2.2, 0.2)], *[(0.5, 0.3), (4.0, 0.3)], *[(4.0, 0.5), (0.2, 0.1), (0.2, 0.05)]]
)
# How far, in log-odds, a task may lie from what those weights give it.
TASK_DOUBT = 0.1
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
# The numbers that the whole course shares are settled by this many submissions.
ENOUGH = 30_000


def fit_course(
    graph: GraphFitted,
    tasks: Mapping[str, Task],
    prototypes: Sequence[PrototypeBuilt],
    guesses: Mapping[str, float] | None = None,
) -> CourseFitted:
    """`guesses` makes it a question bank: it holds each question's chance of a lucky answer."""
    fit = CourseFitted(
        tasks=[
            TaskFit(
                task_id=task.task_id, concepts=task.concepts, guess=guesses[task.task_id] if guesses else 0
            )
            for task in graph.tasks
        ],
        slip_rates={concept.name: 0.0 for concept in graph.concepts},
    )
    link(fit.tasks, tasks)
    blank = Model.of(fit)
    episodes = Episodes.of(prototypes, blank.tasks)
    stride = ceil(sum(len(prototype.records) for prototype in prototypes) / ENOUGH) or 1
    met, slipped = slips(sample := prototypes[::stride], blank.concepts)
    fit.slip_rates.update(zip(blank.concepts, slipped.sum(axis=0) / (met.sum(axis=0) + 1), strict=True))
    fit.order.extend(usual_order(fit.tasks, tasks, episodes))

    attempts = np.bincount(episodes.task, minlength=len(tasks))
    alike = likeness([tasks[name] for name in blank.tasks], graph.tasks, blank.needs, attempts)
    habits = habits_of(prototypes, max([1, *(len(prototype.habits) for prototype in prototypes)]))
    difficulty = fit_difficulty(episodes, beyond_guessing(episodes, blank.guess), alike, directions(habits))
    fit.habits.extend(mean_of_known(habits))
    fit.habit_effects.extend(difficulty.habit_effects.ravel())
    mixes = _failure_mixes(episodes, len(tasks), {Verdict.WRONG_ANSWER: 1} if guesses else USUAL_FAILURES)
    for index, task in enumerate(fit.tasks):
        task.first_attempts = int(attempts[index])
        task.error = hypot(EPISODE_ERROR * sqrt(difficulty.variance[index]), DRIFT)
        task.failures.update(zip(FAILURES, mixes[index], strict=True))
        task.expected.update(zip(MEASURES, difficulty.mean + difficulty.effects[index], strict=True))
        task.topics.extend(alike.topics[index])

    details = Evidence(Model.of(fit), sample).held_out_details()
    weights, easiness = _weigh(episodes, difficulty, details, stride, blank.guess)
    fit.weights.update(zip((*ABILITIES, *DETAILS), weights, strict=True))
    for task, log_odds in zip(fit.tasks, easiness, strict=True):
        task.easiness = _with_author(log_odds, task.first_attempts, tasks[task.task_id])
    fit_dynamics(fit, sample, is_bank=bool(guesses))
    return fit


def _weigh(
    episodes: Episodes, difficulty: Difficulty, details: Floats, stride: int, guess: Floats
) -> tuple[Floats, Floats]:
    """The students' weights and the tasks' easiness. No first attempt helps to predict itself."""
    sampled = episodes.learner % stride == 0
    x = np.column_stack([np.ones(len(sampled)), difficulty.held_out, np.zeros((len(sampled), len(DETAILS)))])
    x[sampled, -len(DETAILS) :] = details
    outcomes = Outcomes(episodes.measures[:, 0], guess[episodes.task])
    weights, shifts = PRIOR[:, 0], np.zeros(len(guess))
    for _ in range(10):
        slope, information = outcomes.slopes(x @ weights)
        weights, _errors = newton_step(x[sampled], slope[sampled], information[sampled], weights, PRIOR)
    for _ in range(5):
        shifts = task_step(
            episodes.task, *outcomes.slopes(x @ weights + shifts[episodes.task]), shifts, TASK_DOUBT
        )
    intercept, of_tasks, of_students = np.split(weights, [1, 1 + len(MEASURES)])
    return of_students, intercept + difficulty.effects @ of_tasks + shifts


def _failure_mixes(episodes: Episodes, task_count: int, usual: Mapping[Verdict, float]) -> Floats:
    counts = totals(episodes.task, episodes.failure, task_count)
    in_course = counts.sum(axis=0) + [usual.get(kind, 0.0) for kind in FAILURES]
    counts += 5 * in_course / in_course.sum()
    counts /= counts.sum(axis=1, keepdims=True)
    return counts


def _with_author(easiness: float, attempts: int, task: Task) -> float:
    if not task.HasField("difficulty"):
        return easiness
    fails = min(max(task.difficulty, 0.02), 0.98)
    return (attempts * easiness + AUTHOR_ATTEMPTS * log((1 - fails) / fails)) / (attempts + AUTHOR_ATTEMPTS)
