"""Finds one result in a folder's log, and all that led to it."""

import math
from pathlib import Path

from cohortsim.course.model import first_attempts
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import NotFoundError
from cohortsim.events.envelope import Scope
from cohortsim.report.explanation import Evidence, Explanation, Forecast, MappedConcept, beam, calls
from cohortsim.report.results import Result
from cohortsim.report.written import Written, written
from cohortsim.runs.run import Run
from cohortsim.v1 import events_pb2 as events


def explain(folder: str | Path, student_id: str, task_id: str, *, new_tasks: bool = False) -> Explanation:
    """Why a row of the folder's results is as it is. `new_tasks` looks in an evaluation's second file."""
    with written(Path(folder)) as last:
        known = last.outputs.known_splits or 1
        runs = last.runs[known:] if new_tasks else last.runs[:known]
        others = set()
        for run in runs:
            for subject in run.requests:
                judged = run.facts.find(events.AttemptsJudged, run.scope, subject)
                for at, row in enumerate(judged.judgements if judged else ()):
                    if (row.student_id, row.task_id) == (student_id, task_id):
                        attempt = run.facts.need(events.SolutionsRefined, run.scope, subject).attempts[at]
                        return _explanation(last, run, attempt, row)
                    if row.student_id == student_id:
                        others.add(row.task_id)
    has = f"; they have one on {', '.join(sorted(others)[:20])}" if others else ", or on any other task"
    raise NotFoundError(f"{folder}: student {student_id!r} has no result on {task_id!r}{has}")


def _explanation(last: Written, run: Run, attempt: events.Attempt, row: events.Judgement) -> Explanation:
    facts, scope, snapshot = run.facts, run.scope, run.scope.whole_snapshot
    started, history = facts.need(events.RunStarted, scope), facts.history(scope, attempt.history)
    built = (facts.find(events.PrototypeBuilt, home, attempt.history) for home in (scope, snapshot))
    records = next(filter(None, built), events.PrototypeBuilt()).records
    fit = next(fit for fit in facts.need(events.CourseFitted, snapshot).tasks if fit.task_id == row.task_id)
    return Explanation(
        course=scope.course,
        preset=started.preset,
        seed=started.seed,
        evidence=[*map(Evidence.of, history, records or [None] * len(history))],
        concepts=[*map(MappedConcept.model_validate, attempt.mapping.concepts)],
        retrieved=attempt.mapping.records[:],
        prediction=Forecast(
            p_correct=row.p_correct,
            sampled_verdict=Verdict(row.sampled_verdict),
            behavior=row.predicted_behavior,
            first_attempts=fit.first_attempts,
            average_p_correct=1 / (1 + math.exp(-fit.easiness)),
        ),
        beam=[*beam(run, attempt.solution)],
        calls=[*calls(run, row.student_id, facts.tasks(scope)[row.task_id])] if started.models else [],
        result=Result.of(row),
        real=_real(last, row) if last.outputs.whole_history else None,
    )


def _real(last: Written, row: events.Judgement) -> Evidence:
    whole = Scope(last.course, last.outputs.whole_history)
    history = last.facts.history(
        whole, last.facts.need(events.HistorySealed, whole).histories[row.student_id]
    )
    hidden = [submission for submission in history if submission.held_out] or history
    return Evidence.of(first_attempts(hidden)[row.task_id])
