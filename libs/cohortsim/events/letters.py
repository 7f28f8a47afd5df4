"""Dead letters: events that a handler gave up on, kept with their cause until someone retries them."""

from typing import NamedTuple

from cohortsim.digests import digest
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.log import Log
from cohortsim.telemetry.logs import logger
from cohortsim.v1.events_pb2 import DeadLetterRetried, Event, EventDeadLettered


class Letter(NamedTuple):
    envelope: Event
    content: EventDeadLettered

    def retried(self) -> Event:
        return Scope.of(self.envelope).event(DeadLetterRetried(), self.envelope.subject)


def dead_letter(event: Event, handler: str, cause: str, over_budget: bool = False) -> Event:
    logger().info("event dead-lettered", handler=handler, event_id=event.id, cause=cause)
    letter = EventDeadLettered(event=event, handler=handler, cause=cause, over_budget=over_budget)
    return Scope.of(event).event(letter, digest(event.id, handler, str(event.redelivery)), event.student)


def open_letters(log: Log, scope: Scope | None = None) -> list[Letter]:
    letters = (
        Letter(event, opened(event, EventDeadLettered)) for event in log.read(EventDeadLettered, scope)
    )
    return [letter for letter in letters if not log.get(letter.retried().id)]


def blocker(log: Log, scope: Scope, awaited: str) -> EventDeadLettered | None:
    """The letter, if any, that keeps a fact from arriving. `awaited` is that fact's subject.

    A handler's outputs either keep their trigger's subject or follow from a trigger that has none.
    """
    letters = (letter.content for s in {scope, scope.whole_snapshot} for letter in open_letters(log, s))
    return next((letter for letter in letters if letter.event.subject in ("", awaited)), None)
