"""The log on Kafka. Writes go to the broker; reads come from an index of the kinds that are followed."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager

from kafka import KafkaAdminClient, KafkaProducer, OffsetSpec, TopicPartition
from kafka.errors import KafkaError

from cohortsim.errors import UnavailableError
from cohortsim.events.envelope import Scope
from cohortsim.events.kafka.cluster import KINDS, Cluster, Kind
from cohortsim.events.kafka.follower import Follower
from cohortsim.events.kafka.records import lane, records
from cohortsim.telemetry.spans import trace_context
from cohortsim.v1.events_pb2 import Event

SEND_SECONDS = 130


class KafkaLog:
    def __init__(self, cluster: Cluster, follows: Iterable[Kind]) -> None:
        """It holds nothing until `catch_up` is first called."""
        self.cluster = cluster
        self._admin_lock = threading.Lock()
        self._followed = {cluster.topic(kind) for kind in follows}
        with ExitStack() as stack, reachable(cluster):
            cluster.create_topics()
            self._admin = stack.enter_context(closing(KafkaAdminClient(**cluster.connection())))
            self.producer = KafkaProducer(
                **cluster.connection(),
                acks="all",
                batch_size=1 << 17,
                allow_auto_create_topics=False,
                metrics_enabled=False,
            )
            stack.callback(self.producer.close, timeout=5)
            described = self._admin.describe_topics([cluster.topic(kind) for kind in KINDS])
            self._widths = {topic["name"]: len(topic["partitions"]) for topic in described}
            self.follower = Follower(cluster, self.partitions(self._followed))
            self._resources = stack.pop_all()

    def append(self, events: Iterable[Event]) -> None:
        self.send(event for event in events if not self.get(event.id))

    def send(self, events: Iterable[Event]) -> None:
        """Even if they are already there. It returns once they are durable and, if followed, read back."""
        with reachable(self.cluster):
            sent = []
            for event in events:
                topic = self.cluster.topic(event.data.TypeName())
                partition = int(lane(event), 16) % self._widths[topic]
                if not event.trace:
                    event.trace.update(trace_context())
                sent += [
                    self.producer.send(topic, partition=partition, **r._asdict()) for r in records(event)
                ]
            stored = [future.get(SEND_SECONDS) for future in sent]
        self.follower.reach(
            {at.topic_partition: at.offset + 1 for at in stored if at.topic in self._followed}
        )

    def catch_up(self, *kinds: Kind) -> None:
        """Wait until all that has been written so far is in the index: of these kinds, or of every kind."""
        if self.follower.ident is None:
            self.follower.start()
            self._resources.callback(self.follower.close)
        self.follower.reach(self.ends(map(self.cluster.topic, kinds) if kinds else self._followed))

    def ends(self, topics: Iterable[str]) -> dict[TopicPartition, int]:
        with self.admin() as admin:
            found = admin.list_partition_offsets(dict.fromkeys(self.partitions(topics), OffsetSpec.LATEST))
        return {partition: end.offset for partition, end in found.items()}

    @contextmanager
    def admin(self) -> Iterator[KafkaAdminClient]:
        """One caller at a time: past a few requests in flight, it refuses more."""
        with self._admin_lock, reachable(self.cluster):
            yield self._admin

    def partitions(self, topics: Iterable[str]) -> list[TopicPartition]:
        return [TopicPartition(topic, number) for topic in topics for number in range(self._widths[topic])]

    def get(self, event_id: str) -> Event | None:
        return self.follower.index.get(event_id)

    def read(self, kind: Kind, scope: Scope | None = None) -> Iterator[Event]:
        return self.follower.index.read(kind, scope)

    def ids(self, kind: Kind, scope: Scope | None = None) -> list[str]:
        return self.follower.index.ids(kind, scope)

    def close(self) -> None:
        self._resources.close()


@contextmanager
def reachable(cluster: Cluster) -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise UnavailableError(
            f"Kafka at {cluster.kafka_servers} cannot be used ({type(error).__name__})"
        ) from None
