"""How handlers read the log: by name, so that the order of arrival cannot matter."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import cast

from google.protobuf.message import Message

from cohortsim.course.model import Course
from cohortsim.digests import digest
from cohortsim.events.envelope import Payload, Scope, opened
from cohortsim.events.log import Log
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.events_pb2 import Event, HistorySealed, SubmissionAdded, SubmissionsRecorded, TasksRecorded


class NotYetError(Exception):
    """A handler needs an event that has not arrived. It will be called again."""

    def __init__(self, event_id: str) -> None:
        self.event_id = event_id


class Facts:
    """Payloads are shared between callers: read them, never change them."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._cached: Callable[..., Message] = lru_cache(maxsize=2048)(self._load)

    def need(self, kind: type[Payload], scope: Scope, subject: str = "") -> Payload:
        return cast(Payload, self._cached(kind, scope, subject))

    def find(self, kind: type[Payload], scope: Scope, subject: str = "") -> Payload | None:
        event = self._log.get(scope.event_id(kind, subject))
        return opened(event, kind) if event else None

    def every(self, kind: type[Payload], scope: Scope) -> Iterator[Payload]:
        """For reports. What a handler saw here would depend on timing."""
        return (opened(event, kind) for event in self._log.read(kind, scope))

    def record(self, events: Iterable[Event]) -> None:
        """Store costly work at once, so that it outlives a handler that does not finish."""
        self._log.append(events)

    def tasks(self, scope: Scope) -> dict[str, Task]:
        sealed = self.need(HistorySealed, scope.whole_snapshot)
        return {
            task.task_id: task for task in self.need(TasksRecorded, scope.whole_course, sealed.tasks).tasks
        }

    def history(self, scope: Scope, name: str) -> list[Submission]:
        live = []
        while added := self.find(SubmissionAdded, scope.whole_course, name):
            live.append(added.submission)
            name = added.earlier
        recorded = self.need(SubmissionsRecorded, scope.whole_course, name).submissions if name else []
        return [*recorded, *reversed(live)]

    def course(self, scope: Scope) -> Course:
        """The course as it was sealed."""
        names = self.need(HistorySealed, scope.whole_snapshot).histories
        histories = {student: self.history(scope, names[student]) for student in sorted(names)}
        return Course(scope.course, self.tasks(scope), histories)

    def _load(self, kind: type[Message], scope: Scope, subject: str) -> Message:
        if (payload := self.find(kind, scope, subject)) is None:
            raise NotYetError(scope.event_id(kind, subject))
        return payload


def seal(course: Course, method: str) -> tuple[Scope, list[Event]]:
    """Freeze a history into a snapshot, named by its content and by the method that will fit it."""
    scope = Scope(course.name)
    tasks = TasksRecorded(tasks=course.tasks.values())
    histories = [SubmissionsRecorded(student_id=s, submissions=h) for s, h in course.histories.items()]
    events = [scope.event(payload, digest(payload)) for payload in (tasks, *histories)]
    names = [event.subject for event in events]
    sealed = HistorySealed(tasks=names[0], histories=dict(zip(course.histories, names[1:], strict=True)))
    snapshot = Scope(course.name, digest(method, sealed))
    return snapshot, [*events, snapshot.event(sealed)]
