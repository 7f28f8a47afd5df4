"""Gathers students' searches into batches, and shares those among this replica's actors."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from copy import deepcopy
from typing import Any

from cohortsim.telemetry.spans import trace_context
from cohortsim.v1.events_pb2 import BehaviorsPredicted, Event
from cohortsim_services.beam.actors import BeamActor, Outcome
from cohortsim_services.beam.local import connected
from cohortsim_services.host.replica import Configuration

GATHER_SECONDS, MOST_STUDENTS = 0.002, 8
# How often Ray gives a dead actor's batch to its replacement.
REDOS = 5

Request = tuple[bytes, asyncio.Future[Outcome]]


class ActorPool:
    def __init__(self, actors: Sequence[Any]) -> None:
        self._actors = actors
        self._loads = [0] * len(actors)
        self._gathered: list[Request] = []
        self._batches: set[asyncio.Task[None]] = set()

    async def obstacle(self) -> str:
        return str(max(await asyncio.gather(*(actor.obstacle.remote() for actor in self._actors))))

    def stop_paying(self) -> None:
        for actor in self._actors:
            actor.stop_paying.remote()

    async def refine(self, event: Event, _: BehaviorsPredicted) -> list[Event]:
        """Stands in for the stage's own handler."""
        sent, loop = deepcopy(event), asyncio.get_running_loop()
        sent.trace.update(trace_context())
        if not self._gathered:
            loop.call_later(GATHER_SECONDS, self._dispatch)
        self._gathered.append((sent.SerializeToString(), reply := loop.create_future()))
        if isinstance(outcome := await reply, Exception):
            raise outcome
        return [Event.FromString(data) for data in outcome]

    def _dispatch(self) -> None:
        shares: list[list[Request]] = [[] for _ in self._actors]
        for request in self._gathered:
            idlest = self._loads.index(min(self._loads))
            self._loads[idlest] += 1
            shares[idlest].append(request)
        self._gathered = []
        for actor, share in enumerate(shares):
            for at in range(0, len(share), MOST_STUDENTS):
                self._batches.add(
                    task := asyncio.create_task(self._search(actor, share[at : at + MOST_STUDENTS]))
                )
                task.add_done_callback(self._batches.discard)

    async def _search(self, actor: int, batch: Sequence[Request]) -> None:
        try:
            outcomes = await self._actors[actor].search.remote([data for data, _ in batch])
        except Exception as error:
            outcomes = [error] * len(batch)
        self._loads[actor] -= len(batch)
        for (_, reply), outcome in zip(batch, outcomes, strict=True):
            if not reply.done():
                reply.set_result(outcome)


@asynccontextmanager
async def actor_pool(configuration: Configuration) -> AsyncIterator[ActorPool]:
    settings, host = configuration.stages, configuration.host
    shares = {
        name: -(-getattr(settings, name) // host.ray_actors) for name in ("workers", "model_concurrency")
    }
    each = configuration._replace(stages=settings.model_copy(update=shares))
    environment = {
        n: v for n, v in os.environ.items() if n.startswith(("OPENAI_", "OTEL_")) and n != "OTEL_SERVICE_NAME"
    }
    with connected(host.ray_address):
        import ray

        remote: Any = ray.remote(num_cpus=host.ray_actor_cpus, max_restarts=-1, max_task_retries=REDOS)
        actor = remote(BeamActor)
        yield ActorPool([actor.remote(each, environment) for _ in range(host.ray_actors)])
