"""What the sandbox is asked, and what it answers. Expected outputs never enter it."""

from enum import StrEnum
from typing import NamedTuple


class Case(NamedTuple):
    input: str
    call: str


class Job(NamedTuple):
    # By name. `source` is the one that a Python program is in.
    files: dict[str, str]
    source: str
    build: tuple[str, ...]
    run: tuple[str, ...]
    readable: tuple[str, ...]
    cases: list[Case]
    cpu_seconds: float
    memory_mb: int
    output_bytes: int
    # Each pass runs every case. The second moves memory about and reseeds, to expose luck.
    passes: int
    environment: dict[str, str]
    # The rest is for a virtual machine; see languages.recipe.Machine.
    threads: int
    spare_mb: int
    startup_seconds: float
    greeting: str
    rejection: str


class Ending(StrEnum):
    FINISHED = "finished"
    FAILED = "failed"
    OVER_LIMIT = "over_limit"


class Run(NamedTuple):
    ending: str
    output: str
    cpu_seconds: float


class Report(NamedTuple):
    build: Run
    # A pass stops at the first case that goes over a limit.
    passes: list[list[Run]]
