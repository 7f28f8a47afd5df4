"""A service always logs JSON and makes trace ids, whether or not spans are sent anywhere."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider

from cohortsim.settings import Settings
from cohortsim.telemetry.export import exporting
from cohortsim.telemetry.logs import log_to_stderr
from cohortsim.telemetry.metrics import start_at_zero


@contextmanager
def telemetry(service: str, settings: Settings) -> Iterator[None]:
    level = settings.log_level if "log_level" in settings.model_fields_set else "info"
    log_to_stderr(level, as_json=True, libraries=["kafka", "opentelemetry"])
    with exporting(f"cohortsim-{service}"):
        if not isinstance(trace.get_tracer_provider(), TracerProvider):
            trace.set_tracer_provider(TracerProvider())
        start_at_zero()
        yield
