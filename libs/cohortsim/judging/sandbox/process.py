"""Runs one confined process and watches it from outside."""

import os
import select
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NoReturn

from cohortsim.errors import SandboxError
from cohortsim.judging.sandbox.confinement import Limits
from cohortsim.judging.sandbox.jobs import Ending, Run

STDOUT, STDERR, VALUE = 1, 2, 3
OUT_OF_MEMORY = 113
LIMIT_SIGNALS = (signal.SIGPROF, signal.SIGXCPU, signal.SIGXFSZ)
# Limits are on CPU time. The clock only catches a program that sleeps, or a machine that has stalled.
SLEEP_SECONDS, STALL_SECONDS = 3, 300


def supervise(
    confine: Callable[[], None], body: Callable[[], int], limits: Limits, stdin: str, keep: int
) -> Run:
    """Run `body` in a confined child, and keep what it writes to the descriptor `keep`."""
    with ExitStack() as stack:
        streams = [stack.enter_context(os.fdopen(os.memfd_create("stream"), "r+b")) for _ in range(5)]
        *standard, setup = streams
        standard[0].write(stdin.encode())
        standard[0].seek(0)
        if (pid := os.fork()) == 0:
            _child(confine, body, standard, setup)
        slept = _wait(pid, limits)
        _, status, usage = os.wait4(pid, 0)
        if (said := os.pread(setup.fileno(), 500, 0)) != b"confined":
            raise SandboxError(f"could not confine a program: {said.decode() or 'it ended first'}")
        output = os.pread(standard[keep].fileno(), limits.file_bytes, 0).decode(errors="replace")

    code, cpu_seconds = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    if slept or cpu_seconds >= limits.cpu_seconds or -code in LIMIT_SIGNALS or code == OUT_OF_MEMORY:
        return Run(Ending.OVER_LIMIT, "", cpu_seconds)
    if code == -signal.SIGKILL:  # A confined program can send no signal, even to itself.
        raise SandboxError("a program was killed from outside; the machine may be out of memory")
    return Run(Ending.FAILED if code else Ending.FINISHED, output, cpu_seconds)


def _child(
    confine: Callable[[], None], body: Callable[[], int], standard: Sequence[IO[bytes]], setup: IO[bytes]
) -> NoReturn:
    code = 1
    try:
        try:
            confine()
        except Exception as error:
            os.write(setup.fileno(), repr(error).encode())
            raise
        os.write(setup.fileno(), b"confined")
        for number, stream in enumerate(standard):
            os.dup2(stream.fileno(), number)
        for number in range(len(standard), setup.fileno() + 1):
            with suppress(OSError):
                os.close(number)
        code = body()
    finally:
        os._exit(code)


def _wait(pid: int, limits: Limits) -> bool:
    """Wait for the end, leaving nothing of the process group alive. True if it had to be woken."""
    handle, started = os.pidfd_open(pid), time.monotonic()
    try:
        while not select.select([handle], [], [], limits.cpu_seconds + SLEEP_SECONDS)[0]:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "S":
                return True
            if time.monotonic() - started > STALL_SECONDS:
                raise SandboxError("a program got no CPU time; the machine is overloaded")
        return False
    finally:
        os.close(handle)
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
