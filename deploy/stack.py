"""Kafka, Ray and every service, as processes on loopback.

python -m deploy.stack up|down
"""

import json
import os
import random
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import grpc
import psutil
from grpc_health.v1 import health_pb2, health_pb2_grpc

from cohortsim.remote.channel import Security
from cohortsim_services.__main__ import FIRST_PORT, SERVICES
from deploy import broker

USUAL_PORTS = {"kafka": 9092, "controller": 9093} | {name: FIRST_PORT + n for n, name in enumerate(SERVICES)}
START_SECONDS, STOP_SECONDS = 180, 30


class StackError(Exception):
    pass


class Stack:
    """Its folder holds Kafka's data, each process's output, and their ids. Other ports are random."""

    def __init__(self, folder, environment=None, ports=None):
        self.folder = Path(folder).resolve()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.environment, self._ports = dict(environment or {}), dict(ports or {})
        self.properties = {}
        self._record = self.folder / "processes.json"
        self._started = json.loads(self._record.read_text()) if self._record.exists() else {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.down()

    def port(self, name):
        while name not in self._ports:
            # Below the range that outgoing connections take, so that it is still free after a restart.
            if (
                port := random.SystemRandom().randrange(20_000, 32_000)
            ) not in self._ports.values() and is_free(port):
                self._ports[name] = port
        return self._ports[name]

    def address(self, name="runs"):
        return f"127.0.0.1:{self.port(name)}"

    def up(self, services=SERVICES):
        self.start_broker()
        if "refinement" in services:
            self.start_ray()
        self.wait_for_broker()
        for name in services:
            self.start_service(name)
        for name in services:
            self.wait_for_service(name)
        return self

    def down(self):
        infrastructure = ["ray", "kafka"]
        self.stop(*(name for name in self._started if name not in infrastructure))
        self.stop(*infrastructure)

    def start_broker(self):
        if missing := broker.missing_tools():
            raise StackError(f"Kafka needs Java 17 and Maven; install {' and '.join(missing)}")
        self.start(
            "kafka", broker.command(self.folder, self.port("kafka"), self.port("controller"), self.properties)
        )

    def start_ray(self):
        file, token = self.folder / "ray.address", self.folder / "ray.token"
        if not token.exists():
            token.write_text(secrets.token_hex(32))
        self.environment |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN_PATH": str(token)}
        if not self.process("ray"):
            file.unlink(missing_ok=True)
        self.start("ray", [sys.executable, "-m", "cohortsim_services.beam.local", str(file)])
        self._wait("ray", lambda: file.exists() and file.read_text())
        self.environment["COHORTSIM_RAY_ADDRESS"] = file.read_text()

    def start_service(self, name, **environment):
        """A second replica has a name such as `refinement:2`."""
        own = {"COHORTSIM_KAFKA_SERVERS": self.address("kafka"), "COHORTSIM_GRPC_PORT": str(self.port(name))}
        command = [sys.executable, "-m", "cohortsim_services", name.partition(":")[0]]
        self.start(name, command, own | {"COHORTSIM_BIND": "127.0.0.1"} | environment)

    def wait_for_broker(self):
        self._wait("kafka", lambda: not is_free(self.port("kafka")))

    def wait_for_service(self, name):
        self._wait(name, lambda: is_serving(self.address(name)))

    def start(self, name, command, environment=None, **options):
        if self.process(name):
            return
        if name in self._ports and not is_free(self._ports[name]):
            raise StackError(f"port {self._ports[name]}, for {name}, is in use")
        if self.log(name).exists():
            self.log(name).replace(self.folder / f"{name}.previous.log")
        with self.log(name).open("w") as log:
            process = psutil.Popen(
                command,
                env=os.environ | self.environment | (environment or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )
        self._started[name] = process.pid, process.create_time()
        self._record.write_text(json.dumps(self._started))

    def log(self, name):
        return self.folder / f"{name}.log"

    def process(self, name):
        """None unless it is running, and is the very process that was started."""
        with suppress(psutil.NoSuchProcess, KeyError):
            pid, created = self._started[name]
            process = psutil.Process(pid)
            has_ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
            if abs(process.create_time() - created) < 2 and not has_ended:
                return process
        return None

    def stop(self, *names, kill=False):
        processes = list(filter(None, map(self.process, names)))
        children = [child for process in processes for child in process.children(recursive=True)]
        for process in processes:
            process.kill() if kill else process.terminate()
        give_up_at = time.monotonic() + STOP_SECONDS
        while any(map(self.process, names)) and time.monotonic() < give_up_at:
            time.sleep(0.05)
        for process in [*processes, *children]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def _wait(self, name, is_ready):
        give_up_at = time.monotonic() + START_SECONDS
        while not is_ready():
            said = self.log(name).read_text(errors="replace")
            if not self.process(name) or time.monotonic() > give_up_at or "not ready" in said[-1000:]:
                raise StackError(f"{name} did not start. The end of {self.log(name)}:\n{said[-2000:]}")
            time.sleep(0.2)


def is_serving(address, security=None):
    with suppress(grpc.RpcError), (security or Security.read()).channel(address) as channel:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=2)
        return reply.status == reply.SERVING
    return False


def is_free(port):
    with socket.socket() as probe, suppress(OSError):
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("127.0.0.1", port))
        return True
    return False


def main():
    stack = Stack(Path(__file__).parents[1] / ".stack", ports=USUAL_PORTS)
    if sys.argv[1:] != ["up"]:
        return stack.down() if sys.argv[1:] == ["down"] else __doc__
    try:
        stack.up()
    except (StackError, subprocess.CalledProcessError, KeyboardInterrupt) as error:
        stack.down()
        return f"error: {error}"
    return print(f"Ready. Use --server {stack.address()}; logs and Kafka's data are in {stack.folder}")


if __name__ == "__main__":
    sys.exit(main())
