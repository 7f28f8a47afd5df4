"""What is particular to Kafka."""

import asyncio
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cohortsim import CohortsimError
from cohortsim.errors import BudgetSpentError
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.events.kafka import records
from cohortsim.events.kafka.arrivals import Arrivals
from cohortsim.events.kafka.cluster import KINDS, Cluster
from cohortsim.events.kafka.inbox import Ledger
from cohortsim.events.kafka.log import KafkaLog
from cohortsim.events.kafka.worker import Worker
from cohortsim.models.shared.accounts import Accounts
from cohortsim.models.shared.leases import Leases
from cohortsim.models.shared.till import SharedTill
from cohortsim.v1.events_pb2 import ModelCalled, RunCancelled, RunPlanned, RunStarted, TasksChecked
from tests.services.support import handle_all

RUN = Scope("kafka", "snapshot", "run")


@pytest.fixture
def cluster(broker):
    return Cluster(kafka_servers=broker.address("kafka"), kafka_prefix="contract", kafka_partitions=1)


@given(st.randoms(), st.lists(st.integers(0, 900), min_size=1, max_size=4))
def test_interleaved_parts_join_up_and_hold_the_position_until_they_do(chance, sizes):
    events = [RUN.event(TasksChecked(warnings=["x" * size]), str(n)) for n, size in enumerate(sizes)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "PART_BYTES", 200)
        queues = [list(records.records(event)) for event in events]
    ledger, joined = Ledger(None), []
    while queues := [queue for queue in queues if queue]:
        record = SimpleNamespace(
            **chance.choice(queues).pop(0)._asdict(), offset=ledger.following, timestamp=0
        )
        before, whole = ledger.position(), ledger.assembler.add(record)
        ledger.following += 1
        assert whole or ledger.position() == before
        joined += [whole.event] if whole else []
    assert sorted(joined, key=lambda event: event.subject) == events
    assert ledger.position() == ledger.following


def test_a_handler_slower_than_the_poll_interval_runs_once(cluster):
    calls = []

    async def handle(event, _):
        calls.append(event.id)
        await asyncio.sleep(4)
        return []

    hasty = cluster.model_copy(update={"kafka_session_seconds": 2, "kafka_poll_interval_seconds": 2})
    with closing(KafkaLog(hasty, KINDS)) as log:
        log.catch_up()
        log.append([RUN.event(RunPlanned())])
        asyncio.run(handle_all(log, [Handler("slow", RunPlanned, handle)]))
    assert len(calls) == 1


def test_work_dropped_at_a_rebalance_is_taken_up_again(cluster):
    """One of two replicas keeps the partition, with an event that is still waiting for a fact."""

    async def handle(event, _):
        tried.set()
        return [RUN.event(Facts(log).need(TasksChecked, RUN, "awaited"), "copy")]

    async def rebalance():
        first = Worker("pair", log, Arrivals(log), [Handler("h", RunStarted, handle)])
        first.inbox.start()
        await asyncio.to_thread(log.append, [RUN.event(RunStarted())])
        await tried.wait()
        # It reads another topic, so the first replica is sure to get its partition back.
        second = Worker("pair", log, Arrivals(log), [Handler("other", RunCancelled, handle)])
        second.inbox.start()
        await asyncio.to_thread(second.inbox.joined.wait, 60)
        await asyncio.sleep(2)
        await asyncio.to_thread(log.append, [RUN.event(TasksChecked(), "awaited")])
        arrived = await Arrivals(log).wait(RUN.event_id(TasksChecked, "copy"), 30)
        await asyncio.gather(first.drain(1), second.drain(1))
        return arrived

    with closing(KafkaLog(cluster, KINDS)) as log:
        log.catch_up()
        tried = asyncio.Event()
        assert asyncio.run(rebalance())


def test_sasl_over_tls_needs_the_password(cluster, broker):
    secured = cluster.model_dump() | {
        "kafka_servers": broker.address("sasl"),
        "kafka_protocol": "SASL_SSL",
        "kafka_sasl_mechanism": "PLAIN",
        "kafka_username": "cohortsim",
        "kafka_ca": broker.keys.cert,
    }
    with closing(KafkaLog(Cluster(**secured | {"kafka_password": "secret"}), [TasksChecked])) as log:
        log.catch_up()
        log.append([event := RUN.event(TasksChecked(), "secured")])
        assert log.get(event.id) == event
    with pytest.raises(CohortsimError, match="cannot be used") as refusal:
        KafkaLog(Cluster(**secured | {"kafka_password": "mistaken"}), [])
    assert "mistaken" not in str(refusal.value)


def test_replicas_pay_for_a_call_once_and_share_a_daily_budget_that_outlives_them(cluster):
    paid = []

    async def replica(subjects):
        with closing(await asyncio.to_thread(KafkaLog, cluster, KINDS)) as log:
            facts = Facts(log)
            till = SharedTill(Leases(log, facts, Arrivals(log), 3), Accounts(log, facts, 1000), 2)
            await asyncio.to_thread(log.catch_up)

            async def ask(subject):
                async def call():
                    paid.append(subject)
                    await asyncio.sleep(0.2)
                    await facts.record(
                        [RUN.whole_course.event(called := ModelCalled(prompt_tokens=100), subject)]
                    )
                    return called

                await till.pay(RUN, subject, 150, call)

            return await asyncio.gather(*map(ask, subjects), return_exceptions=True)

    async def both():
        return await asyncio.gather(*(replica(map(str, range(14))) for _ in range(2)))

    asyncio.run(both())
    after_restart = asyncio.run(replica(map(str, range(20, 30))))
    assert len(paid) == len(set(paid)) == 9
    assert isinstance(after_restart[-1], BudgetSpentError)
