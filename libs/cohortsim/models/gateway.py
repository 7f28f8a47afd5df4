"""The one door to language models. Every raw reply is recorded, and never paid for twice."""

import json
import math
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import PurePath
from typing import Any, Protocol, TypeVar

from pydantic import ValidationError

from cohortsim.concurrency import SharedWork
from cohortsim.course.files import explain
from cohortsim.digests import digest
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.models.prompts import Pick, Prompt, Reply
from cohortsim.telemetry.genai import ModelCall, model_call
from cohortsim.v1.events_pb2 import ModelCalled, RunStarted
from cohortsim.v1.output_events_pb2 import ReplyReused

REPAIRS = 2
TRUNCATED, REFUSED, TOO_LONG = "length", "refusal", "prompt_too_long"

ReplyT = TypeVar("ReplyT", bound=Reply)


class Endpoint(Protocol):
    async def complete(
        self, request: Mapping[str, Any], prompt: Prompt, call: ModelCall, before_sending: Callable[[], None]
    ) -> ModelCalled:
        """The reply's content, ending and tokens."""


class Till(Protocol):
    async def pay(
        self, scope: Scope, subject: str, most: int, call: Callable[[], Awaitable[ModelCalled]]
    ) -> None:
        """Make a call of at most so many tokens, within the budget, unless its reply turns up meanwhile."""


class Gateway:
    def __init__(self, facts: Facts, connect: Callable[[str], Endpoint], till: Till) -> None:
        self._facts = facts
        self._connect = cache(connect)
        self._till = till
        self._in_flight = SharedWork[None]()

    def cast(self, scope: Scope) -> "Cast":
        return Cast(self, scope, self._facts.need(RunStarted, scope).models)

    async def reply(self, scope: Scope, spec: str, prompt: Prompt, student: str = "") -> ModelCalled:
        provider, _, model = spec.partition(":")
        request = prompt.request(model)
        written = json.dumps(request)
        course, subject = scope.whole_course, digest(provider, written)
        shown = PurePath(model).name if model.lower().endswith(".gguf") else model
        with model_call("chat", provider, shown, prompt.shape.role) as call:

            async def send() -> ModelCalled:
                call.cache_hit = False
                called = await self._connect(spec).complete(
                    request, prompt, call, lambda: self._facts.raise_if_cancelled(scope)
                )
                called.role, called.model, called.request = prompt.shape.role, spec, written
                called.retries, called.repair = call.retries, bool(prompt.complaints)
                called.run, called.student = scope.run, student
                await self._facts.record([course.event(called, subject)])
                call.paid(called.prompt_tokens, called.completion_tokens)
                return called

            call.requested(prompt.shape.temperature, prompt.max_tokens)
            call.cache_hit = True
            while (called := self._facts.find(ModelCalled, course, subject)) is None:
                pay = partial(self._till.pay, scope, subject, prompt.tokens_at_most(), send)
                await self._in_flight.join((scope, subject), pay)
            if scope.snapshot and scope.run and (called.run, called.student) != (scope.run, student):
                reused = ReplyReused(call=subject)
                await self._facts.record([scope.event(reused, digest(subject, student), student)])
            call.answered(prompt.messages, called.content, called.ending)
            return called


@dataclass(frozen=True)
class Cast:
    """One run's models, by role."""

    gateway: Gateway
    scope: Scope
    models: Mapping[str, str]
    student: str = ""

    def about(self, student: str) -> "Cast":
        """Its calls are marked as that student's, so that they can be erased with them."""
        return replace(self, student=student)

    async def ask(self, shape: type[ReplyT], sample: str | None = None, **values: object) -> ReplyT | None:
        """None after a refusal, or if repairs give nothing usable. `sample` names a random draw."""
        prompt = Prompt(
            shape, values, shape.max_tokens, None if sample is None else int(digest(sample)[:7], 16)
        )
        for _ in range(1 + REPAIRS):
            called = await self.gateway.reply(self.scope, self.models[shape.role], prompt, self.student)
            if called.ending == REFUSED:
                break
            try:
                return shape.model_validate_json(_unwrapped(called.content))
            except ValidationError as error:
                complaint = explain(error) if error.errors()[0]["loc"] else "it was not one JSON object"
            if called.ending == TOO_LONG:
                prompt, complaint = replace(prompt, room=prompt.room // 4), ""
            elif called.ending == TRUNCATED:
                prompt, complaint = replace(prompt, max_tokens=prompt.max_tokens * 3 // 2), "it was too long"
            prompt = replace(prompt, complaints=[*prompt.complaints, complaint])
        return None

    async def weigh(self, shape: type[Pick], labels: Sequence[str], **values: object) -> list[float] | None:
        """How likely the reply is to start with each label, among them. None if none of them is likely."""
        prompt = Prompt(shape, values, shape.max_tokens)
        called = await self.gateway.reply(self.scope, self.models[shape.role], prompt, self.student)
        odds = dict.fromkeys(labels, 0.0)
        for token, log_probability in sorted(called.first_tokens.items()):
            if (label := token.strip(" \n(*.)")) in odds:
                odds[label] += math.exp(log_probability)
        total = sum(odds.values())
        return [share / total for share in odds.values()] if total else None


def _unwrapped(content: str) -> str:
    """Some servers leave a model's thinking, or a Markdown fence, around the JSON."""
    return re.sub(r"(?s)\A\s*(<think>.*?</think>)?\s*(```(json)?)?|```\s*\Z", "", content)
