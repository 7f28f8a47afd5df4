"""Where Kafka is, and the topics on it: one for each kind of event."""

import re
from contextlib import closing
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, Literal

from google.protobuf.message import Message
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from kafka.errors import TopicAlreadyExistsError, for_code
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr

from cohortsim import v1
from cohortsim.errors import CohortsimError
from cohortsim.settings import FromEnvironment
from cohortsim.v1 import events_pb2 as events

Kind = type[Message]

_MODULES = [
    import_module(f"{v1.__name__}.{m.name}")
    for m in iter_modules(v1.__path__)
    if m.name.endswith("events_pb2")
]
# Events are named in the past tense, and their parts are not.
KINDS: tuple[Kind, ...] = tuple(
    getattr(module, name)
    for module in _MODULES
    for name in module.DESCRIPTOR.message_types_by_name
    if name.endswith(("ed", "Built"))
)
# Events with any of these fields are partitioned by student. The rest are few, or must be read in one order.
STUDENT_FIELDS = {"student_id", "submission", "attempts", "judgements"}
PASSING = (events.ModelCallClaimed, events.TokensCounted)

# Each record has a key of its own, so compaction removes only what has been erased.
FOR_EVER = {"cleanup.policy": "compact", "retention.ms": "-1", "retention.bytes": "-1"}
FOR_A_WEEK = {"cleanup.policy": "delete", "retention.ms": str(7 * 24 * 3600 * 1000)}


class Cluster(FromEnvironment):
    kafka_servers: str = "127.0.0.1:9092"
    # Starts the name of every topic and group, so that deployments can share a cluster.
    kafka_prefix: str = Field(default="cohortsim", pattern=r"^[A-Za-z0-9_-]{1,100}$")
    kafka_partitions: PositiveInt = 8
    # By default, the broker's.
    kafka_replicas: PositiveInt | None = None
    kafka_session_seconds: PositiveFloat = 10
    kafka_poll_interval_seconds: PositiveFloat = 300
    kafka_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "SCRAM-SHA-512"
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    kafka_ca: Path | None = None
    kafka_cert: Path | None = None
    kafka_key: Path | None = None

    def topic(self, kind: Kind | str) -> str:
        name = kind.rpartition(".")[2] if isinstance(kind, str) else kind.__name__
        return f"{self.kafka_prefix}.{re.sub('(?<=.)(?=[A-Z])', '-', name).lower()}"

    def connection(self) -> dict[str, Any]:
        """What every client is given."""
        return {
            "bootstrap_servers": self.kafka_servers.replace(" ", "").split(","),
            "client_id": self.kafka_prefix,
            "bootstrap_timeout_ms": 5000,
            "reconnect_backoff_max_ms": 1000,
            "security_protocol": self.kafka_protocol,
            "sasl_mechanism": self.kafka_sasl_mechanism if "SASL" in self.kafka_protocol else None,
            "sasl_plain_username": self.kafka_username,
            "sasl_plain_password": self.kafka_password.get_secret_value() if self.kafka_password else None,
            "ssl_cafile": self.kafka_ca,
            "ssl_certfile": self.kafka_cert,
            "ssl_keyfile": self.kafka_key,
        }

    def reading(self) -> dict[str, Any]:
        """What every consumer is given."""
        return self.connection() | {
            "auto_offset_reset": "earliest",
            "enable_auto_commit": False,
            "allow_auto_create_topics": False,
            "metrics_enabled": False,
            "fetch_max_wait_ms": 1000,
        }

    def create_topics(self) -> None:
        """Those that exist are left as they are, unless they would lose events."""
        with closing(KafkaAdminClient(**self.connection())) as admin:
            existing = set(admin.list_topics())
            if missing := {
                self.topic(kind): self._shape(kind) for kind in KINDS if self.topic(kind) not in existing
            }:
                for topic in admin.create_topics(missing, raise_errors=False)["topics"]:
                    if topic["error_code"] not in (0, TopicAlreadyExistsError.errno):
                        raise CohortsimError(
                            f"cannot create {topic['name']}: {for_code(topic['error_code']).__name__}"
                        )
                admin.wait_for_topics(list(missing), timeout_ms=60_000)
            kept = [ConfigResource("TOPIC", self.topic(kind)) for kind in KINDS if kind not in PASSING]
            for name, config in admin.describe_configs(kept, config_filter="all")["topic"].items():
                if config["cleanup.policy"]["value"] != "compact":
                    raise CohortsimError(f"{name} would lose events; set its cleanup.policy to compact")

    def _shape(self, kind: Kind) -> dict[str, object]:
        return {
            "num_partitions": self.kafka_partitions
            if STUDENT_FIELDS & {*kind.DESCRIPTOR.fields_by_name}
            else 1,
            "replication_factor": self.kafka_replicas or -1,
            "configs": FOR_A_WEEK if kind in PASSING else FOR_EVER,
        }
