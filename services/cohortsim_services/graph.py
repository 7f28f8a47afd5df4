"""Builds prototypes."""

from cohortsim.events.delivery import Handler
from cohortsim.models.shared.till import PAYER_READS
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.host.service import BaseService


class Service(BaseService):
    api = rpc.DESCRIPTOR.services_by_name["GraphService"]
    reads = (events.GraphFitted, events.PrototypeBuilt, *PAYER_READS)

    def handlers(self) -> list[Handler]:
        return self.stages.graph.handlers()

    async def get_prototype(self, request: rpc.GetPrototypeRequest) -> rpc.GetPrototypeResponse:
        roster = await self.replica.roster(request.course)
        scope, history = roster.snapshot, roster.history(request.student_id)
        built = await self.replica.eventually(
            scope, lambda: self.facts.need(events.PrototypeBuilt, scope, history)
        )
        return rpc.GetPrototypeResponse(prototype=built)
