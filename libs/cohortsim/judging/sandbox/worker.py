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

from landlock import Ruleset

from cohortsim.errors import SandboxError
from cohortsim.judging.sandbox import interpreter
from cohortsim.judging.sandbox.confinement import Limits, confine, file_access, system_calls
from cohortsim.judging.sandbox.jobs import Ending, Job, Report, Run
from cohortsim.judging.sandbox.process import STDERR, STDOUT, supervise

BUILD_LIMITS = Limits(cpu_seconds=20, memory_mb=2048, file_bytes=64 << 20, may_sleep=True)
# Compilers quote the program, so indented lines and strings do not count.
MACHINE_TROUBLE = re.compile(
    r'(?m)^\S[^"\n]*(No space left|Disk quota|Killed signal|cannot execute|temporarily unavailable)'
)
ENVIRONMENTS: tuple[dict[str, str], ...] = (
    {},
    {"MALLOC_PERTURB_": "165", "LD_BIND_NOW": "1", "PADDING": "x" * 1237, "SEED": "1"},
)
# Otherwise each thread reserves 64 MiB of address space, and the JVM cannot name a file outside ASCII.
MACHINE_ENVIRONMENT = {"MALLOC_ARENA_MAX": "1", "LC_ALL": "C.UTF-8"}
COMPILER_CALLS, MACHINE_CALLS = system_calls(may_fork=True), system_calls(may_thread=True)
PROGRAM_CALLS = system_calls()


def carry_out(job: Job, folder: str) -> Report:
    os.chdir(folder)
    for name, content in job.files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")
    files = file_access(folder, job.readable)
    build = _build(job, files)
    if build.ending != Ending.FINISHED:
        return Report(build, [])
    for built in Path().iterdir():  # The linker may not change modes.
        if not built.is_symlink():
            built.chmod(0o700)

    passes: list[list[Run]] = []
    for number in range(job.passes):
        passes.append([])
        for case in range(len(job.cases)):
            passes[-1].append(_run(job, files, case, number))
            if passes[-1][-1].ending == Ending.OVER_LIMIT:
                return Report(build, passes)
    return Report(build, passes)


def _build(job: Job, files: Ruleset) -> Run:
    calls, environment = (MACHINE_CALLS, MACHINE_ENVIRONMENT) if job.threads > 1 else (COMPILER_CALLS, {})
    check: Callable[[], int]
    if job.build:
        path = f"{Path(job.build[0]).parent}:/usr/bin"
        check = partial(_execute, job.build, environment | job.environment | {"PATH": path, "TMPDIR": "."})
    else:
        check = partial(interpreter.check_syntax, job.files[job.source], job.source)
    limits = BUILD_LIMITS._replace(threads=job.threads)
    build = supervise(partial(confine, files, calls, limits, shifted=False), check, limits, "", STDERR)
    if trouble := MACHINE_TROUBLE.search(build.output):
        raise SandboxError(f"the compiler could not work: {trouble[1]}")
    if build.ending == Ending.FAILED and not re.search(job.rejection, build.output):
        raise SandboxError(f"the compiler could not work: {build.output.strip()[:200]}")
    return build


def _run(job: Job, files: Ruleset, case: int, number: int) -> Run:
    """One case, in the pass with this number."""
    stdin, call = job.cases[case]
    calls, environment = (MACHINE_CALLS, MACHINE_ENVIRONMENT) if job.threads > 1 else (PROGRAM_CALLS, {})
    body: Callable[[], int]
    if job.run:
        # Calls were built into the program, which is told which one to print the value of.
        command = (*job.run, str(case)) if call else job.run
        body = partial(_execute, command, environment | job.environment | ENVIRONMENTS[number])
    else:
        body = partial(interpreter.run_program, job.files[job.source], job.source, call, number)
    keep = interpreter.VALUE if call and job.source.endswith(".py") else STDOUT
    limits = Limits(
        job.cpu_seconds + job.startup_seconds, job.memory_mb + job.spare_mb, job.output_bytes, job.threads
    )
    run = supervise(partial(confine, files, calls, limits, shifted=number > 0), body, limits, stdin, keep)
    if run.ending != Ending.OVER_LIMIT and not run.output.startswith(job.greeting):
        raise SandboxError("the virtual machine did not start")
    return Run(
        run.ending, run.output.removeprefix(job.greeting), max(run.cpu_seconds - job.startup_seconds, 0)
    )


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
