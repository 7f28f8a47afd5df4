"""Copies some topics, from their beginning, into a local index."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import KafkaError

from cohortsim.errors import UnavailableError
from cohortsim.events.kafka.cluster import Cluster
from cohortsim.events.kafka.records import Assembler
from cohortsim.events.sqlite import SqliteLog
from cohortsim.telemetry.logs import logger
from cohortsim.v1.events_pb2 import Event

STALLED_SECONDS = 30


class Follower(threading.Thread):
    def __init__(self, cluster: Cluster, partitions: Iterable[TopicPartition]) -> None:
        super().__init__(name="follower", daemon=True)
        self.index = SqliteLog()
        self.partitions = list(partitions)
        # Called on this thread with each batch, once that is in the index.
        self.listeners: list[Callable[[Sequence[Event]], None]] = []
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
                    self._take(self._consumer.poll(timeout_ms=500, max_records=2000))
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
                if not self._moved.wait_for(lambda gap=gap: behind() < gap, STALLED_SECONDS):  # type: ignore[misc]
                    raise UnavailableError("Kafka is not answering")

    def close(self) -> None:
        self._closing = True
        self.join()
        self.index.close()

    def _take(self, polled: Mapping[TopicPartition, Sequence[Any]]) -> None:
        joined = (
            self._assemblers[p].add(record) for p, batch in polled.items() for record in batch if record.value
        )
        if events := [whole.event for whole in joined if whole and whole.event]:
            self.index.append(events)
            for listener in self.listeners:
                listener(events)
        positions = {partition: batch[-1].offset + 1 for partition, batch in polled.items()}
        if not polled:  # The last offsets may have been compacted away.
            positions = {p: self._consumer.position(p, timeout_ms=0) or 0 for p in self.partitions}
        with self._moved:
            self._positions.update(positions)
            self._moved.notify_all()
