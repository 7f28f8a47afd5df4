"""The gateway's till in a service."""

import asyncio
from collections.abc import Awaitable, Callable

from cohortsim.errors import UnavailableError
from cohortsim.events.envelope import Scope
from cohortsim.models.shared.accounts import Accounts
from cohortsim.models.shared.leases import Leases
from cohortsim.v1.erasure_events_pb2 import SnapshotErased
from cohortsim.v1.events_pb2 import ModelCallClaimed, ModelCalled, RunCancelled, RunStarted, TokensCounted

# What the log of a process that calls models must follow.
PAYER_READS = (RunStarted, RunCancelled, SnapshotErased, ModelCalled, ModelCallClaimed, TokensCounted)


class SharedTill:
    def __init__(self, leases: Leases, accounts: Accounts, concurrency: int) -> None:
        self._leases, self._accounts = leases, accounts
        # Calls far back in the queue hold no lease and no tokens.
        self._front = asyncio.Semaphore(2 * concurrency)
        # A replica that is stopping leaves them to the next.
        self.closed = False

    async def pay(
        self, scope: Scope, subject: str, most: int, call: Callable[[], Awaitable[ModelCalled]]
    ) -> None:
        async with self._front:
            self._leases.facts.raise_if_cancelled(scope)
            if self.closed:
                raise UnavailableError("this replica is stopping")
            async with self._leases.hold(scope.whole_course, subject) as is_ours:
                if is_ours:
                    reservation, called = await self._accounts.reserve(scope, most), ModelCalled()
                    try:
                        called = await call()
                    finally:
                        await self._accounts.settle(
                            reservation, called.prompt_tokens + called.completion_tokens
                        )
