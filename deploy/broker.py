"""Fetches Apache Kafka with Maven, and configures one node on loopback."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from cohortsim import Settings

POM = Path(__file__).with_name("kafka") / "pom.xml"
# A small heap and the quick compiler: it shares the machine with everything else.
JAVA = [
    "java",
    "-Xmx768m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
]


def missing_tools():
    return [tool for tool in ("java", "mvn") if not shutil.which(tool)]


def jars():
    folder = Settings.of().cache_dir / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            print("Fetching Kafka (43 MB) with Maven...", file=sys.stderr)
            fetch = ["dependency:copy-dependencies", f"-DoutputDirectory={folder}.partial"]
            subprocess.run(["mvn", "--quiet", "--batch-mode", "--file", POM, *fetch], check=True)
            Path(f"{folder}.partial").rename(folder)
    return folder


def command(folder, port, controller_port, properties=None):
    """Formats the data folder if it is new. Events in it are kept from one start to the next."""
    settings = {
        "process.roles": "broker,controller",
        "node.id": 1,
        "listeners": f"PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller_port}",
        "advertised.listeners": f"PLAINTEXT://127.0.0.1:{port}",
        "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
        "controller.listener.names": "CONTROLLER",
        "controller.quorum.voters": f"1@127.0.0.1:{controller_port}",
        "log.dirs": folder / "kafka",
        "auto.create.topics.enable": "false",
        "offsets.topic.replication.factor": 1,
        "offsets.topic.num.partitions": 1,
        "group.initial.rebalance.delay.ms": 0,
        "group.min.session.timeout.ms": 1000,
        "broker.session.timeout.ms": 3000,
        "broker.heartbeat.interval.ms": 500,
        "log.cleaner.backoff.ms": 1000,
        "log.cleaner.dedupe.buffer.size": 8 << 20,
        "log.index.size.max.bytes": 1 << 20,
    } | (properties or {})
    file = folder / "kafka.properties"
    file.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    java = [*JAVA, "-cp", f"{jars()}/*"]
    if not (folder / "kafka" / "meta.properties").exists():
        formatting = [
            "kafka.tools.StorageTool",
            "format",
            "--cluster-id",
            "cohortsim-local-kafka0",
            "--config",
            file,
        ]
        subprocess.run([*java, *formatting], check=True, capture_output=True)
    return [*java, "kafka.Kafka", str(file)]
