"""How to build and run a program in its own folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Machine(NamedTuple):
    """What a virtual machine needs beyond a task's limits. The defaults are for a program without one."""

    threads: int = 1
    # Address space. The recipe's own flags must then hold the program to the task's memory.
    spare_mb: int = 0
    # CPU time that is not charged to the program.
    startup_seconds: float = 0
    # Printed once it has started. A run without it is a fault, not the program's failure.
    greeting: str = ""
    # A regular expression. A failed build whose messages lack it is a fault too.
    rejection: str = ""


@dataclass(frozen=True)
class Recipe:
    source: str
    build: tuple[str, ...]
    # Empty for Python, which the sandbox runs without starting another interpreter.
    run: tuple[str, ...]
    readable: tuple[str, ...]
    # Files that are built with every program, by name.
    support: dict[str, str] = field(default_factory=dict)
    # Turns a program into files, where it cannot simply be saved as `source`.
    arrange: Callable[[str], dict[str, str]] | None = field(default=None, repr=False)
    environment: dict[str, str] = field(default_factory=dict)
    machine: Machine = field(default_factory=Machine)

    def files(self, program: str) -> dict[str, str]:
        return (self.arrange(program) if self.arrange else {self.source: program}) | self.support


def find_tool(name: str, debian_packages: str) -> Path:
    if found := shutil.which(name):
        return Path(found).resolve()
    raise FileNotFoundError(
        f"{name} is not on PATH; install it (on Debian: apt-get install {debian_packages})"
    )
