"""Copies some topics, from their beginning, into a local index."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import groupby
from typing import Any

from google.protobuf.message import DecodeError
from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaError

from cohortsim.errors import UnavailableError
from cohortsim.events.kafka.cluster import KINDS, Cluster
from cohortsim.events.kafka.records import Assembler, event_id
from cohortsim.events.sqlite import SqliteLog
from cohortsim.telemetry.logs import logger
from cohortsim.v1.events_pb2 import Event

STALLED_SECONDS = 30
KIND_BY_NAME = {kind.DESCRIPTOR.full_name: kind for kind in KINDS}


class Follower(threading.Thread):
    def __init__(self, cluster: Cluster, partitions: Iterable[TopicPartition]) -> None:
        super().__init__(name="follower", daemon=True)
        self.index = SqliteLog()
        self.partitions = list(partitions)
        # Called on this thread with each batch, once that is in the index.
        self.listeners: list[Callable[[Sequence[Event]], None]] = []
        self.on_erasure: list[Callable[[], None]] = []
        self._consumer = KafkaConsumer(**cluster.reading())
        self._consumer.assign(self.partitions)
        self._assemblers: dict[TopicPartition, Assembler] = defaultdict(Assembler)
        self._positions: dict[TopicPartition, int] = defaultdict(int)
        self._moved = threading.Condition()
        self._closing = False

    def run(self) -> None:
        with closing(self._consumer):
            while not self._closing:
                try:
                    self._take(self._consumer.poll(timeout_ms=1000, max_records=2000))
                except KafkaError as error:
                    logger().warning("cannot read the log", cause=type(error).__name__)
                    with self._moved:
                        self._moved.wait(1)

    def reach(self, offsets: Mapping[TopicPartition, int]) -> None:
        """Wait for as long as it keeps getting nearer."""

        def behind() -> int:
            return sum(max(0, offset - self._positions[partition]) for partition, offset in offsets.items())

        with self._moved:
            while gap := behind():
                if not self._moved.wait_for(lambda: behind() < gap, STALLED_SECONDS):
                    raise UnavailableError("Kafka is not answering")

    def close(self) -> None:
        self._closing = True
        self.join()
        self.index.close()

    def _take(self, polled: Mapping[TopicPartition, Sequence[Any]]) -> None:
        events: list[Event] = []
        for partition, batch in polled.items():
            for is_tombstone, records in groupby(batch, key=lambda record: record.value is None):
                if is_tombstone:
                    self.index.erase(event_id(record.key or b"") for record in records)
                    for forget in self.on_erasure:
                        forget()
                else:
                    joined = filter(None, map(self._assemblers[partition].add, records))
                    self.index.append(
                        new := [
                            whole.event for whole in joined if whole.event and _can_be_opened(whole.event)
                        ]
                    )
                    events += new
        for listener in self.listeners:
            listener(events)
        positions = {partition: batch[-1].offset + 1 for partition, batch in polled.items()}
        if not polled:  # The last offsets may have been compacted away.
            positions = {p: self._consumer.position(p, timeout_ms=0) or 0 for p in self.partitions}
        with self._moved:
            self._positions.update(positions)
            self._moved.notify_all()


def _can_be_opened(event: Event) -> bool:
    """A corrupt fact would otherwise fail every reader, at every start."""
    try:
        KIND_BY_NAME[event.data.TypeName()].FromString(event.data.value)
    except (KeyError, DecodeError):
        return False
    return True
