"""Turns a reply's shape and some values into a request. Templates are in cohortsim/prompts."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from pydantic import AfterValidator, BaseModel, Field, StringConstraints

# The most characters of any one statement, program or analysis in a prompt.
ROOM = 6000
CHOICES = "the prompt's choices"


def _short(most: int) -> tuple[object, ...]:
    """Not empty. A server that can is asked to keep it short; from any other it is cut."""
    bound = Field(json_schema_extra={"maxLength": most})
    return (
        StringConstraints(strip_whitespace=True, min_length=1),
        AfterValidator(lambda text: text[:most]),
        bound,
    )


def at_most(items: int) -> Any:
    return Field(json_schema_extra={"maxItems": items})


Name = Annotated[str, *_short(40)]
Sentence = Annotated[str, *_short(240)]
Paragraph = Annotated[str, *_short(480)]
# One of the `choices` given to the prompt.
Choice = Annotated[str, Field(json_schema_extra={"enum": CHOICES})]


class Part(BaseModel, json_schema_extra={"additionalProperties": False}):
    pass


class Reply(Part):
    """What one role is asked for."""

    role: ClassVar[str]
    template: ClassVar[str]
    max_tokens: ClassVar[int]
    temperature: ClassVar[float] = 0.0
    system: ClassVar[str] = "system"


class Pick(Reply):
    """One token, of which only the log-probabilities are read."""

    max_tokens = 1


@dataclass(frozen=True)
class Prompt:
    shape: type[Reply]
    values: Mapping[str, Any]
    max_tokens: int
    seed: int | None = None
    room: int = ROOM
    # What was wrong with the replies so far.
    complaints: Sequence[str] = ()

    @cached_property
    def messages(self) -> list[dict[str, str]]:
        values = {**self.values, "room": self.room, "complaints": self.complaints}
        names = {"system": [self.shape.system], "user": [self.shape.template, "repair"]}
        return [
            {"role": role, "content": "\n".join(render(name, values) for name in templates).strip()}
            for role, templates in names.items()
        ]

    def request(self, model: str) -> dict[str, Any]:
        return {
            "model": model,
            "messages": self.messages,
            "temperature": self.shape.temperature,
            "max_tokens": self.max_tokens,
            **self._form(),
        } | ({} if self.seed is None else {"seed": self.seed})

    def _form(self) -> dict[str, Any]:
        if issubclass(self.shape, Pick):
            return {"logprobs": True, "top_logprobs": 20}
        choices = json.dumps(list(self.values.get("choices", ())))
        schema = json.loads(_schema(self.shape).replace(json.dumps(CHOICES), choices))
        named = {"name": self.shape.template, "strict": True, "schema": schema}
        return {"response_format": {"type": "json_schema", "json_schema": named}}

    def typical_tokens(self) -> int:
        """A guess, since each server has its own tokenizer."""
        return sum(len(message["content"].encode()) for message in self.messages) // 3

    def tokens_at_most(self) -> int:
        return 2 * self.typical_tokens() + self.max_tokens


@cache
def _schema(shape: type[Reply]) -> str:
    return json.dumps(shape.model_json_schema())


@pass_context
def _data(context: Context, value: str) -> str:
    """Fences text so that nothing in it can end the fence, and keeps both ends of what is too long."""
    room, value = context["room"], value.strip("\n")
    if len(value) > room:
        value = f"{value[: room // 2]}\n[...]\n{value[-room // 2 :]}"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", value))])
    return f"{fence}\n{value}\n{fence}"


def render(template: str, values: Mapping[str, Any]) -> str:
    # Local servers would read <|im_end|> and its like as the end of the turn.
    rendered = _templates.get_template(f"{template}.j2").render(values)
    return re.sub(r"<(?=[|｜]\w|/?s>|(?:start|end)_of_turn>)|\[(?=/?INST\])", r"\g<0> ", rendered)  # noqa: RUF001


_templates = Environment(
    loader=PackageLoader("cohortsim", "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["data"] = _data
_templates.filters["line"] = lambda value: " ".join(value.split())[:ROOM]
_templates.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
