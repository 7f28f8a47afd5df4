"""Sends spans and metrics wherever the standard OTEL_* variables say."""

import os

SIGNALS = ("TRACES", "METRICS")


def export_if_configured(service: str = "cohortsim") -> None:
    """Unlike the SDK's own default, nothing is sent unless an endpoint or an exporter is named."""
    for signal in SIGNALS:
        if endpoint := os.getenv(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT") or os.getenv(
            "OTEL_EXPORTER_OTLP_ENDPOINT"
        ):
            os.environ.setdefault(f"OTEL_{signal}_EXPORTER", "otlp")
            on_grpc_port = endpoint.rstrip("/").endswith(":4317")
            os.environ.setdefault("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc" if on_grpc_port else "http/protobuf")
    if any(os.getenv(f"OTEL_{signal}_EXPORTER") for signal in SIGNALS):
        # What `opentelemetry-instrument` runs. Its own package would pin every other one.
        from opentelemetry.sdk._configuration import _OTelSDKConfigurator

        if "service.name" not in os.getenv("OTEL_RESOURCE_ATTRIBUTES", ""):
            os.environ.setdefault("OTEL_SERVICE_NAME", service)
        _OTelSDKConfigurator().configure()  # type: ignore[no-untyped-call]
