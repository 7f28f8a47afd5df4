"""The embedded host of handlers: it feeds them at least once, and stores what they give back."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from cohortsim.errors import HaltError, UnavailableError
from cohortsim.events.delivery import GaveUpError, Handler, deliver
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import NotYetError
from cohortsim.events.letters import dead_letter
from cohortsim.events.sqlite import SqliteLog
from cohortsim.v1.events_pb2 import Event

# Called with a step's name, how many of its parts are done, and how many there are.
Progress = Callable[[str, int, int], None]


def no_progress(step: str, done: int, total: int) -> None:
    pass


class Consumer:
    """`handlers` are in pipeline order. Later ones go first, so that a run cut short has finished rows."""

    def __init__(
        self, log: SqliteLog, handlers: Sequence[Handler], progress: Progress = no_progress, at_once: int = 1
    ) -> None:
        self._log = log
        self._handlers = handlers
        self._progress = progress
        self._at_once = at_once
        self._queues: dict[Handler, deque[str]] = {handler: deque() for handler in reversed(handlers)}
        self._waiting: dict[str, list[tuple[Handler, str]]] = defaultdict(list)
        self._queued: dict[Handler, set[str]] = defaultdict(set)
        self._done: Counter[Handler] = Counter()
        self.failures: set[str] = set()
        self.halt: HaltError | UnavailableError | None = None

    async def drain(self, scope: Scope) -> None:
        """Deliver until nothing more can be done."""
        for handler in self._handlers:
            self._enqueue(handler, self._log.pending(handler.name, handler.trigger, scope))
        running: set[asyncio.Task[None]] = set()
        try:
            while running or any(self._queues.values()):
                for handler, queue in self._queues.items():
                    while queue and len(running) < self._at_once:
                        running.add(asyncio.create_task(self._deliver(handler, queue.popleft())))
                finished, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for delivery in finished:
                    delivery.result()
        finally:
            for delivery in running:
                delivery.cancel()

    def _enqueue(self, handler: Handler, event_ids: Iterable[str]) -> None:
        new = [event_id for event_id in event_ids if event_id not in self._queued[handler]]
        self._queued[handler].update(new)
        self._queues[handler].extend(new)

    async def _deliver(self, handler: Handler, event_id: str) -> None:
        """An event that is not handled stays unacknowledged, so that the next run takes it up."""
        event = self._log.get(event_id)
        assert event
        self._report(handler)
        try:
            self._commit(handler, event, await deliver(handler, event))
        except NotYetError as missing:
            self._waiting[missing.event_id].append((handler, event_id))
            if arrived := self._log.get(missing.event_id):
                self._wake(arrived)
        except (HaltError, UnavailableError) as halt:
            self.halt = self.halt or halt
        except GaveUpError as failure:
            self._log.append([dead_letter(event, handler.name, str(failure))])
            self.failures.add(f"{handler.name}: {failure}")

    def _commit(self, handler: Handler, event: Event, outputs: Sequence[Event]) -> None:
        self._log.append(outputs)
        self._log.acknowledge(handler.name, event.id)
        self._done[handler] += 1
        self._report(handler)
        for output in outputs:
            self._wake(output)
            for follower in self._handlers:
                if output.data.TypeName() == follower.trigger.DESCRIPTOR.full_name:
                    self._enqueue(follower, [output.id])

    def _report(self, handler: Handler) -> None:
        self._progress(handler.name, self._done[handler], len(self._queued[handler]))

    def _wake(self, arrived: Event) -> None:
        for handler, event_id in self._waiting.pop(arrived.id, ()):
            self._queues[handler].append(event_id)
