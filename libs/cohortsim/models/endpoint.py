"""An OpenAI-compatible endpoint: OpenAI itself, vLLM, Ollama or llama.cpp."""

import asyncio
import email.utils
import json
import random
import re
import time
from collections.abc import Callable, Mapping
from typing import Any

import openai
from openai.types.chat import ChatCompletion

from cohortsim.errors import HaltError, ModelError
from cohortsim.models.gateway import REFUSED, TOO_LONG
from cohortsim.models.limits import Concurrency
from cohortsim.models.prompts import Prompt
from cohortsim.telemetry.genai import ModelCall
from cohortsim.v1.events_pb2 import ModelCalled

MOST_FAILURES, MOST_429S = 4, 12
FIRST_BACKOFF, LONGEST_BACKOFF, LONGEST_RETRY_AFTER = 0.5, 30.0, 300.0
# A halt fails all that is queued. A service outlives it, and must try again when the endpoint is mended.
HALT_SECONDS = 10
CONTEXT_EXCEEDED = re.compile(
    r"context[ _](length|size|window)|too many tokens|prompt is too long", re.IGNORECASE
)
SIZE_KEYWORDS = ("minLength", "maxLength", "maxItems", "minimum", "maximum")
ADVICE = {
    401: "check OPENAI_API_KEY",
    403: "check OPENAI_API_KEY",
    404: "check the model's name and OPENAI_BASE_URL",
    400: "the model must support `response_format` with a JSON schema, and `temperature`",
}


class OpenAiEndpoint:
    def __init__(self, client: openai.AsyncOpenAI, concurrency: int, bounds_sizes: bool = False) -> None:
        """Only some servers accept size bounds in a schema."""
        self._client = client.with_options(max_retries=0)  # Retried here, where 429s can be counted.
        self._concurrency = Concurrency(concurrency)
        self._bounds_sizes = bounds_sizes
        self._answered = 0
        self._halt: HaltError | None = None
        self._halted_until = 0.0

    async def complete(
        self, request: Mapping[str, Any], prompt: Prompt, call: ModelCall, before_sending: Callable[[], None]
    ) -> ModelCalled:
        body, failures, answered = self._body(request), 0, self._answered
        while True:
            async with self._concurrency.slot():
                if self._halt and time.monotonic() < self._halted_until:
                    raise self._halt
                before_sending()
                try:
                    return await self._send(body, prompt)
                except openai.APIStatusError as error:
                    cause, pause = f"HTTP {error.status_code}", self._pause(error, call.retries)
                    if error.status_code == 429:
                        self._concurrency.rejected(pause)
                except (openai.APIError, ValueError) as error:
                    cause, pause = type(error).__name__, _backoff(failures)
                failures += cause != "HTTP 429"
                if failures >= MOST_FAILURES or call.retries >= MOST_429S:
                    if self._answered > answered:
                        raise ModelError(f"a model request kept failing ({cause})")
                    raise self._stop(f"keeps failing ({cause})")
            call.retried(cause)
            await asyncio.sleep(pause)

    async def _send(self, body: Mapping[str, Any], prompt: Prompt) -> ModelCalled:
        try:
            # Posted as it is: `chat.completions.create` spends milliseconds on retyping its arguments.
            completion = await self._client.post("/chat/completions", body=body, cast_to=ChatCompletion)
        except openai.APIStatusError as error:
            if error.status_code == 413 or CONTEXT_EXCEEDED.search(error.message):
                return ModelCalled(ending=TOO_LONG)
            if error.code in ("content_filter", "invalid_prompt"):
                return ModelCalled(ending=REFUSED)
            raise
        if not isinstance(completion, ChatCompletion) or completion.choices is None:
            raise ValueError("not a chat completion")
        self._answered += 1
        self._concurrency.accepted()
        called = _recorded(completion, prompt)
        if body.get("logprobs") and called.content and called.ending != REFUSED and not called.first_tokens:
            raise self._stop("gives no log-probabilities, which the model executor needs")
        return called

    def _pause(self, error: openai.APIStatusError, retries: int) -> float:
        """Raises if waiting cannot help. The server's message is left out: it may quote the prompt."""
        status = error.status_code
        if error.code == "insufficient_quota":
            raise self._stop("says that the account's quota is used up") from None
        if status < 500 and status not in (408, 409, 429):
            about = f" on `{error.param}`" if error.param else ""
            raise self._stop(f"answered HTTP {status}{about}; {ADVICE.get(status, ADVICE[400])}") from None
        asked = _retry_after(error.response.headers)
        if asked > LONGEST_RETRY_AFTER:
            raise self._stop(f"asks us to wait {asked:.0f} s") from None
        return asked or _backoff(retries)

    def _stop(self, why: str) -> HaltError:
        self._halt = HaltError(f"the model endpoint at {self._client.base_url.host} {why}")
        self._halted_until = time.monotonic() + HALT_SECONDS
        return self._halt

    def _body(self, request: Mapping[str, Any]) -> dict[str, Any]:
        dropped = () if self._bounds_sizes else SIZE_KEYWORDS
        body: dict[str, Any] = json.loads(
            json.dumps(request), object_hook=lambda node: {k: v for k, v in node.items() if k not in dropped}
        )
        if self._client.base_url.host.endswith(("openai.com", "openai.azure.com")):
            body["max_completion_tokens"] = body.pop("max_tokens")
        return body


def _recorded(completion: ChatCompletion, prompt: Prompt) -> ModelCalled:
    choice = next(iter(completion.choices), None)
    message = choice.message if choice else None
    content = str((message.content or message.refusal or "") if message else "")
    ending = str(choice.finish_reason if choice else "stop")
    if ending == "content_filter" or (message and message.refusal):
        ending = REFUSED
    usage = completion.usage
    tokens = choice.logprobs.content if choice and choice.logprobs else None
    likely = reversed(tokens[0].top_logprobs) if tokens else ()
    return ModelCalled(
        content=content.encode(errors="replace").decode(),
        ending=ending,
        first_tokens={each.token.encode(errors="replace").decode(): each.logprob for each in likely},
        # A server that does not count must not make the budget infinite.
        prompt_tokens=(usage and usage.prompt_tokens) or prompt.typical_tokens(),
        completion_tokens=(usage and usage.completion_tokens) or len(content) // 3,
    )


def _backoff(retries: int) -> float:
    return min(LONGEST_BACKOFF, FIRST_BACKOFF * 2.0**retries) * random.uniform(0.75, 1)


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds; 0 if the server names no wait."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) / per_second
    date = email.utils.parsedate_tz(headers.get("retry-after"))
    return max(0.0, email.utils.mktime_tz(date) - time.time()) if date else 0.0
