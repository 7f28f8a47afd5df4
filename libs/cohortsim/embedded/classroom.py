"""A fitted course that stays open: ask about its students, tell it of new submissions, and simulate."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import ValidationError

from cohortsim.course.files import explain
from cohortsim.course.model import Course
from cohortsim.course.reader import read_course
from cohortsim.course.rows import SubmissionRow
from cohortsim.course.targets import Targets, choose_targets
from cohortsim.digests import digest
from cohortsim.embedded.runtime import runtime
from cohortsim.errors import IncompleteRunError, InputError
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.events.envelope import opened
from cohortsim.report.outputs import Simulation, write_simulation
from cohortsim.settings import Preset, Settings
from cohortsim.v1.events_pb2 import HistoryExtended, PrototypeBuilt, SubmissionAdded


class Classroom:
    """Use it in a `with` block: it holds the output folder until it is closed."""

    def __init__(
        self,
        course: str | Path | Course,
        out: str | Path,
        *,
        settings: Settings | None = None,
        progress: Progress = no_progress,
    ) -> None:
        course = course if isinstance(course, Course) else read_course(course)
        self._submissions = dict(course.histories)
        self._course = replace(course, histories=self._submissions)
        with ExitStack() as stack:
            self._runtime = stack.enter_context(runtime(out, Settings.of(settings), progress))
            self._snapshot, self._histories = self._runtime.seal(course)
            earlier = self._runtime.log.read(SubmissionAdded, self._snapshot.whole_course)
            self._extend([opened(event, SubmissionAdded) for event in earlier])
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prototype(self, student_id: str) -> PrototypeBuilt:
        """The student's records, their mastery of each concept, and the edges between those concepts."""
        if student_id not in self._histories:
            raise InputError(f"unknown student {student_id!r}")
        if causes := self._runtime.settle(self._snapshot).failures:
            raise IncompleteRunError("; ".join(causes))
        built = self._runtime.pipeline.facts.need(PrototypeBuilt, self._snapshot, self._histories[student_id])
        return PrototypeBuilt.FromString(built.SerializeToString())

    def record(self, submission: Mapping[str, object]) -> PrototypeBuilt:
        """Add a submission, with the fields of submissions.jsonl, to the end of one student's history."""
        try:
            message = SubmissionRow.model_validate(dict(submission)).message()
        except ValidationError as error:
            raise InputError(explain(error)) from None
        if message.task_id not in self._course.tasks:
            raise InputError(f"unknown task {message.task_id!r}")
        added = SubmissionAdded(submission=message, earlier=self._histories.get(message.student_id, ""))
        self._runtime.log.append([self._snapshot.whole_course.event(added, digest(added))])
        self._extend([added])
        return self.prototype(message.student_id)

    def simulate(
        self,
        *,
        targets: Targets | None = None,
        tasks: Sequence[str] | None = None,
        outcomes_only: bool = False,
        seed: int = 0,
    ) -> Simulation:
        chosen = choose_targets(self._course, targets, tasks)
        run = self._runtime.run(self._snapshot, self._histories, chosen, seed, outcomes_only)
        return write_simulation(run, self._runtime.folder)

    def _extend(self, additions: Iterable[SubmissionAdded]) -> None:
        """An addition counts for as long as the history that it followed is unchanged."""
        extended = {}
        for added in additions:
            student = added.submission.student_id
            if (
                added.earlier == self._histories.get(student, "")
                and added.submission.task_id in self._course.tasks
            ):
                self._histories[student] = digest(added)
                self._submissions[student] = [*self._submissions.get(student, ()), added.submission]
                extended[student] = HistoryExtended(student_id=student, history=digest(added))
        self._runtime.log.append(
            self._snapshot.event(payload, payload.history) for payload in extended.values()
        )


def simulate(
    course: str | Path | Course,
    out: str | Path,
    *,
    targets: Targets | None = None,
    tasks: Sequence[str] | None = None,
    outcomes_only: bool = False,
    seed: int = 0,
    preset: Preset | None = None,
    model: str | None = None,
    max_tokens: int | None = None,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> Simulation:
    """Simulate first attempts, and write `results.jsonl` and `summary.json` to `out`.

    `targets` is a CSV file or (student, task) pairs. Without it, each student gets the tasks that they have
    not attempted. `tasks` narrows either to some task ids or groups.
    """
    settings = Settings.of(settings, preset=preset, model=model, max_tokens=max_tokens)
    with Classroom(course, out, settings=settings, progress=progress) as classroom:
        return classroom.simulate(targets=targets, tasks=tasks, outcomes_only=outcomes_only, seed=seed)
