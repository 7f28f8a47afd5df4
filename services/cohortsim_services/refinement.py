"""Writes programs. The search itself runs on Ray actors."""

from contextlib import AsyncExitStack
from dataclasses import replace

from cohortsim.course.rows import keyword
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import CohortsimError, InputError
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import opened
from cohortsim.prediction.behavior import describe
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.beam.actors import SEARCH_READS
from cohortsim_services.beam.pool import actor_pool
from cohortsim_services.host.replica import standing_run
from cohortsim_services.host.service import BaseService


class Service(BaseService):
    api = rpc.DESCRIPTOR.services_by_name["RefinementService"]
    reads = (events.ConceptsRanked, *SEARCH_READS)

    async def prepare(self, resources: AsyncExitStack) -> str:
        self._pool = await resources.enter_async_context(actor_pool(self.replica.configuration))
        return await self._pool.obstacle()

    def stop_paying(self) -> None:
        self._pool.stop_paying()

    def handlers(self) -> list[Handler]:
        return [
            replace(handler, handle=self._pool.refine)
            if handler.trigger is events.BehaviorsPredicted
            else handler
            for handler in self.stages.refinement.handlers()
        ]

    async def refine(self, request: rpc.RefineRequest) -> rpc.RefineResponse:
        if (verdict := keyword(request.verdict)) not in list(Verdict):
            raise InputError(f"verdict must be one of {', '.join(Verdict)}")
        roster = await self.replica.roster(request.course)
        [attempt] = await self.replica.mapped(roster, request.student_id, [request.task_id])
        attempt.prediction.CopyFrom(
            events.Prediction(verdict=verdict, behavior=describe(verdict, attempt.mapping))
        )
        options = self.replica.options(request.options, [request.task_id])
        scope, predicted = standing_run(roster, options), events.BehaviorsPredicted(attempts=[attempt])
        await self.facts.record([scope.event(options)])
        [output] = await self.replica.once_ready(
            scope, lambda: self._pool.refine(scope.event(predicted), predicted)
        )
        [refined] = opened(output, events.SolutionsRefined).attempts
        if not refined.HasField("solution"):
            raise CohortsimError(refined.why_no_solution or "only outcomes were asked for")
        return rpc.RefineResponse(solution=refined.solution)
