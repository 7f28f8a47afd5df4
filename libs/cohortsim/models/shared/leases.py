"""Lets one replica at a time pay for a given call."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count
from uuid import uuid4

from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.events.kafka.arrivals import Arrivals
from cohortsim.events.kafka.log import KafkaLog
from cohortsim.v1.events_pb2 import ModelCallClaimed, ModelCalled

NOBODY = ""
CLOCK_SKEW_SECONDS = 60


@dataclass(frozen=True)
class Leases:
    """A lease's periods are numbered, and the first claim on each wins. A holder that dies stops claiming."""

    log: KafkaLog
    facts: Facts
    arrivals: Arrivals
    seconds: float

    @asynccontextmanager
    async def hold(self, course: Scope, subject: str) -> AsyncIterator[bool]:
        """Gives False if another replica's reply came instead."""
        us, reply, periods = uuid4().hex, course.event_id(ModelCalled, subject), count()

        def claim_on(period: int) -> ModelCallClaimed | None:
            return self.facts.find(ModelCallClaimed, course, f"{subject}/{period}")

        async def claim(period: int, holder: str) -> str:
            await asyncio.to_thread(
                self.log.append, [course.event(ModelCallClaimed(holder=holder), f"{subject}/{period}")]
            )
            return (claim_on(period) or ModelCallClaimed()).holder

        async def renew() -> None:
            while True:
                await asyncio.sleep(self.seconds / 4)
                await claim(next(periods), us)

        while (holder := await claim(period := next(periods), us)) != us:
            claimed = self.log.get(course.event_id(ModelCallClaimed, f"{subject}/{period}"))
            is_old = claimed and time.time() - claimed.time.seconds > self.seconds + CLOCK_SKEW_SECONDS
            is_over = holder == NOBODY or is_old or claim_on(period + 1)
            if await self.arrivals.wait(reply, 0 if is_over else self.seconds):
                yield False
                return
        renewing = asyncio.create_task(renew())
        try:
            if period:  # The last holder may have finished after all.
                await asyncio.to_thread(self.log.catch_up, ModelCalled)
            yield not self.log.get(reply)
        except Exception:
            await claim(next(periods), NOBODY)
            raise
        finally:
            renewing.cancel()
