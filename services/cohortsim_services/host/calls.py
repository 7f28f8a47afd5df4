"""Wraps each RPC in the same guards: the token, readiness, a deadline, a span, and status codes."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message_factory import GetMessageClass
from opentelemetry import propagate
from opentelemetry.trace import SpanKind
from pydantic.alias_generators import to_snake

from cohortsim.errors import UnavailableError
from cohortsim.events.delivery import cause_of
from cohortsim.remote.channel import STATUSES
from cohortsim.telemetry.logs import logger
from cohortsim.telemetry.metrics import rpc_duration, timed
from cohortsim.telemetry.spans import mark_failed, span
from cohortsim_services.host.service import BaseService
from cohortsim_services.host.settings import HostSettings

Context = grpc.aio.ServicerContext[Any, Any]


@dataclass
class Calls:
    settings: HostSettings
    # None until the service is ready.
    service: BaseService | None = None

    def handler(self, api: ServiceDescriptor) -> grpc.GenericRpcHandler:
        return grpc.method_handlers_generic_handler(
            api.full_name, {m.name: self._method(m) for m in api.methods}
        )

    def _method(self, method: MethodDescriptor) -> Any:
        async def single(request: Any, context: Context) -> Any:
            async with self._guarded(method, context) as call, asyncio.timeout(self.settings.call_seconds):
                return await call(request)

        async def streamed(request: Any, context: Context) -> None:
            async with self._guarded(method, context) as call:
                async for reply in call(request):
                    await context.write(reply)  # Waits while the client is behind.

        arity = "_".join(
            "stream" if many else "unary" for many in (method.client_streaming, method.server_streaming)
        )
        return getattr(grpc, f"{arity}_rpc_method_handler")(
            streamed if method.server_streaming else single,
            GetMessageClass(method.input_type).FromString,
            GetMessageClass(method.output_type).SerializeToString,
        )

    @asynccontextmanager
    async def _guarded(
        self, method: MethodDescriptor, context: Context
    ) -> AsyncIterator[Callable[[Any], Any]]:
        metadata = {
            name: value for name, value in context.invocation_metadata() or () if isinstance(value, str)
        }
        wanted = self.settings.authorization.encode()
        if wanted and not hmac.compare_digest(metadata.get("authorization", "").encode(), wanted):
            await context.abort(
                grpc.StatusCode.UNAUTHENTICATED, "send the token as `authorization: Bearer ...`"
            )
        name = f"{method.containing_service.full_name}/{method.name}"
        with (
            span(
                name,
                {"rpc.system.name": "grpc", "rpc.method": name},
                propagate.extract(metadata),
                SpanKind.SERVER,
            ) as current,
            timed(rpc_duration, method=method.name, code="OK") as labels,
        ):
            try:
                if self.service is None:
                    raise UnavailableError("the service is not ready")
                yield getattr(self.service, to_snake(method.name))
            except Exception as error:
                code, cause = _status(error)
                labels["code"] = code.name
                mark_failed(current, error)
                logger().info(
                    "call failed", method=name, code=code.name, cause=cause if code.name == "INTERNAL" else ""
                )
                await context.abort(code, cause)
            logger().debug("call answered", method=name)


def _status(error: Exception) -> tuple[grpc.StatusCode, str]:
    if isinstance(error, TimeoutError):
        return grpc.StatusCode.DEADLINE_EXCEEDED, "the call took longer than the server allows"
    codes = (code for kind, code in STATUSES.items() if isinstance(error, kind))
    return next(codes, grpc.StatusCode.INTERNAL), cause_of(error)
