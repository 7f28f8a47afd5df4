"""Structured logs, through the standard `cohortsim` logger, so that a host program decides where they go."""

import logging
from typing import cast

import structlog
from structlog.stdlib import BoundLogger, ProcessorFormatter
from structlog.typing import Processor


def logger() -> BoundLogger:
    processors = [structlog.stdlib.filter_by_level, structlog.stdlib.render_to_log_kwargs]
    return cast(BoundLogger, structlog.wrap_logger(logging.getLogger("cohortsim"), processors, BoundLogger))


def log_to_stderr(level: str, as_json: bool) -> None:
    renderer = structlog.processors.JSONRenderer() if as_json else structlog.dev.ConsoleRenderer(colors=False)
    context: list[Processor] = [
        structlog.stdlib.ExtraAdder(),
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso"),
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(ProcessorFormatter(processor=renderer, foreign_pre_chain=context))
    root = logging.getLogger("cohortsim")
    root.handlers = [handler]
    root.setLevel(level.upper())
