"""Gives one event to one handler, in the same way in every host."""

import traceback
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from cohortsim.errors import CohortsimError, HaltError, UnavailableError
from cohortsim.events.envelope import opened
from cohortsim.events.facts import NotYetError
from cohortsim.telemetry.logs import logger
from cohortsim.telemetry.metrics import stage_duration, timed
from cohortsim.telemetry.spans import mark_failed, stage_span, trace_context
from cohortsim.v1.events_pb2 import Event

TRIES = 3


@dataclass(frozen=True, eq=False)
class Handler:
    """Events in, events out. Called again with the same event, it gives the same ones."""

    name: str
    trigger: type[Message]
    handle: Callable[[Event, Any], Awaitable[list[Event]]]


class GaveUpError(CohortsimError):
    """A handler failed at every try."""


async def deliver(handler: Handler, event: Event) -> list[Event]:
    """The outputs, marked with their cause. A missing fact, a halt or an outage is left to the host."""
    for _ in range(TRIES):
        with (
            stage_span(handler.name, event) as span,
            timed(stage_duration, handler=handler.name, outcome="ok") as labels,
        ):
            try:
                outputs = await handler.handle(event, opened(event, handler.trigger))
            except (NotYetError, HaltError, UnavailableError) as error:
                labels["outcome"] = "waiting" if isinstance(error, NotYetError) else "halted"
                raise
            except Exception as error:
                cause, labels["outcome"] = cause_of(error), "failed"
                mark_failed(span, error)
                logger().info("handler failed", handler=handler.name, event_id=event.id, cause=cause)
                continue
            for output in outputs:
                output.cause = event.id
                if not output.trace:
                    output.trace.update(trace_context())
                if not output.student and output.subject == event.subject:
                    output.student = event.student
            logger().debug("event handled", handler=handler.name, event_id=event.id)
            return outputs
    raise GaveUpError(cause)


def cause_of(error: BaseException) -> str:
    """Other libraries' messages may quote a student's work, so only their type and place are kept."""
    if isinstance(error, CohortsimError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
