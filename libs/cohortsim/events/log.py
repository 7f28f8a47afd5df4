"""What handlers and their hosts need of a log."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from google.protobuf.message import Message

from cohortsim.events.envelope import Scope
from cohortsim.v1.events_pb2 import Event


class Log(Protocol):
    """Any thread may call it."""

    def append(self, events: Iterable[Event]) -> None:
        """Store events durably. One whose id is already there is ignored."""

    def get(self, event_id: str) -> Event | None: ...

    def read(self, kind: type[Message], scope: Scope | None = None) -> Iterator[Event]:
        """The events of one kind in exactly this scope, or in any. One student's come oldest first."""

    def ids(self, kind: type[Message], scope: Scope | None = None) -> list[str]:
        """The ids of what `read` would give."""
