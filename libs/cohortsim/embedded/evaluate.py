"""Hides part of a history, simulates it, and compares."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from cohortsim.course.model import Course, Target
from cohortsim.course.reader import read_course
from cohortsim.embedded.evaluation_files import Evaluation as Evaluation
from cohortsim.embedded.evaluation_files import Judged, by_setting, write_evaluation
from cohortsim.embedded.runtime import Runtime, runtime
from cohortsim.evaluation.judges import BehaviorRating, ProgramRating
from cohortsim.evaluation.protocol import Split, splits
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.remote.client import Client
from cohortsim.report.outputs import Finished
from cohortsim.report.written import record_written
from cohortsim.settings import Preset, Settings
from cohortsim.v1.output_events_pb2 import OutputsWritten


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
        for split in (*known, *new):
            progress("splits", len(runs), len(known) + len(new))
            runs.append(engine.simulate(split.visible, list(split.truth), seed, outcomes_only))
            runs[-1].raise_if_incomplete()
        judged = Judged()
        for setting in by_setting(known, new, runs) if settings.judge_model else ():
            _judge(host, course, setting, outcomes_only, judged)
        outputs = OutputsWritten(
            command="evaluate",
            whole_history="" if server else host.seal(course).snapshot.snapshot,
            students=students and min(students, len(course.histories)),
            known_splits=len(known),
            judged=judged.model_dump_json(),
        )
        record_written(host.log, course.name, outputs, [finished.run for finished in runs])
        return write_evaluation(host.folder, course, known, new, runs, judged)


def _judge(
    host: Runtime,
    course: Course,
    setting: Sequence[tuple[Split, Finished]],
    outcomes_only: bool,
    judged: Judged,
) -> None:
    pairs = [
        (row, split.truth[Target(row.student_id, row.task_id)])
        for split, run in setting
        for row in run.judgements()
    ]
    pairs.sort(key=lambda pair: (pair[0].student_id, pair[0].task_id))
    behaviors, programs = (
        [(row.behavior, real) for row, real in pairs],
        [(row.code, real) for row, real in pairs],
    )
    con1 = host.judge(course, BehaviorRating, behaviors)
    judged.ratings.append((con1, None if outcomes_only else host.judge(course, ProgramRating, programs)))
    judged.usage = host.judge_usage(course)
