"""Token budgets that hold across replicas and restarts."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from uuid import uuid4

from cohortsim.errors import BudgetSpentError
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.facts import Facts
from cohortsim.events.kafka.log import KafkaLog
from cohortsim.v1.events_pb2 import Event, RunStarted, TokensCounted


class Accounts:
    """A reservation stands if, at its own place in the log, it breaks no budget.

    One that a crash leaves open stays counted, since its call may have been paid for.
    """

    def __init__(self, log: KafkaLog, facts: Facts, daily_tokens: int | None) -> None:
        self._facts, self.daily_tokens = facts, daily_tokens
        # By day, and by run.
        self.tokens: Counter[str] = Counter()
        self._totals_at: dict[str, Mapping[str, int]] = {}
        self._own_calls = 0
        log.follower.listeners.append(self._tally)

    async def reserve(self, scope: Scope, most: int) -> TokensCounted:
        reservation = TokensCounted(day=today(), run=scope.run, tokens=most)
        limits = {
            reservation.day: (self.daily_tokens, "tokens a day"),
            scope.run: ((self._facts.find(RunStarted, scope) or RunStarted()).max_tokens, "tokens"),
        }

        def broken(totals: Mapping[str, int]) -> str:
            over = (
                f"{limit:,} {unit}"
                for name, (limit, unit) in limits.items()
                if limit and totals[name] > limit
            )
            return next(over, "")

        while True:
            if not (budget := broken({name: self.tokens[name] + most for name in limits})):
                self._own_calls += 1
                if not (budget := broken(await self._count(reservation))):
                    return reservation
                await self.settle(reservation, 0)
            if not self._own_calls:  # Calls in flight give back what they do not use.
                raise BudgetSpentError(f"stopped at the budget of {budget}")
            await asyncio.sleep(0.1)

    async def settle(self, reservation: TokensCounted, cost: int) -> None:
        try:
            await self._count(
                TokensCounted(day=reservation.day, run=reservation.run, tokens=cost - reservation.tokens)
            )
        finally:
            self._own_calls -= 1

    async def _count(self, counted: TokensCounted) -> Mapping[str, int]:
        event = Scope("").event(counted, uuid4().hex)
        self._totals_at[event.id] = {}
        try:
            await asyncio.to_thread(self._facts.log.append, [event])
            return self._totals_at[event.id]
        finally:
            del self._totals_at[event.id]

    def _tally(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.data.TypeName() == TokensCounted.DESCRIPTOR.full_name:
                counted = opened(event, TokensCounted)
                self.tokens.update({counted.day: counted.tokens, counted.run: counted.tokens})
                if event.id in self._totals_at:
                    self._totals_at[event.id] = {
                        name: self.tokens[name] for name in (counted.day, counted.run)
                    }


def today() -> str:
    return datetime.now(UTC).date().isoformat()
