"""summary.json for a simulation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from pydantic import BaseModel

from cohortsim.course.verdicts import Verdict, fulfils
from cohortsim.prediction.regression import sigmoid
from cohortsim.report.usage import Usage, usage_by_role, usage_warnings
from cohortsim.runs.run import Run
from cohortsim.v1.events_pb2 import CourseFitted, Judgement, RunStarted, TaskFit, TasksChecked

DRAWS = 2000


class TaskSummary(BaseModel):
    task_id: str
    # Nobody has attempted it, so its difficulty is inferred.
    new: bool
    attempts: int
    verified: int
    expected_pass_rate: float
    # Where these students' real pass rate should fall, 19 times in 20.
    interval: tuple[float, float]
    simulated_pass_rate: float
    # The standard error of its difficulty, in log-odds.
    difficulty_error: float


class Summary(BaseModel):
    course: str
    preset: str
    seed: int
    students: int
    attempts: int
    verified: int
    verdicts: dict[str, int]
    # Rows whose program did not get the sampled verdict.
    missed: int
    tasks: list[TaskSummary]
    # By role: what this run paid for. Replies that an earlier run recorded are not counted.
    models: dict[str, Usage]
    warnings: list[str]
    # (student, task) pairs that have no row, because a stage failed or the budget ran out.
    unfinished: list[tuple[str, str]]


def summarise(run: Run) -> Summary:
    started, unfinished = run.facts.need(RunStarted, run.scope), run.unfinished()
    fitted = run.facts.find(CourseFitted, run.scope.whole_snapshot) or CourseFitted()
    summary = summary_of(run.scope.course, started, fitted, run.judgements())
    summary.models, summary.unfinished = (
        usage_by_role(run.model_calls() if started.models else ()),
        unfinished,
    )
    warnings = summary.warnings
    warnings += (run.facts.find(TasksChecked, run.scope) or TasksChecked()).warnings
    if not run.requests:
        warnings.append(
            "Nothing to simulate: no target is left. To repeat attempted tasks, name them in --targets."
        )
    warnings += usage_warnings(summary.models)
    if run.setbacks.stopped:
        warnings.append(
            f"The run {run.setbacks.stopped}, with {len(unfinished)} attempts left. Run it again to go on."
        )
    return summary


def summary_of(course: str, started: RunStarted, fitted: CourseFitted, rows: Iterable[Judgement]) -> Summary:
    chances: dict[str, list[float]] = defaultdict(list)
    verdicts: Counter[str] = Counter()
    passed: Counter[str] = Counter()
    verified: Counter[str] = Counter()
    students, missed = set(), 0
    for row in rows:
        students.add(row.student_id)
        chances[row.task_id].append(row.p_correct)
        verdicts[row.verdict] += 1
        passed[row.task_id] += row.verdict == Verdict.CORRECT
        verified[row.task_id] += row.verified
        missed += not fulfils(row.verdict, row.sampled_verdict)
    return Summary(
        course=course,
        preset=started.preset,
        seed=started.seed,
        students=len(students),
        attempts=verdicts.total(),
        verified=verified.total(),
        verdicts={verdict.value: verdicts[verdict] for verdict in Verdict if verdicts[verdict]},
        missed=missed,
        tasks=[
            _task(fit, chances[fit.task_id], passed[fit.task_id], verified[fit.task_id])
            for fit in fitted.tasks
            if fit.task_id in chances
        ],
        models={},
        warnings=[],
        unfinished=[],
    )


def pass_rate_interval(chances: Sequence[float], error: float) -> tuple[float, float]:
    """Covers both the doubt about the task's difficulty and the luck of the students."""
    levels, counts = np.unique(np.clip(np.round(chances, 2), 0.005, 0.995), return_counts=True)
    random = np.random.default_rng(0)
    shifted = sigmoid(np.log(levels / (1 - levels)) + random.normal(0, error, (DRAWS, 1)))
    low, high = np.quantile(random.binomial(counts, shifted).sum(axis=1) / len(chances), [0.025, 0.975])
    return round(float(low), 3), round(float(high), 3)


def _task(fit: TaskFit, chances: Sequence[float], passed: int, verified: int) -> TaskSummary:
    return TaskSummary(
        task_id=fit.task_id,
        new=fit.first_attempts == 0,
        attempts=len(chances),
        verified=verified,
        expected_pass_rate=round(float(np.mean(chances)), 3),
        interval=pass_rate_interval(chances, fit.error),
        simulated_pass_rate=round(passed / len(chances), 3),
        difficulty_error=fit.error,
    )
