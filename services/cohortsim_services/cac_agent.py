"""Attempts questions from a knowledge base."""

from collections.abc import AsyncIterator

from cohortsim.events.delivery import Handler
from cohortsim.v1 import cac_services_pb2 as rpc
from cohortsim_services.host.cac import CacService, questions


class Service(CacService):
    api = rpc.DESCRIPTOR.services_by_name["CacAgentService"]

    def handlers(self) -> list[Handler]:
        return self.stage.agent_handlers()

    async def solve(self, request: rpc.SolveRequest) -> AsyncIterator[rpc.SolveResponse]:
        asked = questions(request.questions, answered=False)
        with self.agent(request) as agent:
            for question in asked:
                yield rpc.SolveResponse(solution=await agent.solve(question))
