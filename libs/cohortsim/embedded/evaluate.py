"""Hides part of a history, simulates it, and compares."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from cohortsim.course.model import Course, Target, first_attempts
from cohortsim.course.reader import read_course
from cohortsim.course.verdicts import Verdict
from cohortsim.embedded.runtime import Runtime, runtime
from cohortsim.errors import InputError
from cohortsim.evaluation import baselines
from cohortsim.evaluation.protocol import FEWEST_TASKS, Split, known_tasks, new_tasks
from cohortsim.evaluation.scores import Comparison, Scores, score
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.report.results import write_results, write_whole
from cohortsim.settings import Settings
from cohortsim.v1.events_pb2 import CourseFitted, TasksChecked


class Evaluation(BaseModel):
    course: str
    seed: int
    known_tasks: Scores
    new_tasks: Scores
    warnings: list[str]


def evaluate(
    course: str | Path | Course,
    out: str | Path,
    *,
    outcomes_only: bool = False,
    seed: int = 0,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Measure fidelity on held-out first attempts, on known tasks and on new ones. See docs/evaluation.md."""
    course = course if isinstance(course, Course) else read_course(course)
    known, new = list(known_tasks(course)), list(new_tasks(course))
    if not known:
        raise InputError(
            f"{course.name}: no student has attempted {FEWEST_TASKS} tasks, so none can be tested"
        )
    warnings: set[str] = set()
    with runtime(out, settings, progress) as host:

        def scored(splits: Sequence[Split], done: int, file: str) -> Scores:
            pairs: list[Comparison] = []
            for number, split in enumerate(splits, done):
                progress("splits", number, len(known) + len(new))
                pairs += _compare(host, split, seed, outcomes_only, warnings)
            pairs.sort(key=lambda pair: (pair.real.student_id, pair.real.task_id))
            write_results(host.folder / file, (pair.simulated for pair in pairs))
            return score(course, pairs, _abilities(known))

        evaluation = Evaluation(
            course=course.name,
            seed=seed,
            known_tasks=scored(known, 0, "results.jsonl"),
            new_tasks=scored(new, len(known), "results-new-tasks.jsonl"),
            warnings=sorted(warnings),
        )
        write_whole(host.folder / "summary.json", [evaluation.model_dump_json(indent=2)])
    return evaluation


def _compare(
    host: Runtime, split: Split, seed: int, outcomes_only: bool, warnings: set[str]
) -> Iterator[Comparison]:
    snapshot, histories = host.seal(split.visible)
    run = host.run(snapshot, histories, list(split.truth), seed, outcomes_only)
    run.raise_if_incomplete()
    warnings.update(run.facts.need(TasksChecked, run.scope).warnings)
    errors = {task.task_id: task.error for task in run.facts.need(CourseFitted, snapshot).tasks}
    chances, programs = baselines.chances(split), {} if outcomes_only else baselines.programs(split, seed)
    for row in run.judgements():
        target = Target(row.student_id, row.task_id)
        yield Comparison(
            row, split.truth[target], chances[target], programs.get(target, {}), errors[row.task_id]
        )


def _abilities(splits: Sequence[Split]) -> dict[str, float]:
    return {
        student: fmean(
            s.verdict == Verdict.CORRECT for s in first_attempts(split.visible.histories[student]).values()
        )
        for split in splits
        for student in {target.student_id for target in split.truth}
    }
