"""A service's own settings, from COHORTSIM_* environment variables."""

from ipaddress import ip_address
from typing import Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from cohortsim.remote.channel import Security


class HostSettings(Security):
    bind: str = "127.0.0.1"
    # Not COHORTSIM_PORT, which Kubernetes sets for a Service named cohortsim.
    grpc_port: int | None = Field(default=None, ge=1, le=65535)
    # Serves health alone, without TLS, for probes that cannot present a certificate.
    health_port: int | None = Field(default=None, ge=1, le=65535)
    max_calls: PositiveInt = 256
    call_seconds: PositiveFloat = 600
    drain_seconds: PositiveFloat = 20
    daily_tokens: PositiveInt | None = None
    ray_address: str | None = None
    ray_actors: PositiveInt = 2
    ray_actor_cpus: NonNegativeFloat = 0

    @model_validator(mode="after")
    def _is_guarded(self) -> Self:
        if self.tls_ca and not self.tls_cert:
            raise ValueError("COHORTSIM_TLS_CA needs COHORTSIM_TLS_CERT and COHORTSIM_TLS_KEY")
        if not (self.token or self.tls_ca or self.bind == "localhost" or ip_address(self.bind).is_loopback):
            raise ValueError(
                f"refusing to listen on {self.bind} with no authentication;"
                " set COHORTSIM_TOKEN, or COHORTSIM_TLS_CERT, COHORTSIM_TLS_KEY and COHORTSIM_TLS_CA"
            )
        return self

    def address(self, port: int) -> str:
        return f"[{self.bind}]:{port}" if ":" in self.bind else f"{self.bind}:{port}"
