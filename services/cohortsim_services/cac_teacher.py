"""Teaches the agent, and guards its knowledge base."""

from collections.abc import AsyncIterator

from cohortsim.cac.gate import Gate
from cohortsim.cac.inputs import unpacked
from cohortsim.cac.memories import Memory
from cohortsim.cac.stage import outcome, run_scope
from cohortsim.course.rows import checked_id
from cohortsim.errors import IncompleteRunError
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import NotYetError
from cohortsim.events.letters import open_letters
from cohortsim.v1 import cac_services_pb2 as rpc
from cohortsim_services.host.cac import CacService, questions
from cohortsim_services.runs.letters import Letters


class Service(CacService, Letters):
    api = rpc.DESCRIPTOR.services_by_name["CacTeacherService"]

    def handlers(self) -> list[Handler]:
        return self.stage.teacher_handlers()

    async def compile(self, request: rpc.CompileRequest) -> AsyncIterator[rpc.CompileResponse]:
        job = request.job
        # Bad input is refused here, where the caller can hear of it.
        self.settings(job.options)
        count = len(questions(job.questions))
        for memory in job.memories:
            unpacked(Memory, memory)
        scope = run_scope(checked_id(request.knowledge_base, "knowledge_base"), job)
        await self.send_again(open_letters(self.replica.log, scope))
        await self.facts.record([scope.event(job)])
        for place in range(count + 1):
            yield await self._outcome(scope, place)

    async def check_memories(self, request: rpc.CheckMemoriesRequest) -> rpc.CheckMemoriesResponse:
        question, *earlier = questions([request.question, *request.earlier])
        with self.agent(request) as agent:
            gate = Gate(agent, self.settings(request.options))
            for each in earlier:
                if await gate.passes(each):
                    gate.protect(each)
            proposal = [unpacked(Memory, memory) for memory in request.proposal]
            return rpc.CheckMemoriesResponse(objection=await gate.objection(question, proposal))

    async def _outcome(self, scope: Scope, place: int) -> rpc.CompileResponse:
        """The two services take turns, so any dead letter stops the run."""
        while True:
            try:
                return outcome(self.facts, scope, place)
            except NotYetError as missing:
                while not await self.replica.arrivals.wait(missing.event_id, 1):
                    for letter in open_letters(self.replica.log, scope):
                        raise IncompleteRunError(
                            f"{letter.content.cause}\nRun the same command again to go on."
                        ) from None
