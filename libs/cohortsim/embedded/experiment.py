"""Repeats one of the paper's experiments on a course, with a model of your choice."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from cohortsim.course.files import write_whole
from cohortsim.course.model import Course, Target
from cohortsim.course.reader import read_course
from cohortsim.course.verdicts import Verdict
from cohortsim.embedded.runtime import Runtime, runtime
from cohortsim.errors import InputError
from cohortsim.evaluation.experiments import EXPERIMENTS, Configuration, ExperimentName
from cohortsim.evaluation.judges import BehaviorRating, Consistency, ProgramRating
from cohortsim.evaluation.protocol import Split, splits
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.judging.metrics import bleu_4, rouge_l
from cohortsim.languages.trees import tokens
from cohortsim.report.outputs import Finished
from cohortsim.report.usage import Usage, usage_by_role, usage_warnings
from cohortsim.runs.run import Run
from cohortsim.settings import Settings


class Cell(BaseModel):
    row: str
    column: str
    # None where nothing is predicted.
    accuracy: float | None
    con1: Consistency | None
    con2: Consistency
    rouge_l: float
    bleu_4: float


class Experiment(BaseModel):
    name: str
    course: str
    model: str
    judge: str
    targets: int
    cells: list[Cell]
    models: dict[str, Usage]
    warnings: list[str]


def experiment(
    course: str | Path | Course,
    out: str | Path,
    *,
    name: ExperimentName = "methods",
    students: int | None = None,
    seed: int = 0,
    model: str | None = None,
    max_tokens: int | None = None,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> Experiment:
    """Write `experiment-NAME.json` to `out`. Configurations share every call that they have in common."""
    if name not in EXPERIMENTS:
        raise InputError(f"unknown experiment {name!r}; choose from {', '.join(EXPERIMENTS)}")
    course = course if isinstance(course, Course) else read_course(course)
    settings = Settings.of(settings, preset="paper", model=model, max_tokens=max_tokens)
    known, _ = splits(course, students)
    cells: list[Cell] = []
    paying: dict[str, Run] = {}
    with runtime(out, settings, progress) as host:
        sealed = [host.seal(split.visible) for split in known]
        for done, configuration in enumerate(EXPERIMENTS[name]):
            progress("splits", done, len(EXPERIMENTS[name]))
            runs = [
                host.run(roster, list(split.truth), seed, False, configuration.changes)
                for roster, split in zip(sealed, known, strict=True)
            ]
            cells.append(_cell(host, course, configuration, runs, known))
            paying |= {run.scope.run: run for run in runs}
        models = usage_by_role(call for run in paying.values() for call in run.model_calls())
        models |= host.judge_usage(course)
        self_judged = (
            []
            if settings.judge_model
            else ["The model judged its own work; name another with --judge-model."]
        )
        result = Experiment(
            name=name,
            course=course.name,
            model=str(settings.model),
            judge=str(settings.judge_model or settings.model),
            targets=sum(len(split.truth) for split in known),
            cells=cells,
            models=models,
            warnings=[*self_judged, *usage_warnings(models)],
        )
        write_whole(host.folder / f"experiment-{name}.json", [result.model_dump_json(indent=2)])
    return result


def _cell(
    host: Runtime, course: Course, configuration: Configuration, runs: Sequence[Run], known: Sequence[Split]
) -> Cell:
    for run in runs:
        Finished.of(run).raise_if_incomplete()
    pairs = [
        (row, split.truth[Target(row.student_id, row.task_id)])
        for run, split in zip(runs, known, strict=True)
        for row in run.judgements()
    ]
    predicts = not configuration.changes.variant.without_prediction
    agreed = fmean((row.p_correct >= 0.5) == (real.verdict == Verdict.CORRECT) for row, real in pairs)
    behaviors = [(row.predicted_behavior, real) for row, real in pairs]
    return Cell(
        row=configuration.row,
        column=configuration.column,
        accuracy=round(agreed, 4) if predicts else None,
        con1=host.judge(course, BehaviorRating, behaviors) if predicts else None,
        con2=host.judge(course, ProgramRating, [(row.code, real) for row, real in pairs]),
        rouge_l=round(fmean(rouge_l(tokens(row.code), tokens(real.code)) for row, real in pairs), 4),
        bleu_4=round(fmean(bleu_4(row.code, real.code) for row, real in pairs), 4),
    )
