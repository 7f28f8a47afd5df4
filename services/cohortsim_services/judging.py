"""Executes programs, and turns attempts into rows."""

from contextlib import AsyncExitStack
from dataclasses import replace

from cohortsim.course.rows import MAX_PROGRAM_CHARACTERS
from cohortsim.course.verdicts import fulfils
from cohortsim.errors import CohortsimError, InputError
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import opened
from cohortsim.judging.executor import Bench, Trial
from cohortsim.telemetry.metrics import verdicts
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.host.replica import standing_run
from cohortsim_services.host.service import BaseService


class Service(BaseService):
    api = rpc.DESCRIPTOR.services_by_name["JudgingService"]
    reads = (events.TasksChecked, events.ProgramExecuted)

    async def prepare(self, resources: AsyncExitStack) -> str:
        return await self.stages.executor.obstacle("python")

    def handlers(self) -> list[Handler]:
        return [
            replace(handler, handle=self._counted) if handler.trigger is events.SolutionsRefined else handler
            for handler in self.stages.judging.handlers()
        ]

    async def _counted(self, event: events.Event, refined: events.SolutionsRefined) -> list[events.Event]:
        outputs = await self.stages.judging.judge(event, refined)
        for row in opened(outputs[-1], events.AttemptsJudged).judgements:
            if row.verified:
                verdicts.add(
                    1, {"outcome": "matched" if fulfils(row.verdict, row.sampled_verdict) else "missed"}
                )
        return outputs

    async def judge(self, request: rpc.JudgeRequest) -> rpc.JudgeResponse:
        if len(request.code) > MAX_PROGRAM_CHARACTERS:
            raise InputError(f"a program may have {MAX_PROGRAM_CHARACTERS:,} characters at most")
        roster = await self.replica.roster(request.course)
        options = self.replica.options(rpc.RunOptions(), [roster.task(request.task_id).task_id])
        scope = standing_run(roster, options)
        if not self.facts.find(events.TasksChecked, scope):
            await self.facts.record([scope.event(options)])
        checked = await self.replica.eventually(scope, lambda: self.facts.need(events.TasksChecked, scope))
        if (check := checked.tasks[request.task_id]).problem:
            raise CohortsimError(f"nothing can be judged on this task: {check.problem}")
        [executed] = (
            await self.stages.executor.execute(scope, [Trial(Bench(check.task), request.code)])
        ).values()
        return rpc.JudgeResponse(
            verdict=executed.verdict, failed_tests=executed.failed_tests, stable=executed.stable
        )
