"""Writes and runs a cohort's programs ahead of a load test."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from google.protobuf.json_format import MessageToDict

from cohortsim.cohort.banks import is_bank
from cohortsim.cohort.observation import Outline
from cohortsim.cohort.play import Play, checked_attempts
from cohortsim.cohort.syllabus import Syllabus, fit_syllabus
from cohortsim.course.files import write_whole
from cohortsim.course.model import Course
from cohortsim.course.reader import read_course
from cohortsim.course.verdicts import FAILURES, Verdict
from cohortsim.curriculum.policies import fixed
from cohortsim.curriculum.prepared import FILE, Drafts, Failure, PreparedCohort
from cohortsim.draws import keys, uniform
from cohortsim.embedded.runtime import Runtime, runtime
from cohortsim.errors import InputError
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.prediction.population import draw, learner_name
from cohortsim.report.outputs import Finished
from cohortsim.runs.plan import in_batches, run_options
from cohortsim.runs.roster import Roster
from cohortsim.settings import Settings
from cohortsim.v1.events_pb2 import Attempt, Cohort, Prediction, SolutionsRefined

FAILURES_AHEAD, MOST_AUTHORS = 3, 1000


def prepare(
    course: str | Path | Course,
    out: str | Path,
    *,
    authors: int = 5,
    ability: float = 0.0,
    weak_on: Sequence[str] = (),
    rates: Mapping[str, float] | None = None,
    seed: int = 0,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> PreparedCohort:
    """Write `cohort.json` to `out`: the fit, and for each task and author three failures and a fix."""
    if not 1 <= authors <= MOST_AUTHORS:
        raise InputError(f"--authors: must be from 1 to {MOST_AUTHORS:,}")
    source = course if isinstance(course, Course) or is_bank(course) else read_course(course)
    with runtime(out, Settings.of(settings), progress) as host:
        roster = host.seal(source) if isinstance(source, Course) else None
        fitted = (
            Syllabus(roster.snapshot.course, host.fitted(roster))
            if roster
            else fit_syllabus(source, settings)
        )
        syllabus = fitted.assuming(rates)
        cohort = syllabus.cohort(authors, ability, weak_on)
        prepared = PreparedCohort(
            course=syllabus.name,
            seed=seed,
            ability=ability,
            weak_on=list(cohort.weak_on),
            fit=MessageToDict(syllabus.fit),
            mean_seconds=_mean_seconds(syllabus, cohort, seed),
            drafts=_drafts(host, roster, syllabus, cohort, seed) if roster else {},
            questions=dict(syllabus.questions),
        )
        write_whole(host.folder / FILE, [prepared.model_dump_json(indent=1)])
    return prepared


def _drafts(
    host: Runtime, roster: Roster, syllabus: Syllabus, cohort: Cohort, seed: int
) -> dict[str, list[Drafts]]:
    model, names = syllabus.model, list(map(learner_name, range(cohort.learners)))
    authors, pairs = draw(model, cohort, seed, np.arange(len(names))), list(product(names, model.tasks))
    who, task = np.divmod(np.arange(len(pairs)), len(model.tasks))
    options = run_options(host.settings, seed, False, model.tasks)
    options.cohort.CopyFrom(cohort)
    drafts = {pair: Drafts() for pair in pairs}
    attempts = {(name, task_id): Attempt(student_id=name, task_id=task_id) for name, task_id in pairs}
    for retry in range(FAILURES_AHEAD + 1):
        kinds = authors.failure_kind(
            who, task, uniform(seed, f"draft {retry}", keys(names)[who], model.keys[task])
        )
        for attempt, kind in zip(attempts.values(), kinds.tolist(), strict=True):
            attempt.prediction.CopyFrom(
                Prediction(verdict=FAILURES[kind] if retry < FAILURES_AHEAD else Verdict.CORRECT)
            )
        run = host.start(roster, options, in_batches(list(attempts.values()), host.batch_size))
        Finished.of(run).raise_if_incomplete()
        refined = (
            a
            for request in run.requests
            for a in run.facts.need(SolutionsRefined, run.scope, request).attempts
        )
        for written, row in zip(refined, run.judgements(), strict=True):
            pair = row.student_id, row.task_id
            if row.code and row.verdict == Verdict.CORRECT:
                drafts[pair].fix = row.code
            elif row.code:
                drafts[pair].failures.append(Failure(code=row.code, verdict=Verdict(row.verdict)))
                attempts[pair].retry += 1
                attempts[pair].earlier.CopyFrom(written.solution)
    return {task_id: [drafts[name, task_id] for name in names] for task_id in model.tasks}


def _mean_seconds(syllabus: Syllabus, cohort: Cohort, seed: int) -> float:
    outline, everyone = Outline.of(syllabus), np.arange(200)
    play, seconds = Play(syllabus.model, cohort, seed, everyone), []
    for _ in range(checked_attempts(None, len(outline.task_ids))):
        play.step(everyone, fixed(play.seen, outline))
        seconds.append(play.seen["last_seconds"].mean())
    return float(np.mean(seconds))
