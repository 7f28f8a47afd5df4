"""Hosts handlers on Kafka. A position is committed only after the outputs, or a dead letter, are durable."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from cohortsim.errors import BudgetSpentError, HaltError, RunCancelledError, UnavailableError
from cohortsim.events.delivery import GaveUpError, Handler, deliver
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts, NotYetError, working_on
from cohortsim.events.kafka.arrivals import Arrivals
from cohortsim.events.kafka.inbox import Inbox, Parcel
from cohortsim.events.kafka.log import KafkaLog
from cohortsim.events.letters import blocker, dead_letter
from cohortsim.telemetry.logs import logger
from cohortsim.v1.erasure_events_pb2 import SnapshotErased
from cohortsim.v1.events_pb2 import DeadLetterRetried, Event, EventDeadLettered, RunCancelled

# What a worker's log must follow.
WORKER_READS = (RunCancelled, SnapshotErased, EventDeadLettered, DeadLetterRetried)
AT_ONCE = 64
LONGEST_WAIT_SECONDS = 6 * 3600


class Worker:
    def __init__(self, service: str, log: KafkaLog, arrivals: Arrivals, handlers: Sequence[Handler]) -> None:
        self._service, self._log, self._arrivals, self._handlers = service, log, arrivals, handlers
        self._facts = Facts(log)
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()
        self._draining = False
        self._loop = asyncio.get_running_loop()
        self.crash: BaseException | None = None
        self.inbox = Inbox(log.cluster, service, [handler.trigger for handler in handlers], self._received)

    async def drain(self, seconds: float) -> None:
        """Finish what is under way, start nothing more, and leave the group."""
        self._draining = True
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        await asyncio.to_thread(self.inbox.close)
        for task in self._tasks:
            task.cancel()

    def _received(self, parcel: Parcel) -> None:
        self._loop.call_soon_threadsafe(self._start, parcel)

    def _start(self, parcel: Parcel) -> None:
        self._tasks.add(task := asyncio.create_task(self._work(parcel)))
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self.crash = self.crash or (None if task.cancelled() else task.exception())

    async def _work(self, parcel: Parcel) -> None:
        while self._is_ours(parcel):
            try:
                with suppress(RunCancelledError):
                    await self._settle(parcel)
                return parcel.finish()
            except UnavailableError as outage:
                logger().warning("will try again", cause=str(outage))
                await asyncio.sleep(1)
            except _HandedOverError:
                break
        return None

    async def _settle(self, parcel: Parcel) -> None:
        event, (topic, partition) = parcel.event, parcel.ledger.partition
        if event is None or self._log.cluster.topic(event.data.TypeName()) != topic:
            place = f"{topic}, partition {partition}, offset {parcel.offset}"
            return await self._facts.record(
                [dead_letter(Event(id=place), self._service, f"unreadable record at {place}")]
            )
        working_on.set(event.snapshot)
        for handler in self._handlers:
            if self._log.cluster.topic(handler.trigger) == topic:
                await self._facts.record(await self._outputs(handler, event, parcel))
        return None

    async def _outputs(self, handler: Handler, event: Event, parcel: Parcel) -> list[Event]:
        scope = Scope.of(event)
        while True:
            async with self._slots:
                self._check(parcel, scope)
                try:
                    return await deliver(handler, event)
                except NotYetError as error:
                    missing = error
                except RunCancelledError:
                    raise
                except (GaveUpError, HaltError) as error:
                    return [dead_letter(event, handler.name, str(error), isinstance(error, BudgetSpentError))]
            give_up_at = time.monotonic() + LONGEST_WAIT_SECONDS
            while not await self._arrivals.wait(missing.event_id, 1):
                self._check(parcel, scope)
                if letter := blocker(self._log, scope, missing.subject):
                    return [dead_letter(event, handler.name, letter.cause, letter.over_budget)]
                if time.monotonic() > give_up_at:
                    return [dead_letter(event, handler.name, f"event {missing.event_id} never arrived")]

    def _check(self, parcel: Parcel, scope: Scope) -> None:
        self._facts.raise_if_cancelled(scope)
        if not self._is_ours(parcel):
            raise _HandedOverError

    def _is_ours(self, parcel: Parcel) -> bool:
        return not (self._draining or parcel.ledger.revoked)


class _HandedOverError(Exception):
    """The partition's next owner will take the event up."""
