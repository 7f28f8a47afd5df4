"""Runs a service: it listens at once, is ready when it has read the log, and drains on SIGTERM."""

import asyncio
import signal
from contextlib import AsyncExitStack

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from cohortsim.errors import CohortsimError, UnavailableError
from cohortsim.events.delivery import cause_of
from cohortsim.events.kafka.log import reachable
from cohortsim.events.kafka.worker import WORKER_READS, Worker
from cohortsim.remote.channel import MAX_MESSAGE_BYTES
from cohortsim.telemetry.logs import logger
from cohortsim.telemetry.metrics import gauge
from cohortsim_services.host.calls import Calls
from cohortsim_services.host.replica import Configuration, replica
from cohortsim_services.host.service import BaseService
from cohortsim_services.host.settings import HostSettings
from cohortsim_services.host.telemetry import telemetry

Health = health_pb2.HealthCheckResponse


async def serve(name: str, kind: type[BaseService], default_port: int) -> None:
    configuration = Configuration.read()
    with telemetry(name, configuration.stages):
        await _serve(name, kind, configuration, default_port)


async def _serve(name: str, kind: type[BaseService], configuration: Configuration, default_port: int) -> None:
    settings, calls = configuration.host, Calls(configuration.host)
    api, status = kind.api, health.aio.HealthServicer()

    async def announce(state: int) -> None:
        for service in ("", api.full_name):
            await status.set(service, state)

    gauge("cohortsim.service.ready", "1 once it takes work", lambda: [(int(calls.service is not None), {})])
    await status.set("liveness", Health.SERVING)
    await announce(Health.NOT_SERVING)
    server = _server(settings, status, settings.grpc_port or default_port, secured=True)
    server.add_generic_rpc_handlers([calls.handler(api)])
    reflection.enable_server_reflection([api.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    probes = [_server(settings, status, settings.health_port, secured=False)] if settings.health_port else []
    for listener in (server, *probes):
        await listener.start()

    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, _interrupt, asyncio.current_task())
    async with AsyncExitStack() as resources:
        worker = None
        try:
            service, worker = await _start(name, kind, configuration, resources)
            calls.service = service
            await announce(Health.SERVING)
            logger().info("serving", port=settings.grpc_port or default_port)
            while worker.inbox.is_alive() and service.replica.log.follower.is_alive() and not worker.crash:
                await asyncio.sleep(1)
            raise CohortsimError(
                f"stopped reading the log: {cause_of(worker.crash) if worker.crash else 'see above'}"
            )
        except asyncio.CancelledError:
            logger().info("draining")
        finally:
            await announce(Health.NOT_SERVING)
            if calls.service:
                calls.service.stop_paying()
            draining = [worker.drain(settings.drain_seconds)] if worker else []
            await asyncio.gather(
                *(listener.stop(settings.drain_seconds) for listener in (server, *probes)), *draining
            )


async def _start(
    name: str, kind: type[BaseService], configuration: Configuration, resources: AsyncExitStack
) -> tuple[BaseService, Worker]:
    while True:
        try:
            own = await resources.enter_async_context(replica(configuration, (*WORKER_READS, *kind.reads)))
            break
        except UnavailableError as outage:
            logger().warning("waiting for Kafka", cause=str(outage))
            await asyncio.sleep(1)
    service = kind(own)
    if obstacle := await service.prepare(resources):
        logger().error("not ready, and taking no work", cause=obstacle)
        await asyncio.Event().wait()
    with reachable(configuration.cluster):
        worker = Worker(name, own.log, own.arrivals, service.handlers())
    worker.inbox.start()
    gauge("cohortsim.consumer.lag", "Records on its partitions that are not yet handled", worker.inbox.lag)
    return service, worker


def _interrupt(task: asyncio.Task[None] | None) -> None:
    if task and not task.cancelling():
        task.cancel()


def _server(settings: HostSettings, status: object, port: int, secured: bool) -> grpc.aio.Server:
    options = [("grpc.max_receive_message_length", MAX_MESSAGE_BYTES), ("grpc.so_reuseport", 0)]
    server = grpc.aio.server(options=options, maximum_concurrent_rpcs=settings.max_calls)
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    authority, key, certificate = settings.pem_files()
    try:
        if secured and key and certificate:
            credentials = grpc.ssl_server_credentials(
                [(key, certificate)], authority, require_client_auth=bool(authority)
            )
            server.add_secure_port(settings.address(port), credentials)
        else:
            server.add_insecure_port(settings.address(port))
    except RuntimeError:
        raise CohortsimError(
            f"cannot listen on {settings.address(port)}; check the port and any certificate"
        ) from None
    return server
