"""Finds the policies that a user names, and holds them to their contract."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from cohortsim.course.rows import keyword
from cohortsim.curriculum.policies import SHIPPED, Policy
from cohortsim.curriculum.protocol import checked_headers
from cohortsim.curriculum.remote_policy import RemotePolicy
from cohortsim.errors import InputError
from cohortsim.prediction.episodes import Indices

Policies = Sequence[str | Policy] | Mapping[str, str | Policy]


def entrants(policies: Policies | None, headers: Sequence[str]) -> dict[str, Policy]:
    """By name. One that is entered twice is numbered."""
    policies = [policies] if isinstance(policies, str) else policies or SHIPPED
    if isinstance(policies, Mapping):
        given = list(policies.items())
    else:
        given = [(p if isinstance(p, str) else getattr(p, "__name__", type(p).__name__), p) for p in policies]
    found: dict[str, Policy] = {}
    for place, (name, policy) in enumerate(given, 1):
        found[f"{name} #{place}" if name in found else name] = (
            _named(policy, headers) if isinstance(policy, str) else policy
        )
    return found


def chosen_tasks(name: str, answer: Any, learners: int, tasks: Mapping[str, int]) -> Indices:
    """-1 stands for a learner who has finished."""
    chosen = np.asarray(answer)
    if chosen.shape != (learners,):
        raise InputError(
            f"policy {name}: it must give one task for each of the {learners} learners that it is shown"
        )
    if chosen.dtype.kind not in "iu":
        chosen = np.array([_index(name, task, tasks) for task in answer])
    if not -1 <= chosen.min() <= chosen.max() < len(tasks):
        raise InputError(f"policy {name}: a task's index must be from 0 to {len(tasks) - 1}, or -1 to finish")
    return chosen.astype(np.intp)


def _index(name: str, task: object, tasks: Mapping[str, int]) -> int:
    if task is None or isinstance(task, int | np.integer):
        return -1 if task is None else int(task)
    if str(task) not in tasks:
        raise InputError(f"policy {name}: unknown task {str(task)[:200]!r}")
    return tasks[str(task)]


def _named(name: str, headers: Sequence[str]) -> Policy:
    if shipped := SHIPPED.get(keyword(name).replace("_", "-")):
        return shipped
    if "://" in name:
        return RemotePolicy(name, checked_headers(headers))
    if ":" not in name:
        raise InputError(
            f"unknown policy {name[:200]!r}; give {', '.join(SHIPPED)}, module:function or a URL"
        )
    sys.path.append(here := str(Path.cwd()))
    try:
        policy: Policy = resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"policy {name[:200]}: {error}") from None
    finally:
        sys.path.remove(here)
    if not callable(policy):
        raise InputError(f"policy {name[:200]}: not a function")
    return policy
