"""Declarative memories, and the file in which people read and edit them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, StringConstraints

from cohortsim.cac.words import stems
from cohortsim.course.files import json_rows, lines, write_whole
from cohortsim.course.rows import Row, keyword
from cohortsim.digests import digest
from cohortsim.v1.cac_events_pb2 import CacMemory

LONGEST = 1000
ANY_PROBLEM = stems("solve the problem, answer the multiple choice question")
Kind = Literal["fact", "policy_cue", "misconception"]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST)]


class Memory(Row):
    # A misspelt field would otherwise be an edit that does nothing.
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Annotated[Text, StringConstraints(min_length=1)]
    goal: Text = ""
    condition: Text = ""
    kind: Annotated[Kind, BeforeValidator(keyword)] = "fact"
    source: Text = ""
    component: Text = ""

    @cached_property
    def id(self) -> str:
        return digest(self.text, *self.keys, self.kind)[:10]

    @cached_property
    def keys(self) -> tuple[str, str]:
        """The text stands in for a key that is left out, or that would fit any problem."""
        goal, condition = (
            key if stems(key) - ANY_PROBLEM else self.text for key in (self.goal, self.condition)
        )
        return goal, condition

    @property
    def skill(self) -> str:
        return (self.component or self.text)[:200].strip()

    def message(self) -> CacMemory:
        return CacMemory(**self.model_dump())


def read_memories(path: Path) -> list[Memory]:
    return [memory for _, memory in json_rows(path, Memory)]


def append_memories(path: Path, memories: Sequence[Memory]) -> None:
    """The lines that are there stay as people wrote them."""
    kept = [line.rstrip("\n") for line in lines(path)] if path.exists() else []
    write_whole(path.resolve(), [*kept, *(memory.model_dump_json() for memory in memories)])
