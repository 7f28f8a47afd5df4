"""An actor generates and scores candidates. It writes to the log itself, so its death loses nothing."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack

from cohortsim.errors import CohortsimError
from cohortsim.events.delivery import cause_of
from cohortsim.events.envelope import opened
from cohortsim.events.facts import NotYetError, working_on
from cohortsim.models.shared.till import PAYER_READS
from cohortsim.telemetry.spans import stage_span
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1.material_events_pb2 import MaterialsGathered
from cohortsim_services.host.replica import Configuration, Replica, replica
from cohortsim_services.host.telemetry import telemetry

SEARCH_READS = (events.RunStarted, events.PrototypeBuilt, MaterialsGathered, events.TasksChecked)

# Serialised events, or why there are none.
Outcome = list[bytes] | CohortsimError | NotYetError


class BeamActor:
    def __init__(self, configuration: Configuration, environment: Mapping[str, str]) -> None:
        os.environ.update(environment)
        self._resources = AsyncExitStack()
        self._resources.enter_context(telemetry("beam", configuration.stages))
        self._configuration = configuration
        self._opening = asyncio.Lock()
        self._replica: Replica | None = None

    async def obstacle(self) -> str:
        return await (await self._open()).stages.executor.obstacle("python")

    async def stop_paying(self) -> None:
        (await self._open()).till.closed = True

    async def search(self, batch: Sequence[bytes]) -> list[Outcome]:
        return await asyncio.gather(*(self._search(events.Event.FromString(data)) for data in batch))

    async def _search(self, event: events.Event) -> Outcome:
        working_on.set(event.snapshot)
        with stage_span("refinement.search", event):
            try:
                stage = (await self._open()).stages.refinement
                outputs = await stage.refine(event, opened(event, events.BehaviorsPredicted))
            except (CohortsimError, NotYetError) as error:
                return error
            except Exception as error:
                return CohortsimError(cause_of(error))
        return [output.SerializeToString() for output in outputs]

    async def _open(self) -> Replica:
        """Not in the constructor, where an outage of Kafka would end the actor for good."""
        async with self._opening:
            reads = (*SEARCH_READS, *PAYER_READS, events.ProgramExecuted)
            self._replica = self._replica or await self._resources.enter_async_context(
                replica(self._configuration, reads)
            )
            return self._replica
