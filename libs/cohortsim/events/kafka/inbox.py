"""One replica's share of a service's work. Polling has its own thread, so no handler can be too slow."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

from kafka import ConsumerRebalanceListener, KafkaConsumer, OffsetAndMetadata, TopicPartition
from kafka.errors import KafkaError, UnknownTopicOrPartitionError

from cohortsim.events.kafka.cluster import Cluster, Kind
from cohortsim.events.kafka.records import Assembler
from cohortsim.telemetry.logs import logger
from cohortsim.v1.events_pb2 import Event

# Counted by topic, because events on one topic may be waiting for those on another.
MOST_UNFINISHED = 500
COMMIT_SECONDS = 0.5


@dataclass
class Ledger:
    """One partition's events finish in any order; its position moves only past those that have."""

    partition: TopicPartition
    assembler: Assembler = field(default_factory=Assembler)
    unfinished: set[int] = field(default_factory=set)
    following: int = 0
    end: int = 0
    revoked: bool = False

    def position(self) -> int:
        parts = (records[0].offset for records in self.assembler.unfinished.values())
        return min([self.following, *self.unfinished.copy(), *parts])


@dataclass(frozen=True)
class Parcel:
    # None if the record is not an event.
    event: Event | None
    ledger: Ledger
    offset: int

    def finish(self) -> None:
        self.ledger.unfinished.discard(self.offset)


class Inbox(threading.Thread, ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self, cluster: Cluster, service: str, kinds: Iterable[Kind], receive: Callable[[Parcel], None]
    ) -> None:
        super().__init__(name="inbox", daemon=True)
        self.joined = threading.Event()
        self._receive = receive
        self._ledgers: dict[TopicPartition, Ledger] = {}
        self._committed: dict[TopicPartition, OffsetAndMetadata] = {}
        self._closing = False
        self._consumer = KafkaConsumer(
            **cluster.reading(),
            group_id=f"{cluster.kafka_prefix}.{service}",
            session_timeout_ms=int(cluster.kafka_session_seconds * 1000),
            heartbeat_interval_ms=int(min(1000, cluster.kafka_session_seconds * 250)),
            max_poll_interval_ms=int(cluster.kafka_poll_interval_seconds * 1000),
        )
        self._topics = sorted({cluster.topic(kind) for kind in kinds})
        self._consumer.subscribe(self._topics, listener=self)
        # A group's leader shares out only the partitions that it has heard of, and does not wait to hear.
        if not all(map(self._consumer.partitions_for_topic, self._topics)):
            raise UnknownTopicOrPartitionError

    def run(self) -> None:
        next_commit = 0.0
        with closing(self._consumer):
            while not self._closing:
                try:
                    if self.joined.is_set():
                        self._open_ledgers()
                        self._hold_back()
                    for partition, records in self._consumer.poll(timeout_ms=250, max_records=100).items():
                        if ledger := self._ledgers.get(partition):
                            self._take(ledger, records)
                    if time.monotonic() > next_commit:
                        next_commit = time.monotonic() + COMMIT_SECONDS
                        self._commit()
                except (KafkaError, KeyError) as error:  # Or a partition was taken away just now.
                    logger().warning("cannot take work", cause=type(error).__name__)
                    time.sleep(COMMIT_SECONDS)
            with suppress(KafkaError):
                self._commit()

    def close(self) -> None:
        self._closing = True
        self.join()

    def lag(self) -> list[tuple[int, dict[str, str]]]:
        behind = Counter(dict.fromkeys(self._topics, 0))
        for partition, ledger in self._ledgers.copy().items():
            behind[partition.topic] += len(ledger.unfinished) + max(0, ledger.end - ledger.following)
        return [(count, {"topic": topic}) for topic, count in behind.items()]

    def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        self.joined.clear()
        for partition in list(self._ledgers):
            self._ledgers.pop(partition).revoked = True
        # Else kafka-python 3.0 never finishes a rebalance that new metadata started, if it outlasts one poll.
        self._consumer._coordinator.request_rejoin()

    def on_partitions_assigned(self, assigned: Sequence[TopicPartition]) -> None:
        logger().info("partitions assigned", count=len(assigned))
        self.joined.set()

    def _open_ledgers(self) -> None:
        """The client keeps its place on a partition that a rebalance gives back, past the work dropped."""
        for partition in self._consumer.assignment() - self._ledgers.keys():
            committed = self._consumer.committed(partition, timeout_ms=5000) or 0
            with suppress(KeyError, ValueError):  # It has been taken away again.
                self._consumer.seek(partition, committed)
                self._ledgers[partition] = Ledger(partition, following=committed)

    def _take(self, ledger: Ledger, records: Sequence[Any]) -> None:
        for record in records:
            if record.value is not None and (whole := ledger.assembler.add(record)):
                ledger.unfinished.add(whole.first_offset)
                self._receive(Parcel(whole.event, ledger, whole.first_offset))
            ledger.following = record.offset + 1
        ledger.end = self._consumer.highwater(ledger.partition) or ledger.following

    def _hold_back(self) -> None:
        load: Counter[str] = Counter()
        for partition, ledger in self._ledgers.copy().items():
            load[partition.topic] += len(ledger.unfinished)
        full = {p for p in self._consumer.assignment() if load[p.topic] >= MOST_UNFINISHED}
        paused = self._consumer.paused()
        self._consumer.pause(*full - paused)
        self._consumer.resume(*paused - full)

    def _commit(self) -> None:
        positions = {
            p: OffsetAndMetadata(ledger.position(), "", -1) for p, ledger in self._ledgers.copy().items()
        }
        if positions and positions != self._committed:
            self._consumer.commit(positions, timeout_ms=2000)
            self._committed = positions
