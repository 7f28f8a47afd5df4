"""What handlers and their hosts need of a log."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from google.protobuf.message import Message

from cohortsim.events.envelope import Scope
from cohortsim.v1.events_pb2 import Event


class Log(Protocol):
    def append(self, events: Iterable[Event]) -> None:
        """Store events durably. One whose id is already there is ignored."""

    def get(self, event_id: str) -> Event | None: ...

    def read(self, kind: type[Message], scope: Scope) -> Iterator[Event]:
        """The events of one kind in exactly this scope, oldest first."""

    def pending(self, consumer: str, kind: type[Message], scope: Scope) -> list[str]:
        """Ids of the events, in this scope or one that encloses it, that are yet to be acknowledged."""

    def acknowledge(self, consumer: str, event_id: str) -> None: ...
