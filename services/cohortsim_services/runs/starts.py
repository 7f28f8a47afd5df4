"""Starts and cancels work."""

import asyncio
from dataclasses import replace
from itertools import count

from cohortsim.course.targets import choose_targets
from cohortsim.digests import digest
from cohortsim.errors import ConflictError, InputError
from cohortsim.events.envelope import Scope
from cohortsim.events.letters import open_letters
from cohortsim.runs.cohorts import check_concepts, cohort_batches, cohort_of
from cohortsim.runs.plan import BATCH, by_student, plan, requests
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
        await self.send_again(open_letters(self.replica.log, roster.snapshot))
        requested = await self.replica.once_ready(
            roster.snapshot, lambda: asyncio.to_thread(self._requested, roster, request)
        )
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
        return await asyncio.to_thread(lambda: plan(roster, scope, requested.options, _batches(requested)))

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
        course, named = roster.course(), [(target.student_id, target.task_id) for target in request.targets]
        if is_synthetic := request.HasField("cohort"):
            if named:
                raise InputError("`targets` names real students, so it cannot be used with `cohort`")
            course = replace(course, histories={"": []})
        targets = choose_targets(course, named or None, request.tasks or None)
        if len(targets) * max(1, request.cohort.learners) > MAX_ATTEMPTS:
            raise InputError(
                f"a run on a server may have {MAX_ATTEMPTS:,} attempts at most; narrow it to some tasks"
            )
        requested = events.RunRequested(
            request_id=request.request_id,
            fingerprint=digest(request),
            snapshot=roster.snapshot.snapshot,
            options=self.replica.options(request.options, (task for _, task in targets)),
        )
        if is_synthetic:
            cohort = cohort_of(request.cohort.learners, request.cohort.ability, request.cohort.weak_on)
            fitted = self.facts.need(events.CourseFitted, roster.snapshot)
            check_concepts(cohort, {name for task in fitted.tasks for name in task.concepts})
            requested.options.cohort.CopyFrom(cohort)
        else:
            histories = roster.histories()
            requested.attempts.extend(
                events.Attempt(student_id=s, task_id=t, history=histories[s]) for s, t in targets
            )
        return requested


def _batches(requested: events.RunRequested) -> list[events.AttemptsRequested]:
    """Synthetic learners have no history to keep together, so many share an event."""
    options = requested.options
    if options.HasField("cohort"):
        return cohort_batches(
            options.cohort, options.task_ids, len(options.task_ids) if options.models else BATCH
        )
    return by_student(requested.attempts)
