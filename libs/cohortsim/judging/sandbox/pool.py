"""Sandbox workers on every core, started when first needed."""

import asyncio
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE, Popen

from cohortsim.errors import SandboxError
from cohortsim.judging.sandbox.jobs import Job, Report, Run


class Sandbox:
    def __init__(self, workers: int) -> None:
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="sandbox")
        self._workers: dict[int, Popen[str]] = {}

    async def run(self, job: Job) -> Report:
        """Raises SandboxError if the sandbox, and not the program, went wrong."""
        if sys.platform != "linux":
            raise SandboxError(f"there is no sandbox for {sys.platform}")
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._run, job)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        while self._workers:
            _stop(self._workers.popitem()[1])

    def _run(self, job: Job) -> Report:
        thread = threading.get_ident()
        worker = self._workers[thread] = self._workers.get(thread) or _start()
        assert worker.stdin
        assert worker.stdout
        with suppress(BrokenPipeError):
            print(json.dumps(job), file=worker.stdin, flush=True)
        if not (line := worker.stdout.readline()):
            raise SandboxError(f"a sandbox worker stopped: {_stop(self._workers.pop(thread)) or 'killed'}")
        reply = json.loads(line)
        if "fault" in reply:
            raise SandboxError(reply["fault"])
        build, passes = reply["report"]
        return Report(Run(*build), [[Run(*run) for run in runs] for runs in passes])


def _start() -> Popen[str]:
    environment = {
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
        **{name: os.environ[name] for name in ("TMPDIR", "LD_LIBRARY_PATH") if name in os.environ},
    }
    command = [sys.executable, "-B", "-P", "-m", "cohortsim.judging.sandbox.worker"]
    # In its own session, so that Ctrl-C is ours to handle. It leaves when its input closes.
    return Popen(
        command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, text=True, start_new_session=True
    )


def _stop(worker: Popen[str]) -> str:
    """Returns the worker's last words."""
    return worker.communicate()[1].strip().rpartition("\n")[2]
