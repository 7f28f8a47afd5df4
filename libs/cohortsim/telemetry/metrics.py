"""What an SRE asks on call. No label names a student, a task, a course or a run."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from opentelemetry import metrics

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900)

_meter = metrics.get_meter("cohortsim")
stage_duration = _meter.create_histogram(
    "cohortsim.stage.duration", "s", "One handler on one event", explicit_bucket_boundaries_advisory=SECONDS
)
rpc_duration = _meter.create_histogram(
    "cohortsim.rpc.duration", "s", "One gRPC call", explicit_bucket_boundaries_advisory=SECONDS
)
sandbox_runs = _meter.create_counter(
    "cohortsim.sandbox.runs", "{run}", "Programs run, by whether the sandbox failed"
)
verdicts = _meter.create_counter(
    "cohortsim.verdicts", "{row}", "Verified rows, by whether they got the predicted verdict"
)


@contextmanager
def timed(histogram: metrics.Histogram, **labels: str) -> Iterator[dict[str, str]]:
    """The caller may change the labels on the way."""
    started = time.monotonic()
    try:
        yield labels
    finally:
        histogram.record(time.monotonic() - started, labels)


def gauge(name: str, description: str, read: Callable[[], Iterable[tuple[float, Mapping[str, str]]]]) -> None:
    def observe(_: metrics.CallbackOptions) -> list[metrics.Observation]:
        return [metrics.Observation(value, labels) for value, labels in read()]

    _meter.create_observable_gauge(name, [observe], description=description)


def start_at_zero() -> None:
    """Prometheus sees no increase in a series that is born above zero."""
    sandbox_runs.add(0, {"outcome": "fault"})
