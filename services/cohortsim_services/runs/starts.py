"""Starts and cancels work."""

import asyncio
from dataclasses import replace
from itertools import count

from cohortsim.course.targets import choose_targets
from cohortsim.digests import digest
from cohortsim.errors import ConflictError, InputError
from cohortsim.events.envelope import Scope
from cohortsim.events.letters import open_letters
from cohortsim.runs.plan import by_student, plan, requests
from cohortsim.runs.roster import Roster
from cohortsim.runs.status import Tracker
from cohortsim.v1 import events_pb2 as events
from cohortsim.v1 import services_pb2 as rpc
from cohortsim_services.host.replica import standing_run
from cohortsim_services.runs.letters import Letters
from cohortsim_services.runs.results import Results

MAX_ATTEMPTS = 2_000_000


class Starts(Results, Letters):
    async def start_run(self, request: rpc.StartRunRequest) -> rpc.StartRunResponse:
        roster = await self.replica.roster(request.course, request.snapshot)
        await self.replica.catch_up()
        requested = await asyncio.to_thread(self._requested, roster, request)
        await self.send_again(open_letters(self.replica.log, roster.snapshot))
        for generation in count():
            run = digest(request.course, request.request_id or f"{digest(requested)} {generation}")
            is_new = not self.replica.log.get(Scope(request.course).event_id(events.RunRequested, run))
            await self.facts.record([Scope(request.course).event(requested, run)])
            tracker = Tracker(self.facts, request.course, run)
            if tracker.fingerprint != requested.fingerprint:
                raise ConflictError(f"request id {request.request_id!r} was used for another run")
            status = tracker.status()
            if is_new or request.request_id or status.state in (rpc.RUN_STATE_RUNNING, rpc.RUN_STATE_DONE):
                break
        return rpc.StartRunResponse(status=status)

    async def plan(self, event: events.Event, requested: events.RunRequested) -> list[events.Event]:
        """A handler, so that a run is planned whole even if the service dies just after accepting it."""
        roster = Roster(self.facts, Scope(event.course, requested.snapshot))
        scope = replace(roster.snapshot, run=event.subject)
        return await asyncio.to_thread(plan, roster, scope, requested.options, by_student(requested.attempts))

    async def cancel_run(self, request: rpc.CancelRunRequest) -> rpc.CancelRunResponse:
        tracker = await self.tracker(request.course, request.run)
        if tracker.status().state == rpc.RUN_STATE_RUNNING:
            await self.facts.record([tracker.scope.event(events.RunCancelled())])
        return rpc.CancelRunResponse(status=tracker.status())

    async def next_attempt(self, request: rpc.NextAttemptRequest) -> rpc.NextAttemptResponse:
        roster = await self.replica.roster(request.course)
        attempt = roster.attempt(request.student_id, request.task_id)
        options = self.replica.options(request.options, [request.task_id])
        scope, batch = standing_run(roster, options), events.AttemptsRequested(attempts=[attempt])
        ours = ("", digest(batch), attempt.history)
        await self.send_again(
            x for x in open_letters(self.replica.log, scope) if x.content.event.subject in ours
        )
        await self.facts.record(requests(roster, scope, options, [batch]))
        judged = await self.replica.eventually(
            scope, lambda: self.facts.need(events.AttemptsJudged, scope, digest(batch))
        )
        return rpc.NextAttemptResponse(result=judged.judgements[0])

    def _requested(self, roster: Roster, request: rpc.StartRunRequest) -> events.RunRequested:
        named = [(target.student_id, target.task_id) for target in request.targets]
        targets = choose_targets(roster.course(), named or None, request.tasks or None)
        if len(targets) > MAX_ATTEMPTS:
            raise InputError(f"a run may have {MAX_ATTEMPTS:,} attempts at most; narrow it with `tasks`")
        histories = roster.histories()
        return events.RunRequested(
            request_id=request.request_id,
            fingerprint=digest(request),
            snapshot=roster.snapshot.snapshot,
            options=self.replica.options(request.options, (task for _, task in targets)),
            attempts=(events.Attempt(student_id=s, task_id=t, history=histories[s]) for s, t in targets),
        )
