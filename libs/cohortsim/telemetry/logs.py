"""Structured logs, through the standard `cohortsim` logger, so that a host program decides where they go."""

import logging
from collections.abc import Iterable
from typing import cast

import structlog
from opentelemetry import trace
from structlog.stdlib import BoundLogger, ProcessorFormatter
from structlog.typing import EventDict, Processor


def logger() -> BoundLogger:
    processors: list[Processor] = [
        structlog.stdlib.filter_by_level,
        _trace_ids,
        structlog.stdlib.render_to_log_kwargs,
    ]
    return cast(BoundLogger, structlog.wrap_logger(logging.getLogger("cohortsim"), processors, BoundLogger))


def log_to_stderr(level: str, as_json: bool, libraries: Iterable[str] = ()) -> None:
    """Of the other libraries named, only errors are shown."""
    renderer = structlog.processors.JSONRenderer() if as_json else structlog.dev.ConsoleRenderer(colors=False)
    context: list[Processor] = [
        structlog.stdlib.ExtraAdder(),
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso"),
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(ProcessorFormatter(processor=renderer, foreign_pre_chain=context))
    for name, least in (("cohortsim", level), *((library, "error") for library in libraries)):
        logging.getLogger(name).handlers = [handler]
        logging.getLogger(name).setLevel(least.upper())


def _trace_ids(_logger: object, _level: str, entry: EventDict) -> EventDict:
    if (context := trace.get_current_span().get_span_context()).is_valid:
        entry.update(trace_id=f"{context.trace_id:032x}", span_id=f"{context.span_id:016x}")
    return entry
