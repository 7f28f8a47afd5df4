"""One contract, for the log and the host of handlers on SQLite and on Kafka."""

import asyncio
import os
from contextlib import closing
from uuid import uuid4

import pytest

from cohortsim import CohortsimError
from cohortsim.events.consumer import Consumer
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.facts import Facts
from cohortsim.events.kafka.cluster import KINDS, Cluster
from cohortsim.events.kafka.log import KafkaLog
from cohortsim.events.letters import open_letters
from cohortsim.events.sqlite import SqliteLog
from cohortsim.v1.events_pb2 import RunStarted, TasksChecked
from tests.services.support import handle_all


@pytest.fixture(params=["sqlite", "kafka"])
def reopen(request, tmp_path):
    """Opens the same log each time, as another process would."""
    if request.param == "sqlite":
        return lambda: closing(SqliteLog(tmp_path / "log.sqlite"))
    cluster = Cluster(
        kafka_servers=request.getfixturevalue("broker").address("kafka"),
        kafka_prefix="contract",
        kafka_partitions=1,
    )

    def opened_log():
        (log := KafkaLog(cluster, KINDS)).catch_up()
        return closing(log)

    return opened_log


@pytest.fixture
def run():
    return Scope(uuid4().hex, "snapshot", "run")


def settle(log, run, handle):
    async def own_only(event, payload):
        return await handle(event, payload) if event.course == run.course else []

    handlers = [Handler("h", RunStarted, own_only)]
    asyncio.run(
        Consumer(log, handlers).drain(run) if isinstance(log, SqliteLog) else handle_all(log, handlers)
    )


def test_the_first_event_with_an_id_is_kept_in_order_in_its_scope_at_any_size(reopen, run):
    first, second = (run.event(RunStarted(seed=seed), str(seed), "student") for seed in (2, 1))
    large = run.whole_snapshot.event(TasksChecked(warnings=[os.urandom(1_500_000).hex()]))
    elsewhere = Scope("other", "snapshot", "run").event(RunStarted(seed=9), "1")
    with reopen() as log, reopen() as rival:
        log.append([first, second, first, large, elsewhere])
        rival.append([run.event(RunStarted(seed=5), "2", "student")])
        assert rival.get(first.id) == log.get(first.id) == first
    with reopen() as log:
        assert list(log.read(RunStarted, run)) == [first, second]
        assert {first.id, elsewhere.id} <= set(log.ids(RunStarted))
        assert log.get(large.id) == large
        assert log.get("nothing") is None


def test_a_handler_waits_for_what_it_needs_and_is_not_called_once_it_has_succeeded(reopen, run):
    succeeded = []

    async def handle(event, started):
        if started.seed == 1:
            await asyncio.sleep(0.2)
            return [run.event(TasksChecked())]
        succeeded.append(Facts(log).need(TasksChecked, run))
        return [run.event(succeeded[-1], "copy")]

    waiting = run.event(RunStarted())
    for _ in range(2):
        with reopen() as log:
            log.append([waiting, run.event(RunStarted(seed=1), "supplier")])
            settle(log, run, handle)
            assert log.get(run.event_id(TasksChecked, "copy")).cause == waiting.id
            assert not open_letters(log, run)
    assert len(succeeded) == 1


def test_a_poison_event_is_dead_lettered_without_its_message_while_the_rest_finish(reopen, run):
    calls = []

    async def handle(event, started):
        calls.append(started.seed)
        if started.seed == 1:
            raise ValueError("a student's code")
        return []

    with reopen() as log:
        log.append(run.event(RunStarted(seed=seed), str(seed)) for seed in (1, 2))
        settle(log, run, handle)
        [(_, letter)] = open_letters(log, run)
    assert sorted(calls) == [1, 1, 1, 2]
    assert letter.cause.startswith("ValueError at test_log.py:")
    assert "student" not in letter.cause
    assert letter.event.id == run.event_id(RunStarted, "1")


def test_an_event_from_a_newer_release_is_refused(run):
    event = run.event(RunStarted())
    event.schema_version += 1
    with pytest.raises(CohortsimError, match="newer"):
        opened(event, RunStarted)
