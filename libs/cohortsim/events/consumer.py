"""Feeds events to handlers at least once, and stores what they give back."""

import traceback
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from cohortsim.digests import digest
from cohortsim.errors import CohortsimError
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.facts import NotYetError
from cohortsim.events.log import Log
from cohortsim.telemetry.logs import logger
from cohortsim.telemetry.spans import mark_failed, stage_span, trace_context
from cohortsim.v1.events_pb2 import Event, EventDeadLettered

TRIES = 3


@dataclass(frozen=True)
class Handler:
    """Events in, events out. Called again with the same event, it gives the same ones."""

    name: str
    trigger: type[Message]
    handle: Callable[[Event, Any], Awaitable[list[Event]]]


# Called with a step's name, how many of its parts are done, and how many there are.
Progress = Callable[[str, int, int], None]


def no_progress(step: str, done: int, total: int) -> None:
    pass


class Consumer:
    def __init__(self, log: Log, handlers: Sequence[Handler], progress: Progress = no_progress) -> None:
        self._log = log
        self._handlers = handlers
        self._progress = progress
        self.dead_letters: dict[tuple[str, str], EventDeadLettered] = {}

    async def drain(self, scope: Scope) -> None:
        """Deliver until nothing more can be done."""
        progressing = True
        while progressing:
            progressing = False
            for handler in self._handlers:
                pending = self._log.pending(handler.name, handler.trigger, scope)
                for done, event_id in enumerate(pending):
                    if (handler.name, event_id) not in self.dead_letters and (
                        event := self._log.get(event_id)
                    ):
                        self._progress(handler.name, done, len(pending))
                        progressing |= await self.deliver(handler, event)

    async def deliver(self, handler: Handler, event: Event) -> bool:
        """False if the event has to wait for another, or has been dead-lettered."""
        for _ in range(TRIES):
            with stage_span(handler.name, event) as span:
                try:
                    outputs = await handler.handle(event, opened(event, handler.trigger))
                except NotYetError:
                    return False
                except Exception as error:
                    cause = _cause(error)
                    mark_failed(span, error)
                    logger().info("handler failed", handler=handler.name, event_id=event.id, cause=cause)
                    continue
                for output in outputs:
                    output.cause = event.id
                    output.trace.update(trace_context())
                self._log.append(outputs)
                self._log.acknowledge(handler.name, event.id)
                logger().debug("event handled", handler=handler.name, event_id=event.id)
                return True
        # Left unacknowledged, so that running the command again retries it.
        letter = EventDeadLettered(event=event.id, handler=handler.name, cause=cause)
        self._log.append([Scope.of(event).event(letter, digest(letter))])
        self.dead_letters[handler.name, event.id] = letter
        return False


def _cause(error: Exception) -> str:
    """Other libraries' messages may quote a student's work, so only their type and place are kept."""
    if isinstance(error, CohortsimError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
