"""Runs' progress and results."""

import asyncio
from collections.abc import AsyncIterator
from itertools import count

from cohortsim.errors import IncompleteRunError
from cohortsim.events.envelope import Scope
from cohortsim.report.summary import summarise
from cohortsim.runs.run import Run
from cohortsim.runs.status import Tracker, setbacks
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.host.service import BaseService

WATCH_SECONDS = 0.2
# A watcher hears at least this often, so that it can tell a slow run from a lost server.
HEARTBEATS = 50
RUNS_LISTED, MOST_RUNS_LISTED = 100, 1000


class Results(BaseService):
    async def tracker(self, course: str, run: str) -> Tracker:
        await self.replica.catch_up()
        return Tracker(self.facts, course, run)

    async def watch_run(self, request: rpc.WatchRunRequest) -> AsyncIterator[rpc.WatchRunResponse]:
        tracker, last = await self.tracker(request.course, request.run), None
        for look in count():
            if (status := tracker.status()) != last or look % HEARTBEATS == 0:
                yield rpc.WatchRunResponse(status=(last := status))
            if status.state != rpc.RUN_STATE_RUNNING:
                return
            await asyncio.sleep(WATCH_SECONDS)

    async def stream_results(
        self, request: rpc.StreamResultsRequest
    ) -> AsyncIterator[rpc.StreamResultsResponse]:
        tracker = await self.tracker(request.course, request.run)
        has_ended = tracker.status().state != rpc.RUN_STATE_RUNNING
        for subject in (await self._planned(tracker)).requests:
            while not has_ended and not await self.replica.arrivals.wait(tracker.result_id(subject), 1):
                has_ended = tracker.status().state != rpc.RUN_STATE_RUNNING
            if judged := self.facts.find(events.AttemptsJudged, tracker.scope, subject):
                yield rpc.StreamResultsResponse(results=judged.judgements)

    async def get_summary(self, request: rpc.GetSummaryRequest) -> rpc.GetSummaryResponse:
        tracker = await self.tracker(request.course, request.run)
        await self._planned(tracker)
        run = Run(self.facts, tracker.scope, setbacks(tracker.status()))
        summary = await self.replica.once_ready(tracker.scope, lambda: asyncio.to_thread(summarise, run))
        return rpc.GetSummaryResponse(json=summary.model_dump_json())

    async def list_runs(self, request: rpc.ListRunsRequest) -> rpc.ListRunsResponse:
        def listed() -> list[rpc.RunStatus]:
            found = self.replica.log.read(
                events.RunRequested, Scope(request.course) if request.course else None
            )
            newest = sorted(((e.time.ToNanoseconds(), e.course, e.subject) for e in found), reverse=True)
            page = newest[request.skip :][: min(request.limit or RUNS_LISTED, MOST_RUNS_LISTED)]
            return [Tracker(self.facts, course, run).status() for _, course, run in page]

        await self.replica.catch_up()
        return rpc.ListRunsResponse(runs=await asyncio.to_thread(listed))

    async def _planned(self, tracker: Tracker) -> events.RunPlanned:
        while not await self.replica.arrivals.wait(tracker.scope.event_id(events.RunPlanned), 1):
            if (status := tracker.status()).state == rpc.RUN_STATE_FAILED:
                raise IncompleteRunError("; ".join(status.causes))
        return self.facts.need(events.RunPlanned, tracker.scope)
