"""Helpers for tests on the real broker."""

import asyncio
from contextlib import closing
from dataclasses import replace
from uuid import uuid4

from kafka import KafkaConsumer

from cohortsim import read_course
from cohortsim.events.kafka.arrivals import Arrivals
from cohortsim.events.kafka.cluster import KINDS, Cluster
from cohortsim.events.kafka.log import KafkaLog
from cohortsim.events.kafka.worker import Worker
from tests.support import until


def fresh(folder):
    """The course under a name that no other test uses."""
    return replace(read_course(folder), name=uuid4().hex)


def stack_log(stack, *kinds):
    (log := KafkaLog(Cluster(kafka_servers=stack.address("kafka")), kinds)).catch_up()
    return closing(log)


def raw_records(log):
    """All that a consumer could read."""
    ends = {p: end for p, end in log.ends(map(log.cluster.topic, KINDS)).items() if end}
    with closing(KafkaConsumer(**log.cluster.reading())) as consumer:
        consumer.assign(list(ends))
        records = []
        while any((consumer.position(partition) or 0) < end for partition, end in ends.items()):
            records += [record for batch in consumer.poll(200, 5000).values() for record in batch]
    return records


async def handle_all(log, handlers):
    worker, group = Worker("tests", log, Arrivals(log), handlers), f"{log.cluster.kafka_prefix}.tests"
    ends = log.ends(log.cluster.topic(handler.trigger) for handler in handlers)

    def is_committed():
        with log.admin() as admin:
            committed = admin.list_group_offsets(group)[group]
        return all(p in committed and committed[p].offset >= end for p, end in ends.items() if end)

    worker.inbox.start()
    await asyncio.to_thread(until, lambda: worker.inbox.joined.is_set() and is_committed())
    await worker.drain(5)
