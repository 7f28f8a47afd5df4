"""Hides part of a history, simulates it, and compares."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from cohortsim.course.files import write_whole
from cohortsim.course.model import Course, Target, first_attempts
from cohortsim.course.reader import read_course
from cohortsim.course.verdicts import Verdict
from cohortsim.embedded.runtime import runtime
from cohortsim.evaluation import baselines
from cohortsim.evaluation.judges import BehaviorRating, ProgramRating
from cohortsim.evaluation.protocol import Split, splits
from cohortsim.evaluation.scores import Comparison, Scores, score
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.remote.client import Client
from cohortsim.report.outputs import Finished
from cohortsim.report.results import write_results
from cohortsim.report.usage import Usage, total_usage, usage_warnings
from cohortsim.settings import Preset, Settings


class Evaluation(BaseModel):
    course: str
    preset: str
    seed: int
    known_tasks: Scores
    # None where the course has a split of its own.
    new_tasks: Scores | None
    models: dict[str, Usage]
    warnings: list[str]


def evaluate(
    course: str | Path | Course,
    out: str | Path,
    *,
    outcomes_only: bool = False,
    students: int | None = None,
    seed: int = 0,
    preset: Preset | None = None,
    model: str | None = None,
    max_tokens: int | None = None,
    server: str | None = None,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Measure fidelity on held-out first attempts, on known tasks and on new ones. See docs/evaluation.md."""
    course = course if isinstance(course, Course) else read_course(course)
    settings = Settings.of(settings, preset=preset, model=model, max_tokens=max_tokens)
    known, new = splits(course, students)
    runs: list[Finished] = []
    with runtime(out, settings, progress) as host, ExitStack() as stack:
        engine = (
            host
            if server is None
            else stack.enter_context(Client(server, settings=settings, progress=progress))
        )

        def scored(setting: Sequence[Split], done: int, file: str) -> Scores:
            pairs: list[Comparison] = []
            for number, split in enumerate(setting, done):
                progress("splits", number, len(known) + len(new))
                runs.append(engine.simulate(split.visible, list(split.truth), seed, outcomes_only))
                pairs += _compare(runs[-1], split, seed, outcomes_only)
            pairs.sort(key=lambda pair: (pair.real.student_id, pair.real.task_id))
            write_results(host.folder / file, (pair.simulated for pair in pairs))
            scores = score(course, pairs, _abilities(known))
            if settings.judge_model:
                scores.con1 = host.judge(
                    course, BehaviorRating, [(p.simulated.behavior, p.real) for p in pairs]
                )
            if settings.judge_model and not outcomes_only:
                scores.con2 = host.judge(course, ProgramRating, [(p.simulated.code, p.real) for p in pairs])
            return scores

        on_known, on_new = (
            scored(known, 0, "results.jsonl"),
            scored(new, len(known), "results-new-tasks.jsonl") if new else None,
        )
        models = total_usage([host.judge_usage(course), *(run.summary.models for run in runs)])
        warnings = {
            w for run in runs for w in run.summary.warnings if w not in usage_warnings(run.summary.models)
        }
        evaluation = Evaluation(
            course=course.name,
            preset=settings.chosen_preset,
            seed=seed,
            known_tasks=on_known,
            new_tasks=on_new,
            models=models,
            warnings=[*sorted(warnings), *usage_warnings(models)],
        )
        write_whole(host.folder / "summary.json", [evaluation.model_dump_json(indent=2)])
    return evaluation


def _compare(run: Finished, split: Split, seed: int, outcomes_only: bool) -> Iterator[Comparison]:
    run.raise_if_incomplete()
    errors = {task.task_id: task.difficulty_error for task in run.summary.tasks}
    chances, programs = baselines.chances(split), {} if outcomes_only else baselines.programs(split, seed)
    for row in run.judgements():
        target = Target(row.student_id, row.task_id)
        yield Comparison(
            row, split.truth[target], chances[target], programs.get(target, {}), errors[row.task_id]
        )


def _abilities(known: Sequence[Split]) -> dict[str, float]:
    firsts = {s: first_attempts(split.visible.histories[s]) for split in known for s, _ in split.truth}
    return {
        student: fmean([first.verdict == Verdict.CORRECT for first in seen.values()] or [0.5])
        for student, seen in firsts.items()
    }
