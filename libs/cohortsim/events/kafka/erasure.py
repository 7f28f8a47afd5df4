"""Removes events from Kafka: a tombstone for each record, then compaction, until none can be read."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

from kafka import KafkaConsumer, TopicPartition
from kafka.admin import ConfigResource

from cohortsim.errors import CohortsimError, UnavailableError
from cohortsim.events.kafka.cluster import KINDS, PASSING
from cohortsim.events.kafka.log import SEND_SECONDS, KafkaLog, reachable
from cohortsim.events.kafka.records import Assembler, course_mark
from cohortsim.v1.events_pb2 import Event

COMPACTION_SECONDS, STALLED_SECONDS = 500, 30
LAG = "max.compaction.lag.ms"

Keys = Mapping[TopicPartition, set[bytes]]


def erase(log: KafkaLog, course: str, takes: Callable[[Event], bool]) -> int:
    """Returns how many events it found. It reads every topic from its beginning."""
    with reachable(log.cluster):
        keys, count = _find(log, course, takes)
        topics = sorted({partition.topic for partition in keys})
        if topics:
            _tombstones(log, keys)
            with log.admin() as admin:
                admin.alter_configs([ConfigResource("TOPIC", topic, {LAG: "1"}) for topic in topics])
            try:
                _await_compaction(log, keys)
            finally:
                with log.admin() as admin:
                    admin.reset_configs([ConfigResource("TOPIC", topic, [LAG]) for topic in topics])
    return count


def _find(log: KafkaLog, course: str, takes: Callable[[Event], bool]) -> tuple[Keys, int]:
    keys: dict[TopicPartition, set[bytes]] = defaultdict(set)
    assemblers: dict[TopicPartition, Assembler] = defaultdict(Assembler)
    found, began = set(), time.time() * 1000
    for partition, record in _records(
        log, {log.cluster.topic(kind) for kind in KINDS if kind not in PASSING}
    ):
        if dict(record.headers).get("course") == course_mark(course).encode():
            if record.timestamp < began:  # Unless it proves to be part of an event that stays.
                keys[partition].add(record.key)
            if (whole := assemblers[partition].add(record)) and whole.event:
                if takes(whole.event):
                    keys[partition].update(whole.keys)
                    found.add(whole.event.id)
                else:
                    keys[partition].difference_update(whole.keys)
    return {partition: own for partition, own in keys.items() if own}, len(found)


def _await_compaction(log: KafkaLog, keys: Keys) -> None:
    give_up_at = time.monotonic() + COMPACTION_SECONDS
    while keys:
        if time.monotonic() > give_up_at:
            raise CohortsimError(
                "Kafka has not compacted the erased records yet; check its log cleaner, and try again"
            )
        time.sleep(1)
        # The segment being written is never compacted, and only a further write closes it.
        _tombstones(log, {partition: {b"roll"} for partition in keys})
        remaining = _records(log, {partition.topic for partition in keys})
        keys = {
            partition: keys[partition]
            for partition, record in remaining
            if record.key in keys.get(partition, ())
        }


def _tombstones(log: KafkaLog, keys: Keys) -> None:
    sent = [log.producer.send(topic, key=key, partition=n) for (topic, n), own in keys.items() for key in own]
    for future in sent:
        future.get(SEND_SECONDS)


def _records(log: KafkaLog, topics: Iterable[str]) -> Iterator[tuple[TopicPartition, Any]]:
    ends = {partition: end for partition, end in log.ends(topics).items() if end}
    with closing(KafkaConsumer(**log.cluster.reading() | {"fetch_max_wait_ms": 50})) as consumer:
        consumer.assign(list(ends))
        heard_at = time.monotonic()
        while any(
            (consumer.position(partition, timeout_ms=1000) or 0) < end for partition, end in ends.items()
        ):
            if time.monotonic() - heard_at > STALLED_SECONDS:
                raise UnavailableError("Kafka is not answering")
            for partition, records in consumer.poll(timeout_ms=200, max_records=2000).items():
                yield from ((partition, record) for record in records if record.value is not None)
                heard_at = time.monotonic()
