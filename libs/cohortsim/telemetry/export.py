"""Sends spans and metrics wherever the standard OTEL_* variables say."""

import atexit
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from opentelemetry import metrics, trace

SIGNALS = ("TRACES", "METRICS")
# The SDK would go on retrying a collector that is down, for half a minute or more.
LAST_FLUSH_SECONDS = 1.0


@contextmanager
def exporting(service: str = "cohortsim") -> Iterator[None]:
    """Unlike the SDK's own default, nothing is sent unless an endpoint or an exporter is named."""
    for signal in SIGNALS:
        if endpoint := os.getenv(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT") or os.getenv(
            "OTEL_EXPORTER_OTLP_ENDPOINT"
        ):
            os.environ.setdefault(f"OTEL_{signal}_EXPORTER", "otlp")
            on_grpc_port = endpoint.rstrip("/").endswith(":4317")
            os.environ.setdefault("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc" if on_grpc_port else "http/protobuf")
    if not any(os.getenv(f"OTEL_{signal}_EXPORTER") for signal in SIGNALS):
        yield
        return
    # What `opentelemetry-instrument` runs. Its own package would pin every other one.
    from opentelemetry.sdk._configuration import _OTelSDKConfigurator

    given = os.getenv("OTEL_RESOURCE_ATTRIBUTES", "")
    if "service.name" not in given:
        os.environ.setdefault("OTEL_SERVICE_NAME", service)
    _OTelSDKConfigurator().configure(  # type: ignore[no-untyped-call]
        resource_attributes={} if "service.instance.id" in given else {"service.instance.id": uuid4().hex}
    )
    try:
        yield
    finally:
        _flush()


def _flush() -> None:
    threads = []
    for provider in (trace.get_tracer_provider(), metrics.get_meter_provider()):
        if shutdown := getattr(provider, "shutdown", None):
            atexit.unregister(shutdown)
            threads.append(threading.Thread(target=shutdown, daemon=True))
            threads[-1].start()
    give_up_at = time.monotonic() + LAST_FLUSH_SECONDS
    for thread in threads:
        thread.join(max(0, give_up_at - time.monotonic()))
