"""What was asked of models, role by role."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from cohortsim.models.gateway import REFUSED, TOO_LONG, TRUNCATED
from cohortsim.v1.events_pb2 import ModelCalled


class Usage(BaseModel):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # Requests sent again after a 429, a server error or a time-out.
    retries: int = 0
    # Calls that asked again after a reply that could not be used.
    repairs: int = 0
    refused: int = 0
    truncated: int = 0
    prompt_too_long: int = 0


def usage_by_role(calls: Iterable[ModelCalled]) -> dict[str, Usage]:
    roles: dict[str, Usage] = defaultdict(Usage)
    for call in calls:
        usage = roles[call.role]
        usage.calls += 1
        usage.prompt_tokens += call.prompt_tokens
        usage.completion_tokens += call.completion_tokens
        usage.retries += call.retries
        usage.repairs += call.repair
        usage.refused += call.ending == REFUSED
        usage.truncated += call.ending == TRUNCATED
        usage.prompt_too_long += call.ending == TOO_LONG
    return dict(sorted(roles.items()))


def usage_warnings(roles: Mapping[str, Usage]) -> list[str]:
    return [
        f"Of {usage.calls} {role} calls, {usage.refused} were refused and {usage.repairs} were repairs"
        f" ({usage.truncated} replies were cut off, and {usage.prompt_too_long} prompts were too long)."
        for role, usage in roles.items()
        if usage.refused or usage.repairs
    ]


def total_usage(parts: Iterable[Mapping[str, Usage]]) -> dict[str, Usage]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for roles in parts:
        for role, usage in roles.items():
            counts[role].update(usage.model_dump())
    return {role: Usage(**counts[role]) for role in sorted(counts)}
