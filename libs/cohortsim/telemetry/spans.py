"""A span for each stage's work on an event, joined through the trace context that events carry."""

from contextlib import AbstractContextManager

from opentelemetry import propagate, trace
from opentelemetry.context import Context, get_current
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.util.types import Attributes

from cohortsim.v1.events_pb2 import Event


def span(
    name: str, attributes: Attributes, parent: Context | None = None, kind: SpanKind = SpanKind.INTERNAL
) -> AbstractContextManager[Span]:
    # An exception's message may quote a student's work.
    return trace.get_tracer("cohortsim").start_as_current_span(
        name, parent, kind, attributes, record_exception=False, set_status_on_exception=False
    )


def stage_span(name: str, event: Event) -> AbstractContextManager[Span]:
    attributes = {
        "cohortsim.event.id": event.id,
        "cohortsim.event.type": event.data.TypeName(),
        "cohortsim.snapshot": event.snapshot,
        "cohortsim.run": event.run,
    }
    return span(name, attributes, propagate.extract(dict(event.trace), get_current()))


def linked_trace(name: str, attributes: Attributes) -> dict[str, str]:
    """The context of a new trace that points back to the current one."""
    links = [trace.Link(trace.get_current_span().get_span_context())]
    with trace.get_tracer("cohortsim").start_as_current_span(
        name, Context(), attributes=attributes, links=links
    ):
        return trace_context()


def mark_failed(failed: Span, error: BaseException) -> None:
    failed.set_attribute("error.type", type(error).__name__)
    failed.set_status(StatusCode.ERROR)


def trace_context() -> dict[str, str]:
    carrier: dict[str, str] = {}
    propagate.inject(carrier)
    return carrier
