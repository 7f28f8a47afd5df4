"""Wraps payloads as events, and opens them again."""

from dataclasses import dataclass, replace
from typing import Self, TypeVar

from google.protobuf.message import Message

from cohortsim.digests import digest
from cohortsim.errors import CohortsimError
from cohortsim.v1.events_pb2 import Event

SCHEMA_VERSION = 1

Payload = TypeVar("Payload", bound=Message)


@dataclass(frozen=True)
class Scope:
    """What an event belongs to: a course, one snapshot of its history, or one run on that."""

    course: str
    snapshot: str = ""
    run: str = ""

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(event.course, event.snapshot, event.run)

    @property
    def whole_course(self) -> Self:
        return replace(self, snapshot="", run="")

    @property
    def whole_snapshot(self) -> Self:
        return replace(self, run="")

    def event_id(self, kind: type[Message], subject: str = "") -> str:
        return digest(kind.DESCRIPTOR.full_name, self.course, self.snapshot, self.run, subject)

    def event(self, payload: Message, subject: str = "", student: str = "") -> Event:
        event = Event(
            id=self.event_id(type(payload), subject),
            schema_version=SCHEMA_VERSION,
            course=self.course,
            snapshot=self.snapshot,
            run=self.run,
            subject=subject,
            student=student,
        )
        event.time.GetCurrentTime()
        event.data.Pack(payload)
        return event


def opened(event: Event, kind: type[Payload]) -> Payload:
    if event.schema_version > SCHEMA_VERSION:
        raise CohortsimError("this log was written by a newer cohortsim; upgrade to read it")
    return kind.FromString(event.data.value)
