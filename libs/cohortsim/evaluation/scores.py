"""Scores one setting's simulated attempts against the real ones."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from cohortsim.course.model import Course
from cohortsim.course.verdicts import Verdict, fulfils, outcome
from cohortsim.draws import Floats
from cohortsim.evaluation.detection import detection_auc, suspicion
from cohortsim.evaluation.judges import Consistency
from cohortsim.evaluation.protocol import folds_of
from cohortsim.judging import metrics
from cohortsim.languages.trees import tokens
from cohortsim.report.summary import pass_rate_interval
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.events_pb2 import Judgement

RESAMPLES = 500
OURS = "cohortsim"


@dataclass(frozen=True)
class Comparison:
    simulated: Judgement
    real: Submission
    # The baselines' answers, by name.
    chances: dict[str, float]
    programs: dict[str, str]
    task_error: float


class Estimate(BaseModel):
    """With its 95% bootstrap interval over students. Null where it is undefined."""

    value: float | None
    interval: tuple[float, float] | None


class Mix(BaseModel):
    targets: int
    simulated: dict[str, float]
    real: dict[str, float]
    distance: Estimate


class Quartile(BaseModel):
    targets: int
    simulated_pass_rate: float
    real_pass_rate: float


class Scores(BaseModel):
    targets: int
    verified: int
    missed: int
    # By method, then by metric.
    outcomes: dict[str, dict[str, Estimate]]
    programs: dict[str, dict[str, Estimate]]
    verdict_mix: Mix
    verdict_mix_by_group: dict[str, Mix]
    # The share of tasks whose real pass rate fell inside the summary's 95% interval.
    interval_coverage: float
    # The share of programs equal to a classmate's text, simulated and real.
    copies: dict[str, float]
    # Weakest first, by the students' pass rate on their visible first attempts.
    ability_quartiles: list[Quartile]
    # Only with a judge.
    con1: Consistency | None = None
    con2: Consistency | None = None


def score(course: Course, pairs: Sequence[Comparison], abilities: dict[str, float]) -> Scores:
    groups = sorted({course.tasks[pair.real.task_id].group for pair in pairs} - {""})
    has_code = any(pair.simulated.HasField("code") for pair in pairs)
    return Scores(
        targets=len(pairs),
        verified=sum(pair.simulated.verified for pair in pairs),
        missed=sum(not fulfils(pair.simulated.verdict, pair.simulated.sampled_verdict) for pair in pairs),
        outcomes=_outcomes(pairs),
        programs=_programs(course, pairs) if has_code else {},
        verdict_mix=_mix(pairs),
        verdict_mix_by_group={
            g: _mix([p for p in pairs if course.tasks[p.real.task_id].group == g]) for g in groups
        },
        interval_coverage=_coverage(pairs),
        copies=_copies(course, pairs) if has_code else {},
        ability_quartiles=_quartiles(pairs, abilities),
    )


class Bootstrap:
    """Resamples whole students, because one student's attempts are not independent."""

    def __init__(self, pairs: Sequence[Comparison]) -> None:
        students, who = np.unique([pair.real.student_id for pair in pairs], return_inverse=True)
        owned = [np.flatnonzero(who == student) for student in range(len(students))]
        draws = np.random.default_rng(0).integers(len(owned), size=(RESAMPLES, len(owned)))
        self._all = np.arange(len(pairs))
        self._resamples = [np.concatenate([owned[student] for student in draw]) for draw in draws]

    def __call__(self, metric: Callable[..., float], *columns: NDArray[np.generic]) -> Estimate:
        value, *values = (
            metric(*(column[rows] for column in columns)) for rows in [self._all, *self._resamples]
        )
        if np.isnan(value):
            return Estimate(value=None, interval=None)
        low, median, high = np.nanquantile(values, [0.025, 0.5, 0.975])
        # Resampling inflates absolute errors, so the interval is moved back to centre on the value.
        low, high = (round(max(0.0, end + value - median), 4) for end in (low, high))
        return Estimate(value=round(float(value), 4), interval=(low, high))


def _outcomes(pairs: Sequence[Comparison]) -> dict[str, dict[str, Estimate]]:
    estimate, passed = Bootstrap(pairs), _passed(pairs)
    tasks = np.unique([pair.real.task_id for pair in pairs], return_inverse=True)[1]
    methods = {OURS: np.array([pair.simulated.p_correct for pair in pairs])}
    methods |= {name: np.array([pair.chances[name] for pair in pairs]) for name in pairs[0].chances}
    return {
        name: {
            **{
                metric.__name__: estimate(metric, chances, passed)
                for metric in (metrics.accuracy, metrics.auc, metrics.brier, metrics.calibration_error)
            },
            "pass_rate_error": estimate(metrics.pass_rate_error, chances, passed, tasks),
        }
        for name, chances in methods.items()
    }


def _programs(course: Course, pairs: Sequence[Comparison]) -> dict[str, dict[str, Estimate]]:
    """A missing program scores 0. Where no classmate has tried a task, the reference stands in for them."""
    estimate, real = Bootstrap(pairs), [pair.real.code for pair in pairs]
    students = [pair.real.student_id for pair in pairs]
    folds = folds_of(course, (pair.real for pair in pairs))
    methods = {OURS: [pair.simulated.code for pair in pairs]}
    for name in dict.fromkeys(name for pair in pairs for name in pair.programs):
        methods[name] = [pair.programs.get(name, pair.programs["reference"]) for pair in pairs]
    return {
        name: {
            "rouge_l": estimate(
                np.mean, np.array([*map(metrics.rouge_l, map(tokens, codes), map(tokens, real))])
            ),
            "bleu_4": estimate(np.mean, np.array([*map(metrics.bleu_4, codes, real)])),
            "variety": estimate(
                lambda a, b: a.sum() / b.sum(), _novelty(pairs, codes), _novelty(pairs, real)
            ),
            "detection_auc": estimate(detection_auc, *suspicion(codes, real, students, folds)),
        }
        for name, codes in methods.items()
    }


def _novelty(pairs: Sequence[Comparison], codes: Sequence[str]) -> Floats:
    """Sums to the number of distinct programs per task, white space ignored."""
    squeezed = [(pair.real.task_id, "".join(code.split())) for pair, code in zip(pairs, codes, strict=True)]
    counts = Counter(squeezed)
    return np.array([1 / counts[program] for program in squeezed])


def _mix(pairs: Sequence[Comparison]) -> Mix:
    simulated = np.array([outcome(pair.simulated.verdict) for pair in pairs])
    real = np.array([outcome(pair.real.verdict) for pair in pairs])
    distance = Bootstrap(pairs)(metrics.mix_distance, simulated, real)
    return Mix(
        targets=len(pairs), simulated=metrics.mix(simulated), real=metrics.mix(real), distance=distance
    )


def _coverage(pairs: Sequence[Comparison]) -> float:
    by_task: dict[str, list[Comparison]] = defaultdict(list)
    for pair in pairs:
        by_task[pair.real.task_id].append(pair)
    inside = []
    for on_task in by_task.values():
        error = float(np.mean([pair.task_error for pair in on_task]))
        low, high = pass_rate_interval([pair.simulated.p_correct for pair in on_task], error)
        inside.append(low <= round(_passed(on_task).mean(), 3) <= high)
    return float(np.mean(inside))


def _copies(course: Course, pairs: Sequence[Comparison]) -> dict[str, float]:
    authors: dict[tuple[str, str], set[str]] = defaultdict(set)
    for submission in course.submissions():
        authors[submission.task_id, submission.code.strip()].add(submission.student_id)

    def share(rows: Sequence[Judgement | Submission]) -> float:
        return float(
            np.mean([bool(authors[row.task_id, row.code.strip()] - {row.student_id}) for row in rows])
        )

    return {
        "simulated": share([pair.simulated for pair in pairs]),
        "real": share([pair.real for pair in pairs]),
    }


def _quartiles(pairs: Sequence[Comparison], abilities: dict[str, float]) -> list[Quartile]:
    ranked = sorted(
        {pair.real.student_id for pair in pairs}, key=lambda student: (abilities[student], student)
    )
    quartiles = [{*students} for students in np.array_split(ranked, 4) if len(students)]
    return [
        Quartile(
            targets=len(members),
            simulated_pass_rate=float(
                np.mean([pair.simulated.verdict == Verdict.CORRECT for pair in members])
            ),
            real_pass_rate=float(_passed(members).mean()),
        )
        for members in (
            [pair for pair in pairs if pair.real.student_id in students] for students in quartiles
        )
    ]


def _passed(pairs: Sequence[Comparison]) -> Floats:
    return np.array([pair.real.verdict == Verdict.CORRECT for pair in pairs], dtype=float)
