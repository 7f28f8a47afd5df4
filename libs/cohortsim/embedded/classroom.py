"""A fitted course that stays open: ask about its students, tell it of new submissions, and simulate."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from copy import deepcopy
from pathlib import Path
from typing import Self
from uuid import uuid4

from cohortsim.cohort.answers import answer
from cohortsim.cohort.banks import is_bank
from cohortsim.cohort.syllabus import fit_syllabus
from cohortsim.course.model import Course
from cohortsim.course.reader import read_course
from cohortsim.course.rows import SubmissionRow, checked
from cohortsim.course.targets import Targets, choose_targets
from cohortsim.embedded.runtime import runtime
from cohortsim.errors import InputError
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.remote.client import Client
from cohortsim.report.outputs import Finished, Simulation, output_folder, write_simulation
from cohortsim.runs.cohorts import cohort_of
from cohortsim.settings import Preset, Settings
from cohortsim.v1.events_pb2 import Cohort, PrototypeBuilt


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
        with ExitStack() as stack:
            self._runtime = stack.enter_context(runtime(out, Settings.of(settings), progress))
            self._roster = self._runtime.seal(course)
            self.close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def prototype(self, student_id: str) -> PrototypeBuilt:
        """The student's records, their mastery of each concept, and the edges between those concepts."""
        roster = self._roster
        history = roster.history(student_id)
        self._runtime.log.append(roster.extensions({student_id: history}))
        self._runtime.fitted(roster)
        return deepcopy(roster.facts.need(PrototypeBuilt, roster.snapshot, history))

    def record(self, submission: Mapping[str, object]) -> PrototypeBuilt:
        """Add a submission, with the fields of submissions.jsonl, to the end of one student's history."""
        message = checked(SubmissionRow, submission).message()
        self._roster.add(message, uuid4().hex)
        return self.prototype(message.student_id)

    def simulate(
        self,
        *,
        targets: Targets | None = None,
        learners: int | None = None,
        ability: float = 0.0,
        weak_on: Sequence[str] = (),
        tasks: Sequence[str] | None = None,
        outcomes_only: bool = False,
        seed: int = 0,
    ) -> Simulation:
        course = self._roster.course()
        if cohort := _cohort(course, targets, learners, ability, weak_on):
            run = self._runtime.run_cohort(
                self._roster, cohort, _task_ids(course, tasks), seed, outcomes_only
            )
        else:
            run = self._runtime.run(self._roster, choose_targets(course, targets, tasks), seed, outcomes_only)
        return write_simulation(Finished.of(run), self._runtime.folder)


def simulate(
    course: str | Path | Course,
    out: str | Path,
    *,
    targets: Targets | None = None,
    learners: int | None = None,
    ability: float = 0.0,
    weak_on: Sequence[str] = (),
    tasks: Sequence[str] | None = None,
    outcomes_only: bool = False,
    seed: int = 0,
    preset: Preset | None = None,
    model: str | None = None,
    max_tokens: int | None = None,
    server: str | None = None,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> Simulation:
    """Simulate first attempts, and write `results.jsonl` and `summary.json` to `out`.

    `targets` is a CSV file or (student, task) pairs. Without it, each student gets the tasks that they have
    not attempted. `learners` draws that many synthetic learners in their place: `ability` shifts them, in
    standard deviations, and `weak_on` names concepts. `tasks` narrows any of these to some task ids or
    groups. With `server`, the services at that HOST:PORT do the work.
    """
    settings = Settings.of(settings, preset=preset, model=model, max_tokens=max_tokens)
    if is_bank(course):
        if learners is None or targets is not None or server is not None or settings.cast:
            raise InputError("a question bank needs --learners, and takes no --targets, --model or --server")
        bank = fit_syllabus(course, settings)
        answers = answer(bank, bank.cohort(learners, ability, weak_on), tasks, seed)
        with output_folder(out) as folder:
            return write_simulation(answers, folder)
    course = course if isinstance(course, Course) else read_course(course)
    cohort = _cohort(course, targets, learners, ability, weak_on)
    if server is not None:
        chosen = None if targets is None else choose_targets(course, targets, tasks)
        with output_folder(out) as folder, Client(server, settings=settings, progress=progress) as client:
            return write_simulation(
                client.simulate(course, chosen, seed, outcomes_only, tasks, cohort), folder
            )
    with Classroom(course, out, settings=settings, progress=progress) as classroom:
        return classroom.simulate(
            targets=targets,
            learners=learners,
            ability=ability,
            weak_on=weak_on,
            tasks=tasks,
            outcomes_only=outcomes_only,
            seed=seed,
        )


def _cohort(
    course: Course, targets: Targets | None, learners: int | None, ability: float, weak_on: Sequence[str]
) -> Cohort | None:
    if learners is not None:
        if targets is not None:
            raise InputError("--targets names real students, so it cannot be used with --learners")
        return cohort_of(learners, ability, weak_on)
    if ability or weak_on:
        raise InputError("--ability and --weak-on shift a synthetic cohort, so they need --learners")
    if not course.histories:
        raise InputError(
            f"{course.name}: submissions.jsonl is empty or missing, so there are no students to simulate;"
            " --learners N draws synthetic ones"
        )
    return None


def _task_ids(course: Course, tasks: Sequence[str] | None) -> list[str]:
    """Those that a student with no history is given."""
    newcomer = Course(course.name, course.tasks, {"": []})
    return [task for _, task in choose_targets(newcomer, None, tasks)]
