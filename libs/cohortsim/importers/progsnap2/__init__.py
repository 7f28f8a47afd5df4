"""ProgSnap2: a table of events, and the states of the code that they refer to."""

from pathlib import Path

from cohortsim.course.sheets import TABLES
from cohortsim.course.tables import Line
from cohortsim.importers.harvest import Harvest, Hints
from cohortsim.importers.progsnap2.attempts import GRADING, attempts, kind
from cohortsim.importers.progsnap2.dataset import EVENTS, Dataset, main_tables
from cohortsim.importers.progsnap2.grades import Grader, failed_tests, feedback
from cohortsim.importers.values import counter


def recognises(path: Path, _: Hints) -> bool:
    return bool(main_tables(path)) if path.is_dir() else path.suffix.lower() in TABLES and EVENTS.fits(path)


def read(path: Path, harvest: Harvest) -> None:
    dataset = Dataset(path)
    events = []
    for event in dataset.events():
        if kind(event) not in GRADING:
            harvest.skip(
                event.place, f"{event.text('event_type')[:40] or 'untyped'} event, which grades nothing"
            )
        elif not event.known("subject_id"):
            harvest.skip(event.place, "event with no student")
        elif not event.known("problem_id"):
            harvest.skip(event.place, "event with no problem")
        else:
            events.append(event)
    grader = Grader(events, harvest)
    for time, attempt in attempts(events, harvest):
        first, verdict = attempt[0], grader.verdict(attempt)
        code, language = dataset.program(attempt)
        if verdict is None or code is None:
            harvest.skip(
                first.place, "attempt with no outcome" if verdict is None else f"attempt with {language}"
            )
            continue
        task_id, assignment = first.text("problem_id"), first.known("assignment_id")
        harvest.task(first.place, task_id, **dataset.problems.get(task_id, {}))
        harvest.task(first.place, task_id, language=language, group=assignment != task_id and assignment)
        harvest.submission(
            first.place,
            code,
            student_id=first.text("subject_id"),
            task_id=task_id,
            verdict=verdict,
            order=counter(first, "order") if dataset.is_ordered or not time else None,
            timestamp=time,
            failed_tests=failed_tests(attempt),
            feedback=feedback(attempt),
            behavior=_said(attempt, "x_behavior"),
        )


def _said(attempt: list[Line], name: str) -> str:
    return next(filter(None, (event.text(name) for event in attempt)), "")
