"""A service always logs JSON and makes trace ids, whether or not spans are sent anywhere."""

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider

from cohortsim.settings import Settings
from cohortsim.telemetry.export import export_if_configured
from cohortsim.telemetry.logs import log_to_stderr


def start_telemetry(service: str, settings: Settings) -> None:
    level = settings.log_level if "log_level" in settings.model_fields_set else "info"
    log_to_stderr(level, as_json=True, libraries=["kafka"])
    export_if_configured(f"cohortsim-{service}")
    if not isinstance(trace.get_tracer_provider(), TracerProvider):
        trace.set_tracer_provider(TracerProvider())
