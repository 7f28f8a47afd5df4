"""Spans and metrics for model calls. The GenAI conventions are unstable, so only this module names them."""

import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from opentelemetry import metrics
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes as names
from opentelemetry.semconv._incubating.metrics import gen_ai_metrics
from opentelemetry.trace import Span, SpanKind

from cohortsim.telemetry.metrics import SECONDS
from cohortsim.telemetry.spans import mark_failed, span

ROLE, CACHE_HIT, RETRIES = "cohortsim.role", "cohortsim.cache_hit", "cohortsim.retries"
CAPTURE_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"

_meter = metrics.get_meter("cohortsim")
_duration = _meter.create_histogram(
    gen_ai_metrics.GEN_AI_CLIENT_OPERATION_DURATION, "s", explicit_bucket_boundaries_advisory=SECONDS
)
_tokens = gen_ai_metrics.create_gen_ai_client_token_usage(_meter)
_calls = _meter.create_counter(
    "cohortsim.model.calls", "{call}", "Model calls, paid for or answered from the log"
)
_retries = _meter.create_counter("cohortsim.model.retries", "{request}", "Requests sent again, by cause")


@dataclass
class ModelCall:
    span: Span
    labels: dict[str, str]
    cache_hit: bool = False
    retries: int = 0

    def requested(self, temperature: float, max_tokens: int) -> None:
        self.span.set_attribute(names.GEN_AI_REQUEST_TEMPERATURE, temperature)
        self.span.set_attribute(names.GEN_AI_REQUEST_MAX_TOKENS, max_tokens)
        self.span.set_attribute(names.GEN_AI_OUTPUT_TYPE, "json")

    def retried(self, cause: str) -> None:
        self.retries += 1
        _retries.add(1, self.labels | {"error.type": cause})

    def paid(self, input_tokens: int, output_tokens: int | None = None) -> None:
        for kind, attribute, count in (
            ("input", names.GEN_AI_USAGE_INPUT_TOKENS, input_tokens),
            ("output", names.GEN_AI_USAGE_OUTPUT_TOKENS, output_tokens),
        ):
            if count is not None:
                self.span.set_attribute(attribute, count)
                _tokens.record(count, self.labels | {names.GEN_AI_TOKEN_TYPE: kind})

    def answered(self, messages: Sequence[Mapping[str, str]], content: str, ending: str) -> None:
        self.span.set_attribute(names.GEN_AI_RESPONSE_FINISH_REASONS, [ending])
        if os.getenv(CAPTURE_CONTENT, "").lower() in ("true", "span_only", "span_and_event"):
            asked = [_message(message["role"], message["content"]) for message in messages]
            self.span.set_attribute(names.GEN_AI_INPUT_MESSAGES, json.dumps(asked))
            reply = _message("assistant", content) | {"finish_reason": ending}
            self.span.set_attribute(names.GEN_AI_OUTPUT_MESSAGES, json.dumps([reply]))


@contextmanager
def model_call(operation: str, provider: str, model: str, role: str) -> Iterator[ModelCall]:
    labels = {
        names.GEN_AI_OPERATION_NAME: operation,
        names.GEN_AI_PROVIDER_NAME: provider,
        names.GEN_AI_REQUEST_MODEL: model,
        ROLE: role,
    }
    started = time.monotonic()
    with span(f"{operation} {model}", labels, kind=SpanKind.CLIENT) as current:
        call = ModelCall(current, labels)
        try:
            yield call
        except Exception as error:
            mark_failed(current, error)
            labels["error.type"] = type(error).__name__
            raise
        finally:
            current.set_attributes({CACHE_HIT: call.cache_hit, RETRIES: call.retries})
            _calls.add(1, {**labels, CACHE_HIT: call.cache_hit})
            if not call.cache_hit:
                _duration.record(time.monotonic() - started, labels)


def _message(role: str, content: str) -> dict[str, object]:
    return {"role": role, "parts": [{"type": "text", "content": content}]}
