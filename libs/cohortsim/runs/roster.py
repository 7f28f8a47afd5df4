"""A snapshot's students, with the submissions that have come in since it was sealed."""

from collections.abc import Iterator
from dataclasses import dataclass

from cohortsim.course.model import Course
from cohortsim.digests import digest
from cohortsim.errors import ConflictError, NotFoundError
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import LIVE, Facts
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.events_pb2 import (
    Attempt,
    Event,
    HistoryExtended,
    HistorySealed,
    SubmissionAdded,
    SubmissionsRecorded,
    TasksRecorded,
)


def seal(course: Course, method: str) -> tuple[Scope, list[Event]]:
    """Freeze a history into a snapshot, named by its content and by the method that will fit it."""
    scope, tasks = Scope(course.name), TasksRecorded(tasks=course.tasks.values())
    histories = [SubmissionsRecorded(student_id=s, submissions=h) for s, h in course.histories.items()]
    events = [scope.event(history, digest(history), history.student_id) for history in histories]
    sealed = HistorySealed(tasks=digest(tasks), histories={event.student: event.subject for event in events})
    snapshot = Scope(course.name, digest(method, sealed))
    return snapshot, [scope.event(tasks, sealed.tasks), *events, snapshot.event(sealed)]


@dataclass(frozen=True)
class Roster:
    """A live submission counts for as long as the history that it followed is unchanged."""

    facts: Facts
    snapshot: Scope

    def task(self, task_id: str) -> Task:
        if task := self.facts.tasks(self.snapshot).get(task_id):
            return task
        raise NotFoundError(f"unknown task {task_id[:200]!r}")

    def history(self, student: str) -> str:
        """The name of the student's latest history."""
        if name := self._latest(student):
            return name
        raise NotFoundError(f"unknown student {student[:200]!r}")

    def attempt(self, student: str, task_id: str) -> Attempt:
        return Attempt(student_id=student, task_id=self.task(task_id).task_id, history=self.history(student))

    def histories(self) -> dict[str, str]:
        live = (
            added.submission.student_id
            for added in self.facts.every(SubmissionAdded, self.snapshot.whole_course)
        )
        names = {student: self._latest(student) for student in sorted({*self._sealed.histories, *live})}
        return {student: name for student, name in names.items() if name}

    def course(self) -> Course:
        histories = {s: self.facts.history(self.snapshot, name) for s, name in self.histories().items()}
        return Course(self.snapshot.course, self.facts.tasks(self.snapshot), histories)

    def add(self, submission: Submission, request_id: str) -> bool:
        """False if that request has been added before."""
        self.task(submission.task_id)
        student, scope, is_new = submission.student_id, self.snapshot.whole_course, False
        while not (found := next((a for a in self._live(student) if a.request_id == request_id), None)):
            added = SubmissionAdded(
                submission=submission, earlier=self._latest(student), request_id=request_id
            )
            self.facts.log.append([scope.event(added, _following(student, added.earlier), student)])
            is_new = True
        if found.submission != submission:
            raise ConflictError(f"request id {request_id!r} was used for another submission")
        self.facts.log.append(self.extensions({student: self._latest(student)}))
        return is_new

    def extensions(self, histories: dict[str, str]) -> list[Event]:
        """The events that ask for a prototype of each history that has grown since the seal."""
        return [
            self.snapshot.event(HistoryExtended(student_id=student, history=name), name, student)
            for student, name in histories.items()
            if name != self._sealed.histories.get(student)
        ]

    def resealed(self, method: str) -> Event:
        """Histories keep their names, so a submission that arrives meanwhile still follows on."""
        sealed = HistorySealed(tasks=self._sealed.tasks, histories=self.histories())
        return Scope(self.snapshot.course, digest(method, sealed)).event(sealed)

    @property
    def _sealed(self) -> HistorySealed:
        return self.facts.need(HistorySealed, self.snapshot)

    def _latest(self, student: str) -> str:
        name = self._sealed.histories.get(student, "")
        while self.facts.find(
            SubmissionAdded, self.snapshot.whole_course, longer := _following(student, name)
        ):
            name = longer
        return name

    def _live(self, student: str) -> Iterator[SubmissionAdded]:
        name = self._latest(student)
        while name.startswith(LIVE):
            yield (added := self.facts.need(SubmissionAdded, self.snapshot.whole_course, name))
            name = added.earlier


def _following(student: str, history: str) -> str:
    return LIVE + digest(student, history)
