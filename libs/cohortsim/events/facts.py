"""How handlers read the log: by name, so that the order of arrival cannot matter."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeVar, cast

from google.protobuf.message import Message

from cohortsim.course.model import Course
from cohortsim.errors import RunCancelledError
from cohortsim.events.envelope import Payload, Scope, opened
from cohortsim.events.log import Log
from cohortsim.v1.course_pb2 import Submission, Task
from cohortsim.v1.erasure_events_pb2 import SnapshotErased
from cohortsim.v1.events_pb2 import (
    Event,
    HistorySealed,
    RunCancelled,
    SubmissionAdded,
    SubmissionsRecorded,
    TasksRecorded,
)

# Starts the name of a history that ends in a live submission.
LIVE = "+"
# The snapshot of the event in hand. Once that is erased, what was under way must not be stored.
working_on = ContextVar("working_on", default="")

T = TypeVar("T")


class NotYetError(Exception):
    """A handler needs an event that has not arrived. It will be called again."""

    def __init__(self, event_id: str, subject: str) -> None:
        self.event_id, self.subject = event_id, subject


class Facts:
    """Payloads are shared between callers: read them, never change them."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self._cached: Any = lru_cache(maxsize=2048)(self._load)
        self._derived: Any = lru_cache(maxsize=64)(self._derive)

    def need(self, kind: type[Payload], scope: Scope, subject: str = "") -> Payload:
        return cast(Payload, self._cached(kind, scope, subject))

    def derived(
        self, view: Callable[[Payload], T], kind: type[Payload], scope: Scope, subject: str = ""
    ) -> T:
        """A costly view of a fact, worked out once."""
        return cast(T, self._derived(view, kind, scope, subject))

    def find(self, kind: type[Payload], scope: Scope, subject: str = "") -> Payload | None:
        event = self.log.get(scope.event_id(kind, subject))
        return opened(event, kind) if event else None

    def every(self, kind: type[Payload], scope: Scope) -> Iterator[Payload]:
        """For reports. What a handler saw here would depend on timing."""
        return (opened(event, kind) for event in self.log.read(kind, scope))

    async def record(self, events: Iterable[Event]) -> None:
        """Store costly work at once, so that it outlives a handler that does not finish."""
        if not self.is_erased(working_on.get()):
            await asyncio.to_thread(self.log.append, events)

    def is_erased(self, snapshot: str) -> bool:
        return bool(snapshot and self.find(SnapshotErased, Scope(""), snapshot))

    def drop_caches(self) -> None:
        self._cached.cache_clear()
        self._derived.cache_clear()

    def raise_if_cancelled(self, scope: Scope) -> None:
        if (scope.run and self.find(RunCancelled, scope)) or self.is_erased(scope.snapshot):
            raise RunCancelledError("the run was cancelled")

    def tasks(self, scope: Scope) -> dict[str, Task]:
        sealed = self.need(HistorySealed, scope.whole_snapshot)
        return self.derived(_by_id, TasksRecorded, scope.whole_course, sealed.tasks)

    def history(self, scope: Scope, name: str) -> list[Submission]:
        live = []
        while name.startswith(LIVE):
            added = self.need(SubmissionAdded, scope.whole_course, name)
            live.append(added.submission)
            name = added.earlier
        recorded = self.need(SubmissionsRecorded, scope.whole_course, name).submissions if name else []
        # A task may have left the course since a live submission to it.
        tasks = self.tasks(scope) if live else {}
        return [*recorded, *(submission for submission in reversed(live) if submission.task_id in tasks)]

    def course(self, scope: Scope) -> Course:
        """The course as it was sealed."""
        names = self.need(HistorySealed, scope.whole_snapshot).histories
        histories = {student: self.history(scope, names[student]) for student in sorted(names)}
        return Course(scope.course, self.tasks(scope), histories)

    def _derive(self, view: Callable[[Any], T], kind: type[Message], scope: Scope, subject: str) -> T:
        return view(self.need(kind, scope, subject))

    def _load(self, kind: type[Message], scope: Scope, subject: str) -> Message:
        if (payload := self.find(kind, scope, subject)) is None:
            raise NotYetError(scope.event_id(kind, subject), subject)
        return payload


def _by_id(recorded: TasksRecorded) -> dict[str, Task]:
    return {task.task_id: task for task in recorded.tasks}
