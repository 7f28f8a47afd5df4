"""Turns settings and targets into the events that start a run."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from cohortsim.digests import digest
from cohortsim.errors import InputError
from cohortsim.events.envelope import Scope
from cohortsim.runs.roster import Roster
from cohortsim.settings import Settings
from cohortsim.telemetry.spans import linked_trace
from cohortsim.v1.events_pb2 import (
    Attempt,
    AttemptsRequested,
    Event,
    PrototypeRequested,
    RunPlanned,
    RunStarted,
)

BATCH = 200
# Past this, each request gets a trace of its own, linked to the run's, so that a viewer can open any.
MOST_REQUESTS_IN_A_TRACE = 20


def checked_seed(seed: int) -> int:
    if not -(2**63) <= seed < 2**63:
        raise InputError("the seed must fit in 64 bits")
    return seed


def run_options(settings: Settings, seed: int, outcomes_only: bool, task_ids: Iterable[str]) -> RunStarted:
    return RunStarted(
        seed=checked_seed(seed),
        preset=settings.chosen_preset,
        models=settings.cast,
        past_records=settings.past_records,
        outcomes_only=outcomes_only,
        top_concepts=settings.top_concepts,
        rounds=settings.rounds,
        beam_width=settings.beam_width,
        threshold=settings.threshold,
        task_ids=sorted(set(task_ids)),
    )


def in_batches(attempts: Sequence[Attempt], size: int) -> list[AttemptsRequested]:
    return [AttemptsRequested(attempts=attempts[at : at + size]) for at in range(0, len(attempts), size)]


def by_student(attempts: Sequence[Attempt]) -> list[AttemptsRequested]:
    owned = (list(own) for _, own in groupby(attempts, key=lambda attempt: attempt.student_id))
    return [batch for own in owned for batch in in_batches(own, BATCH)]


def plan(
    roster: Roster, scope: Scope, options: RunStarted, batches: Sequence[AttemptsRequested]
) -> list[Event]:
    planned = RunPlanned(requests=map(digest, batches), sizes=(len(batch.attempts) for batch in batches))
    return [scope.event(planned), *requests(roster, scope, options, batches)]


def requests(
    roster: Roster, scope: Scope, options: RunStarted, batches: Sequence[AttemptsRequested]
) -> list[Event]:
    histories = {
        attempt.student_id: attempt.history
        for batch in batches
        for attempt in batch.attempts
        if attempt.history
    }
    studied = histories if options.models and not options.variant.retrieval else {}
    work = [
        *(scope.event(PrototypeRequested(student_id=s), name, s) for s, name in studied.items()),
        *(scope.event(batch, digest(batch), _only_student(batch)) for batch in batches),
    ]
    if len(batches) > MOST_REQUESTS_IN_A_TRACE:
        for event in work:
            event.trace.update(linked_trace("request", {"cohortsim.run": scope.run}))
    return [*roster.extensions(histories), scope.event(options), *work]


def _only_student(batch: AttemptsRequested) -> str:
    first, last = batch.attempts[0].student_id, batch.attempts[-1].student_id
    return first if first == last else ""
