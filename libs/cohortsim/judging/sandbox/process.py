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
from cohortsim.judging.sandbox.interpreter import OUT_OF_MEMORY
from cohortsim.judging.sandbox.jobs import Ending, Run

STDOUT, STDERR = 1, 2
LIMIT_SIGNALS = (signal.SIGPROF, signal.SIGXCPU, signal.SIGXFSZ)
# Limits are on CPU time. The clock only catches a program that sleeps, or a machine that has stalled.
SLEEP_SECONDS, STALL_SECONDS = 3, 300
WATCH_SECONDS = 0.02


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
        stopped = _wait(pid, limits)
        _, status, usage = os.wait4(pid, 0)
        if (said := os.pread(setup.fileno(), 500, 0)) != b"confined":
            raise SandboxError(f"could not confine a program: {said.decode() or 'it ended first'}")
        output = os.pread(standard[keep].fileno(), limits.file_bytes, 0).decode(errors="replace")
        # The JVM ignores SIGXFSZ, and carries on with its output cut short.
        flooded = os.fstat(standard[STDOUT].fileno()).st_size >= limits.file_bytes

    code, cpu_seconds = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    spent = cpu_seconds >= limits.cpu_seconds or -code in LIMIT_SIGNALS or code == OUT_OF_MEMORY
    if stopped or flooded or spent:
        return Run(Ending.OVER_LIMIT, "" if keep == STDOUT else output, cpu_seconds)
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
    """Wait for the end, leaving nothing of the process group alive. True if it had to be stopped."""
    handle, started = os.pidfd_open(pid), time.monotonic()
    patience = limits.cpu_seconds + SLEEP_SECONDS
    was_asleep = False
    try:
        while not select.select([handle], [], [], WATCH_SECONDS)[0]:
            threads, waited = list(Path(f"/proc/{pid}/task").iterdir()), time.monotonic() - started
            asleep = waited > patience and not limits.may_sleep and all(map(_is_asleep, threads))
            # Twice running, because work can pass from one thread to another while they are looked at.
            if len(threads) > limits.threads or (asleep and was_asleep):
                return True
            was_asleep = asleep
            if waited > STALL_SECONDS:
                raise SandboxError("a program got no CPU time; the machine is overloaded")
        return False
    finally:
        os.close(handle)
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)


def _is_asleep(thread: Path) -> bool:
    try:
        return (thread / "stat").read_bytes().rpartition(b")")[2].split()[0] == b"S"
    except (FileNotFoundError, ProcessLookupError):  # It has just ended.
        return False
