"""How far a run on a server has got, as the log tells it."""

from copy import deepcopy

from cohortsim.errors import NotFoundError
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.facts import Facts
from cohortsim.events.letters import open_letters
from cohortsim.runs.run import Setbacks
from cohortsim.v1 import services_pb2 as api
from cohortsim.v1.events_pb2 import AttemptsJudged, EventDeadLettered, RunCancelled, RunPlanned, RunRequested


class Tracker:
    def __init__(self, facts: Facts, course: str, run: str) -> None:
        if not (event := facts.log.get(Scope(course).event_id(RunRequested, run))):
            raise NotFoundError(f"course {course[:200]!r} has no run {run[:200]!r}")
        requested = opened(event, RunRequested)
        self._facts, self._sizes = facts, dict[str, int]()
        self.scope, self.fingerprint = Scope(course, requested.snapshot, run), requested.fingerprint
        self._blank = api.RunStatus(
            course=course,
            run=run,
            request_id=requested.request_id,
            attempts=len(requested.attempts)
            or requested.options.cohort.learners * len(requested.options.task_ids),
            requested=event.time,
        )

    def status(self) -> api.RunStatus:
        status = deepcopy(self._blank)
        planned, letters = self._facts.find(RunPlanned, self.scope), self.letters()
        if planned and not self._sizes:
            self._sizes = dict(zip(map(self.result_id, planned.requests), planned.sizes, strict=True))
        judged = set(self._facts.log.ids(AttemptsJudged, self.scope)) & self._sizes.keys()
        failed = {name: letters[name] for name in letters.keys() & self._sizes.keys() - judged}
        if not planned and self.result_id(self.scope.run) in letters:
            failed = {"": letters[self.result_id(self.scope.run)]}
        status.done = sum(self._sizes[name] for name in judged)
        status.causes.extend(sorted({letter.cause for letter in failed.values()}))
        if planned and len(judged) == len(self._sizes):
            status.state = api.RUN_STATE_DONE
        elif self._facts.find(RunCancelled, self.scope):
            status.state = api.RUN_STATE_CANCELLED
        elif not failed or len(judged) + len(failed) < len(self._sizes):
            status.state = api.RUN_STATE_RUNNING
        elif all(letter.over_budget for letter in failed.values()):
            status.state = api.RUN_STATE_OVER_BUDGET
        else:
            status.state = api.RUN_STATE_FAILED
        return status

    def result_id(self, request: str) -> str:
        return self.scope.event_id(AttemptsJudged, request)

    def letters(self) -> dict[str, EventDeadLettered]:
        """By the result that each holds up. The request for the whole run is in the course's scope."""
        scopes = self.scope, self.scope.whole_course
        found = (letter.content for scope in scopes for letter in open_letters(self._facts.log, scope))
        return {self.result_id(letter.event.subject): letter for letter in found}


def setbacks(status: api.RunStatus) -> Setbacks:
    if status.state == api.RUN_STATE_OVER_BUDGET:
        return Setbacks(stopped=status.causes[0])
    if status.state == api.RUN_STATE_CANCELLED:
        return Setbacks(["the run was cancelled"])
    if status.state == api.RUN_STATE_RUNNING:
        return Setbacks(["the run is still going"])
    return Setbacks(status.causes[:])
