"""What any log must do, and how the consumer uses one."""

import asyncio

import pytest

from cohortsim import CohortsimError
from cohortsim.events.consumer import Consumer
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.facts import Facts
from cohortsim.v1.events_pb2 import EventDeadLettered, RunStarted, TasksChecked

RUN = Scope("course", "snapshot", "run")


def test_an_event_is_stored_once_and_in_order(log):
    first, second = (RUN.event(RunStarted(seed=seed), str(seed)) for seed in (2, 1))
    log.append([first, second, first])
    assert list(log.read(RunStarted, RUN)) == [first, second]
    assert log.get(second.id) == second
    assert log.get("nothing") is None


def test_equal_subjects_in_other_scopes_stay_apart(log):
    ours = [scope.event(RunStarted()) for scope in (RUN, RUN.whole_snapshot)]
    log.append(
        [
            *ours,
            Scope("other", "snapshot", "run").event(RunStarted()),
            Scope("course", "snapshot", "x").event(RunStarted()),
        ]
    )
    assert log.pending("a", RunStarted, RUN) == [event.id for event in ours]
    log.acknowledge("a", ours[0].id)
    assert log.pending("a", RunStarted, RUN) == [ours[1].id]
    assert len(log.pending("b", RunStarted, RUN)) == 2


def test_an_event_from_a_newer_release_is_refused():
    event = RUN.event(RunStarted())
    event.schema_version += 1
    with pytest.raises(CohortsimError, match="newer"):
        opened(event, RunStarted)


def test_a_handler_waits_for_what_it_needs(log):
    async def handle(event, _):
        return [RUN.event(Facts(log).need(TasksChecked, RUN), "copy")]

    handlers, started = [Handler("copy", RunStarted, handle)], RUN.event(RunStarted())
    log.append([started])
    asyncio.run(Consumer(log, handlers).drain(RUN))
    assert log.pending("copy", RunStarted, RUN) == [started.id]
    log.append([RUN.event(TasksChecked())])
    asyncio.run(Consumer(log, handlers).drain(RUN))
    assert log.get(RUN.event_id(TasksChecked, "copy")).cause == started.id
    assert not list(log.read(EventDeadLettered, RUN))


def test_a_poison_event_is_dead_lettered_without_its_message_while_the_rest_finish(log):
    calls = []

    async def handle(event, started):
        calls.append(started.seed)
        if started.seed == 1:
            raise ValueError("a student's code")
        return []

    log.append(RUN.event(RunStarted(seed=seed), str(seed)) for seed in (1, 2))
    asyncio.run(Consumer(log, [Handler("h", RunStarted, handle)]).drain(RUN))
    [letter] = [opened(event, EventDeadLettered) for event in log.read(EventDeadLettered, RUN)]
    assert calls == [1, 1, 1, 2]
    assert letter.cause.startswith("ValueError at test_log.py:")
    assert "student" not in letter.cause
    assert log.pending("h", RunStarted, RUN) == [letter.event.id]
