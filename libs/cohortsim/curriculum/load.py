"""What `curriculum drive` asks of Locust, and its summary.json."""

from pydantic import BaseModel, Field

# The plan goes to Locust's process in this variable, because its headers may be secret.
PLAN = "COHORTSIM_DRIVE_PLAN"
TIMED_OUT = "timed out"


class Plan(BaseModel, allow_inf_nan=False):
    learners: int = Field(ge=1, le=100_000)
    seconds: float = Field(ge=1, le=7 * 86_400)
    spawn_rate: float = Field(gt=0)
    # Attempts a second, from all the learners together.
    rate: float | None = Field(gt=0, le=1e6)
    timeout: float = Field(gt=0, le=3600)
    workers: int = Field(ge=0, le=256)
    headers: dict[str, str]
    # Starts each learner's id, so that a service does not take them for an earlier run's.
    prefix: str


class Endpoint(BaseModel):
    requests: int
    # Time-outs are among them.
    errors: int
    timeouts: int
    p50_ms: float
    p95_ms: float
    p99_ms: float


class LoadReport(BaseModel):
    # The most at once, and for how long after the ramp.
    learners: int
    held_seconds: int
    # Attempts a second after the ramp. Only those that the service accepted are achieved.
    requested_rate: float
    achieved_rate: float
    total: Endpoint
    endpoints: dict[str, Endpoint]
    errors: dict[str, int]
    # Learners often woke late, so Locust was short of CPU and may have been the bottleneck.
    driver_saturated: bool
    breaches: list[str] = []


class Thresholds(BaseModel, allow_inf_nan=False):
    max_error_rate: float | None = Field(None, ge=0, le=1)
    max_p95_ms: float | None = Field(None, gt=0)
    min_achieved: float | None = Field(None, ge=0, le=1)

    def breaches(self, report: LoadReport) -> list[str]:
        total, found = report.total, []
        errors, achieved = total.errors / max(total.requests, 1), report.achieved_rate / report.requested_rate
        if total.errors == total.requests:
            found.append("no request succeeded")
        if self.max_error_rate is not None and errors > self.max_error_rate:
            found.append(f"{errors:.2%} of requests failed, over {self.max_error_rate:.2%}")
        if self.max_p95_ms is not None and total.p95_ms > self.max_p95_ms:
            found.append(f"the 95th percentile was {total.p95_ms:g} ms, over {self.max_p95_ms:g} ms")
        if self.min_achieved is not None and achieved < self.min_achieved:
            found.append(f"{achieved:.0%} of the requested rate was achieved, under {self.min_achieved:.0%}")
        return found
