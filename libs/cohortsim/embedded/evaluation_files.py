"""Scores an evaluation's finished runs, and writes its files. It needs no model and no sandbox."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from cohortsim.course.files import write_whole
from cohortsim.course.model import Course, Target, first_attempts
from cohortsim.course.verdicts import Verdict
from cohortsim.embedded.evaluation_page import evaluation_page
from cohortsim.evaluation import baselines
from cohortsim.evaluation.judges import Consistency
from cohortsim.evaluation.protocol import Split
from cohortsim.evaluation.scores import Comparison, Scores, score
from cohortsim.report.html.students import Students
from cohortsim.report.outputs import NEW_TASK_RESULTS, RESULTS, SUMMARY, Finished
from cohortsim.report.results import write_results
from cohortsim.report.usage import Usage, total_usage, usage_warnings


class Evaluation(BaseModel):
    course: str
    preset: str
    seed: int
    known_tasks: Scores
    # None where the course has a split of its own.
    new_tasks: Scores | None
    models: dict[str, Usage]
    warnings: list[str]


class Judged(BaseModel):
    """A judge's Con1 and Con2 in each setting, and what they cost."""

    ratings: list[tuple[Consistency, Consistency | None]] = []
    usage: dict[str, Usage] = {}


def by_setting(
    known: Sequence[Split], new: Sequence[Split], runs: Sequence[Finished]
) -> list[list[tuple[Split, Finished]]]:
    paired = list(zip([*known, *new], runs, strict=True))
    return [setting for setting in (paired[: len(known)], paired[len(known) :]) if setting]


def write_evaluation(
    folder: Path,
    course: Course,
    known: Sequence[Split],
    new: Sequence[Split],
    runs: Sequence[Finished],
    judged: Judged,
    student: str | None = None,
) -> Evaluation:
    compared = [_compare(setting) for setting in by_setting(known, new, runs)]
    scores = [score(course, pairs, _abilities(known)) for pairs in compared]
    for scored, ratings in zip(scores, judged.ratings, strict=False):
        scored.con1, scored.con2 = ratings
    models = total_usage([judged.usage, *(run.summary.models for run in runs)])
    warnings = {
        w for run in runs for w in run.summary.warnings if w not in usage_warnings(run.summary.models)
    }
    evaluation = Evaluation(
        course=course.name,
        preset=runs[0].summary.preset,
        seed=runs[0].summary.seed,
        known_tasks=scores[0],
        new_tasks=scores[1] if new else None,
        models=models,
        warnings=[*sorted(warnings), *usage_warnings(models)],
    )
    (folder / NEW_TASK_RESULTS).unlink(missing_ok=True)
    for name, pairs in zip((RESULTS, NEW_TASK_RESULTS), compared, strict=False):
        write_results(folder / name, (pair.simulated for pair in pairs))
    write_whole(folder / SUMMARY, [evaluation.model_dump_json(indent=2)])
    logged = [finished.run for finished in runs[: len(known)] if finished.run]
    students = Students.of(logged, len({p.real.student_id for p in compared[0]}), student) if logged else None
    unseen = {task.task_id for run in runs[: len(known)] for task in run.summary.tasks if task.new}
    evaluation_page(evaluation, compared, course, unseen, students, student).write(folder)
    return evaluation


def _compare(setting: Sequence[tuple[Split, Finished]]) -> list[Comparison]:
    rows = [list(run.judgements()) for _, run in setting]
    has_code = any(row.HasField("code") for own in rows for row in own)
    pairs = []
    for (split, run), own in zip(setting, rows, strict=True):
        errors = {task.task_id: task.difficulty_error for task in run.summary.tasks}
        chances = baselines.chances(split)
        programs = baselines.programs(split, run.summary.seed) if has_code else {}
        for row in own:
            target = Target(row.student_id, row.task_id)
            pairs.append(
                Comparison(
                    row, split.truth[target], chances[target], programs.get(target, {}), errors[row.task_id]
                )
            )
    return sorted(pairs, key=lambda pair: (pair.real.student_id, pair.real.task_id))


def _abilities(known: Sequence[Split]) -> dict[str, float]:
    firsts = {s: first_attempts(split.visible.histories[s]) for split in known for s, _ in split.truth}
    return {
        student: fmean([first.verdict == Verdict.CORRECT for first in seen.values()] or [0.5])
        for student, seen in firsts.items()
    }
