"""A sandbox worker: reads jobs from standard input, one JSON line each, until it closes.

It starts with an empty environment and holds no secret, so its forks are safe to hand to a program.
"""

import json
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cohortsim.errors import SandboxError
from cohortsim.judging.sandbox import interpreter
from cohortsim.judging.sandbox.confinement import Limits, confine, file_access, system_calls
from cohortsim.judging.sandbox.jobs import Ending, Job, Report, Run
from cohortsim.judging.sandbox.process import STDERR, STDOUT, VALUE, supervise

BUILD_LIMITS = Limits(cpu_seconds=20, memory_mb=2048, file_bytes=64 << 20)
MACHINE_TROUBLE = re.compile(
    r"(?m)^[^ \n].*(No space left|Disk quota|Killed signal|cannot execute|temporarily unavailable)"
)
ENVIRONMENTS: tuple[dict[str, str], ...] = (
    {},
    {"MALLOC_PERTURB_": "165", "LD_BIND_NOW": "1", "PADDING": "x" * 1237},
)
COMPILER_CALLS, PROGRAM_CALLS = system_calls(may_fork=True), system_calls(may_fork=False)


def carry_out(job: Job, folder: str) -> Report:
    os.chdir(folder)
    Path(job.source).write_text(job.program, encoding="utf-8")
    files = file_access(folder, job.readable)
    check: Callable[[], int] = partial(interpreter.check_syntax, job.program, job.source)
    if job.build:
        check = partial(_execute, job.build, {"PATH": f"{Path(job.build[0]).parent}:/usr/bin", "TMPDIR": "."})
    walls = partial(confine, files, COMPILER_CALLS, BUILD_LIMITS, shifted=False)
    build = supervise(walls, check, BUILD_LIMITS, "", STDERR)
    if trouble := MACHINE_TROUBLE.search(build.output):
        raise SandboxError(f"the compiler could not work: {trouble[1]}")
    if build.ending != Ending.FINISHED:
        return Report(build, [])
    for built in Path().iterdir():  # The linker may not change modes.
        if not built.is_symlink():
            built.chmod(0o700)

    limits = Limits(job.cpu_seconds, job.memory_mb, job.output_bytes)
    passes: list[list[Run]] = []
    for number in range(job.passes):
        passes.append([])
        walls = partial(confine, files, PROGRAM_CALLS, limits, shifted=number > 0)
        for stdin, call in job.cases:
            body: Callable[[], int] = partial(interpreter.run_program, job.program, job.source, call, number)
            if job.run:
                body = partial(_execute, job.run, ENVIRONMENTS[number])
            passes[-1].append(supervise(walls, body, limits, stdin, VALUE if call else STDOUT))
            if passes[-1][-1].ending == Ending.OVER_LIMIT:
                return Report(build, passes)
    return Report(build, passes)


def _execute(command: tuple[str, ...], environment: dict[str, str]) -> int:
    try:
        os.execve(command[0], command, environment)
    except OSError:
        os.write(STDERR, b"sandbox: cannot execute")
        raise


def _answer_one() -> bool:
    if not (line := sys.stdin.readline()):
        return False
    try:
        with TemporaryDirectory(prefix="cohortsim-") as folder:
            reply: dict[str, object] = {"report": carry_out(Job(*json.loads(line)), folder)}
    except Exception as error:
        reply = {"fault": str(error) if isinstance(error, SandboxError | OSError) else type(error).__name__}
    print(json.dumps(reply), flush=True)
    return True


def serve() -> None:
    # Each job is read by a fork of its own, so no program can find an earlier one in memory.
    while (pid := os.fork()) != 0:
        if os.waitpid(pid, 0)[1]:
            return
    os._exit(0 if _answer_one() else 1)


if __name__ == "__main__":
    serve()
