"""Lets coroutines wait for an event to reach the index."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from cohortsim.events.kafka.log import KafkaLog
from cohortsim.v1.events_pb2 import Event


class Arrivals:
    def __init__(self, log: KafkaLog) -> None:
        self._log = log
        self._waiting: dict[str, set[asyncio.Event]] = defaultdict(set)
        self._loop = asyncio.get_running_loop()
        log.follower.listeners.append(self._arrived)

    async def wait(self, event_id: str, seconds: float) -> bool:
        """Whether it is there by then."""
        self._waiting[event_id].add(bell := asyncio.Event())
        try:
            if self._log.get(event_id):
                return True
            with suppress(TimeoutError):
                await asyncio.wait_for(bell.wait(), seconds)
            return bell.is_set()
        finally:
            self._waiting[event_id].discard(bell)
            if not self._waiting[event_id]:
                del self._waiting[event_id]

    def _arrived(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.id in self._waiting:
                self._loop.call_soon_threadsafe(self._ring, event.id)

    def _ring(self, event_id: str) -> None:
        for bell in self._waiting.get(event_id, ()):
            bell.set()
