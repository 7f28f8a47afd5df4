"""Maps tasks onto prototypes."""

from contextlib import AsyncExitStack

from cohortsim.events.delivery import Handler
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.host.service import BaseService


class Service(BaseService):
    api = rpc.DESCRIPTOR.services_by_name["MappingService"]
    reads = (events.PrototypeBuilt, events.ConceptsRanked, events.RunStarted, events.TasksDescribed)

    async def prepare(self, resources: AsyncExitStack) -> str:
        vectors = self.stages.mapping.embedder.embed(["ready"])
        self.stages.mapping.index.rank(vectors, vectors)
        return ""

    def handlers(self) -> list[Handler]:
        return self.stages.mapping.handlers()

    async def map_task(self, request: rpc.MapTaskRequest) -> rpc.MapTaskResponse:
        roster = await self.replica.roster(request.course)
        [attempt] = await self.replica.mapped(roster, request.student_id, [request.task_id])
        return rpc.MapTaskResponse(mapping=attempt.mapping)
