"""One process's view of the system: its copy of the log, and the stages wired to that."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self, TypeVar, cast

from cohortsim.digests import digest
from cohortsim.errors import BudgetSpentError, IncompleteRunError, InputError, NotFoundError
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.facts import Facts, NotYetError, working_on
from cohortsim.events.kafka.arrivals import Arrivals
from cohortsim.events.kafka.cluster import Cluster, Kind
from cohortsim.events.kafka.log import KafkaLog
from cohortsim.events.letters import blocker
from cohortsim.models.shared.accounts import Accounts
from cohortsim.models.shared.leases import Leases
from cohortsim.models.shared.till import SharedTill
from cohortsim.runs.plan import run_options
from cohortsim.runs.roster import Roster
from cohortsim.settings import Settings
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1.services_pb2 import RunOptions
from cohortsim.wiring import Pipeline, pipeline
from cohortsim_services.host.settings import HostSettings

# What it takes to find a course's students and tasks.
ROSTER_READS = (
    events.CoursePublished,
    events.TasksRecorded,
    events.SubmissionsRecorded,
    events.SubmissionAdded,
    events.HistorySealed,
)
# Each write holds one until the broker has answered.
THREADS = 128

T = TypeVar("T")


class Configuration(NamedTuple):
    stages: Settings
    cluster: Cluster
    host: HostSettings

    @classmethod
    def read(cls) -> Self:
        return cls(Settings.read(), Cluster.read(), HostSettings.read())


@dataclass(frozen=True)
class Replica:
    configuration: Configuration
    log: KafkaLog
    facts: Facts
    arrivals: Arrivals
    accounts: Accounts
    till: SharedTill
    stages: Pipeline

    async def catch_up(self, *kinds: Kind) -> None:
        await asyncio.to_thread(self.log.catch_up, *kinds)

    async def roster(self, course: str, snapshot: str = "") -> Roster:
        """It holds every write that any service had acknowledged before this call."""
        await self.catch_up(events.CoursePublished, events.SubmissionAdded)
        if snapshot:
            await self.catch_up(*ROSTER_READS)
        elif published := self.log.ids(events.CoursePublished, Scope(course)):
            snapshot = opened(
                cast(events.Event, self.log.get(published[-1])), events.CoursePublished
            ).snapshot
            await self.arrivals.wait(Scope(course, snapshot).event_id(events.HistorySealed), 10)
        working_on.set(snapshot)
        if not self.log.ids(events.HistorySealed, scope := Scope(course, snapshot)) or self.facts.is_erased(
            snapshot
        ):
            raise NotFoundError(f"unknown course {course[:200]!r}, or snapshot of it; upload it first")
        await self.eventually(scope, lambda: self.facts.tasks(scope))
        return Roster(self.facts, scope)

    async def mapped(self, roster: Roster, student: str, task_ids: Iterable[str]) -> list[events.Attempt]:
        """As the `fast` preset maps them."""
        scope, options = roster.snapshot, self.options(RunOptions(), ())
        attempts = [roster.attempt(student, task_id) for task_id in task_ids]
        for attempt in attempts:
            mapping = await self.eventually(
                scope, partial(self.stages.mapping.mapping, scope, options, attempt)
            )
            attempt.mapping.CopyFrom(mapping)
        return attempts

    async def eventually(self, scope: Scope, work: Callable[[], T]) -> T:
        async def call() -> T:
            return work()

        return await self.once_ready(scope, call)

    async def once_ready(self, scope: Scope, work: Callable[[], Awaitable[T]]) -> T:
        """Waits for each fact that the work needs, unless a dead letter holds that up."""
        while True:
            try:
                return await work()
            except NotYetError as missing:
                while not await self.arrivals.wait(missing.event_id, 1):
                    self.facts.raise_if_cancelled(scope)
                    if letter := blocker(self.log, scope, missing.subject):
                        raise (BudgetSpentError if letter.over_budget else IncompleteRunError)(
                            letter.cause
                        ) from None

    def options(self, asked: RunOptions, task_ids: Iterable[str]) -> events.RunStarted:
        """The caller's choices over the defaults. This service's own settings never pick a model."""
        chosen = {
            field.name: value for field, value in asked.ListFields() if field.name in Settings.model_fields
        }
        settings = Settings.of(
            Settings.model_construct(), **chosen | {"role_models": dict(asked.role_models)}
        )
        self.check_models(settings.cast.values())
        options = run_options(settings, asked.seed, asked.outcomes_only, task_ids)
        options.max_tokens = asked.max_tokens
        return options

    def check_models(self, specs: Iterable[str]) -> None:
        if any(spec.startswith("local:") and spec != self.configuration.stages.model for spec in specs):
            raise InputError("a server runs only the local model named by its own COHORTSIM_MODEL")


def standing_run(roster: Roster, options: events.RunStarted) -> Scope:
    """Single attempts with equal options share one run, and all that has been prepared for it."""
    return replace(roster.snapshot, run=digest(roster.snapshot.snapshot, options))


@asynccontextmanager
async def replica(configuration: Configuration, reads: Iterable[Kind]) -> AsyncIterator[Replica]:
    """It starts with an empty disk, and is given out once it has read the log."""
    settings, cluster, host = configuration
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS))
    with closing(await asyncio.to_thread(KafkaLog, cluster, {*ROSTER_READS, *reads})) as log:
        facts, arrivals = Facts(log), Arrivals(log)
        accounts = Accounts(log, facts, host.daily_tokens)
        leases = Leases(log, facts, arrivals, cluster.kafka_session_seconds)
        till = SharedTill(leases, accounts, settings.model_concurrency)
        log.follower.on_erasure.append(facts.drop_caches)
        await asyncio.to_thread(log.catch_up)
        async with pipeline(facts, settings, till=till) as stages:
            yield Replica(configuration, log, facts, arrivals, accounts, till, stages)
