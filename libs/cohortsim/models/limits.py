"""How many requests may be in flight, and how many tokens may be spent."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from cohortsim.errors import BudgetSpentError
from cohortsim.events.envelope import Scope
from cohortsim.v1.events_pb2 import ModelCalled

# After a 429, one more request is allowed for each this many rounds without another.
ROUNDS_PER_STEP = 8


class Concurrency:
    """Falls to what the endpoint is seen to accept, then creeps back up. First come, first served."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._in_flight = 0
        self._queue: deque[asyncio.Future[None]] = deque()
        self._closed_until = 0.0

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        self._admit()
        try:
            await turn
            while (pause := self._closed_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            yield
        finally:
            if not turn.cancelled():
                self._in_flight -= 1
                self._admit()

    def accepted(self) -> None:
        self._limit = min(self._most, self._limit + 1 / (ROUNDS_PER_STEP * self._limit))

    def rejected(self, retry_after: float) -> None:
        """Call it from inside the slot that got a 429."""
        others = self._in_flight - 1
        self._limit = max(1, min(self._limit, others))
        if not others:  # It is a rate limit, not a crowd, so everyone waits.
            self._closed_until = time.monotonic() + retry_after

    def _admit(self) -> None:
        while self._queue and self._in_flight < int(self._limit):
            if not (turn := self._queue.popleft()).cancelled():
                self._in_flight += 1
                turn.set_result(None)


class Budget:
    """A call reserves the most that it could cost, so that calls in flight cannot overspend together."""

    def __init__(self, tokens: int | None) -> None:
        self._tokens = tokens
        self._spent = self._reserved = 0
        self._settled = asyncio.Condition()

    async def pay(
        self, scope: Scope, subject: str, most: int, call: Callable[[], Awaitable[ModelCalled]]
    ) -> None:
        if (tokens := self._tokens) is None:
            await call()
            return
        async with self._settled:
            await self._settled.wait_for(
                lambda: self._spent + self._reserved + most <= tokens or not self._reserved
            )
            if self._spent + most > tokens:
                raise BudgetSpentError(f"stopped at the budget of {tokens:,} tokens")
            self._reserved += most
        try:
            called = await call()
            self._spent += called.prompt_tokens + called.completion_tokens
        finally:
            async with self._settled:
                self._reserved -= most
                self._settled.notify_all()
