"""Calls to one server, with its token, the trace context, a deadline, and retries through a restart."""

import time
from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar

import grpc

from cohortsim.remote.channel import Security, our_error
from cohortsim.telemetry.spans import trace_context

CALL_SECONDS = 600
# How long a server that has answered before may stay away.
PATIENCE_SECONDS = 120
WORTH_RETRYING = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)

T = TypeVar("T")


class Connection:
    def __init__(self, address: str, security: Security | None = None) -> None:
        self._address, self._security = address, security or Security.read()
        self._has_answered = False
        self.channel = self._security.channel(address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.channel.close()

    def call(self, method: Callable[..., Any], request: object, seconds: float | None = CALL_SECONDS) -> Any:
        """A list of requests is streamed."""

        def once() -> Iterator[Any]:
            sent = iter(request) if isinstance(request, list) else request
            yield method(sent, timeout=seconds, metadata=self._metadata())

        return next(self._retrying(once))

    def stream(self, method: Callable[..., Any], request: object) -> Iterator[Any]:
        """After a lost connection it starts again from the first reply."""
        return self._retrying(lambda: method(request, metadata=self._metadata()))

    def _retrying(self, replies: Callable[[], Iterator[T]]) -> Iterator[T]:
        answered_at = time.monotonic()
        while True:
            try:
                for reply in replies():
                    self._has_answered, answered_at = True, time.monotonic()
                    yield reply
                return
            except grpc.RpcError as error:
                is_busy = "Concurrent RPC limit" in (error.details() or "")
                is_passing = is_busy or (self._has_answered and error.code() in WORTH_RETRYING)
                if not is_passing or time.monotonic() - answered_at > PATIENCE_SECONDS:
                    raise our_error(error, self._address) from None
                time.sleep(0.25)

    def _metadata(self) -> list[tuple[str, str]]:
        entries = {"authorization": self._security.authorization, **trace_context()}
        return [(name, value) for name, value in entries.items() if value]
