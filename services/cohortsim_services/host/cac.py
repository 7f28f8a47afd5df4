"""What the CAC agent's service and the teacher's have in common."""

from collections.abc import Iterable, Iterator
from contextlib import AsyncExitStack, closing, contextmanager

from cohortsim.cac.agent import Agent
from cohortsim.cac.inputs import CacSettings, unpacked, usable
from cohortsim.cac.memories import Memory
from cohortsim.cac.stage import READS
from cohortsim.cac.wiring import cac_stage
from cohortsim.course.questions import Question
from cohortsim.course.rows import checked_id
from cohortsim.events.envelope import Scope
from cohortsim.models.shared.till import PAYER_READS
from cohortsim.v1.cac_events_pb2 import CacOptions, CacQuestion
from cohortsim.v1.cac_services_pb2 import CheckMemoriesRequest, SolveRequest
from cohortsim_services.host.service import BaseService


class CacService(BaseService):
    reads = (*READS, *PAYER_READS)

    async def prepare(self, resources: AsyncExitStack) -> str:
        stage = cac_stage(self.facts, self.replica.configuration.stages, self.stages.gateway)
        self.stage = resources.enter_context(closing(stage))
        stage.workshop.open_store(stage.workshop.embedder.embed(["ready"]).shape[1]).close()
        return ""

    def settings(self, options: CacOptions) -> CacSettings:
        settings = unpacked(CacSettings, options)
        self.replica.check_models(settings.cast.values())
        return settings

    @contextmanager
    def agent(self, request: SolveRequest | CheckMemoriesRequest) -> Iterator[Agent]:
        scope = Scope(checked_id(request.knowledge_base, "knowledge_base"))
        memories = [unpacked(Memory, memory) for memory in request.memories]
        with self.stage.workshop.agent(scope, self.settings(request.options), memories) as agent:
            yield agent


def questions(messages: Iterable[CacQuestion], answered: bool = True) -> list[Question]:
    return usable((unpacked(Question, message) for message in messages), "the request", answered)
