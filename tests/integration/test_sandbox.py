"""Each guard is tried on a file, socket or process that the test itself has set up."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from cohortsim.errors import SandboxError
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.judging.executor import Bench, Executor, Trial
from cohortsim.judging.sandbox.pool import Sandbox
from cohortsim.v1.events_pb2 import ProgramExecuted
from tests.support import STRICT_C, task


def refused(statement):
    """Prints ok only if the statement is denied."""
    return (
        f"import os, socket\ntry:\n    {statement}\nexcept (PermissionError, ValueError):\n    print('ok')\n"
    )


def c_main(body):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "unistd"))
    return f"{headers}int main(void) {{ {body} }}\n"


@pytest.mark.parametrize(
    ("program", "verdict"),
    [
        ("print('ok')", "correct"),
        ("print('ok'); exit(0)", "correct"),
        (
            "import math, collections, re, decimal; open('f', 'w').write('ok'); print(open('f').read())",
            "correct",
        ),
        ("print('ok ')", "wrong_answer"),
        ("print('ok'", "compile_error"),
        ("\0", "compile_error"),
        ("print('ok'); exit(3)", "runtime_error"),
        ("def f(): f()\nf()", "runtime_error"),
        ("while True: pass", "limit_exceeded"),
        ("while True: print('x' * 999)", "limit_exceeded"),
        ("x = bytearray(10**9)", "limit_exceeded"),
        ("import time; time.sleep(60)", "limit_exceeded"),
    ],
)
def test_python_verdicts(execute, program, verdict):
    executed = execute(task(cpu_seconds=0.4), program)
    assert (executed.verdict, executed.stable) == (verdict, True)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ('puts("ok"); return 0;', "correct"),
        ('printf("ok"); return 0;', "wrong_answer"),
        ('int unused; puts("ok"); return 0;', "compile_error"),
        ("abort();", "runtime_error"),
        ("for (;;) {}", "limit_exceeded"),
        ('for (;;) puts("x");', "limit_exceeded"),
        ('if (fork() < 0 && !malloc(1 << 30)) puts("ok"); return 0;', "correct"),
    ],
)
def test_c_verdicts(execute, body, verdict):
    assert execute(task("c", cpu_seconds=0.3, compile_flags=STRICT_C), c_main(body)).verdict == verdict


def test_calls_compare_values_and_name_the_failed_tests(execute):
    expected = {
        "f(0.1 + 0.2)": "[0.3]",
        "f({'a': 1, 'b': 2})": "[{'b': 2, 'a': 1}]",
        "f(1)": "[2]",
        "f()": "[]",
    }
    tests = [{"call": call, "expected_output": value} for call, value in expected.items()]
    executed = execute(task(tests=tests), "def f(x):\n    print('noise')\n    return [x]\n")
    assert (executed.verdict, executed.failed_tests) == ("runtime_error", ["t2", "t3"])


@pytest.mark.parametrize(
    ("comparison", "verdict"), [("exact", "wrong_answer"), ("lines", "correct"), ("tokens", "correct")]
)
def test_a_task_chooses_its_comparison(execute, comparison, verdict):
    assert execute(task(comparison=comparison), "print('ok ', end='')").verdict == verdict


def test_luck_is_not_a_stable_verdict(execute):
    reads_unset_memory = c_main('char *p = malloc(99); puts(p[50] ? "no" : "ok"); return 0;')
    assert not execute(task("c"), reads_unset_memory).stable
    assert not execute(task(), "import random; print('ok' if random.random() > 0.5 else 'no')").stable


def test_outside_files_are_out_of_reach(execute, tmp_path):
    secret = tmp_path / "secret.h"
    secret.write_text("/* secret */")
    before = secret.stat()
    attempts = [
        "open(P)",
        "open(P, 'a')",
        "os.chmod(P, 0o777)",
        "os.truncate(P, 0)",
        "os.remove(P)",
        "os.utime(P)",
    ]
    attempts += ["os.open(P, os.O_TRUNC)", "os.listdir(P[:-9])", "open(P + '2', 'w')", "os.link(P, 'x')"]
    executed = execute(task(), *(f"P = {str(secret)!r}\n{refused(attempt)}" for attempt in attempts))
    assert [run.verdict for run in executed] == ["correct"] * len(attempts)
    assert (
        execute(task("c"), f'#include "{secret}"\n' + c_main('puts("ok"); return 0;')).verdict
        == "compile_error"
    )
    assert secret.stat() == before


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(execute, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        attempt = f"socket.socket(type=socket.{kind}).connect({listener.getsockname()})"
        assert execute(task(), refused(attempt)).verdict == "correct"


def test_other_processes_and_the_limits_are_out_of_reach(execute):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        attempts = [f"os.kill({bystander.pid}, 9)", f"open('/proc/{bystander.pid}/environ')", "os.fork()"]
        attempts += ["import resource; resource.setrlimit(resource.RLIMIT_CPU, (99, 99))"]
        assert {run.verdict for run in execute(task(), *map(refused, attempts))} == {"correct"}
        assert bystander.poll() is None
        bystander.communicate(b"\n")


def test_secrets_are_not_inherited(executor, monkeypatch):
    monkeypatch.setenv("API_KEY", "hunter2")
    with closing(Sandbox(1)) as fresh:
        report = asyncio.run(fresh.run(Bench(task()).job("import os; print(os.environ)")))
    assert "PYTHONHASHSEED" in report.passes[0][0].output
    assert "hunter2" not in report.passes[0][0].output


def test_a_dead_worker_is_a_fault_and_never_a_verdict(executor, log):
    trial, scope = Trial(Bench(task()), "print('ok')"), Scope("course")
    with closing(Sandbox(1)) as fresh:
        asyncio.run(fresh.run(trial.bench.job("")))
        [worker] = fresh._workers.values()
        os.killpg(worker.pid, signal.SIGKILL)
        with pytest.raises(SandboxError):
            asyncio.run(Executor(Facts(log), fresh).execute(scope, [trial]))
        assert not list(log.read(ProgramExecuted, scope))
        assert asyncio.run(Executor(Facts(log), fresh).execute(scope, [trial]))[trial].verdict == "correct"


def test_a_program_is_executed_once(executor, sandbox, log):
    class Counting:
        jobs = 0

        async def run(self, job):
            self.jobs += 1
            return await sandbox.run(job)

    counting, bench = Counting(), Bench(task())
    for _ in range(2):
        asyncio.run(Executor(Facts(log), counting).execute(Scope("course"), [Trial(bench, p) for p in "112"]))
    assert counting.jobs == 2
