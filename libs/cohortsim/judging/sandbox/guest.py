"""What a task's own interpreter runs, inside the sandbox: `guest.py ACTION SOURCE [TEST_FILE...] [CASE]`.

It is copied there with interpreter.py, and must work on any Python from 3.8. A suite reports each test as a
line of JSON when it starts and when it ends, so that a run that is stopped still says where.
"""

# ruff: noqa: N802
from __future__ import annotations

import importlib
import json
import os
import random
import sys
import unittest
from pathlib import Path
from typing import Any

PYTEST_OPTIONS = (
    "-q --tb=no --assert=plain --rootdir=. --confcutdir=. --basetemp=.temporary -p no:cacheprovider"
)
REPORTS = 3  # interpreter.VALUE


def report(test: str, verdict: str) -> None:
    """With no test, it is about the suite: `correct` says that every test was found and run."""
    os.write(REPORTS, f"{json.dumps([test, verdict])}\n".encode())


def verdict_of(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "limit_exceeded"
    # `Failed` is pytest's word for an exception that should have been raised.
    is_check = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
    return "wrong_answer" if is_check else "runtime_error"


class PytestWatcher:
    def __init__(self) -> None:
        self.errors: dict[str, str] = {}
        self.verdict = "correct"

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.verdict = "correct"
        report(nodeid, "")

    def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
        if call.excinfo:
            self.errors.setdefault(item.nodeid, verdict_of(call.excinfo.value))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.verdict = self.errors.get(report.nodeid, "wrong_answer")

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        report(nodeid, self.verdict)


class UnittestWatcher(unittest.TestResult):
    def startTest(self, test: Any) -> None:
        report(test.id(), "")
        self.verdict = "correct"

    def stopTest(self, test: Any) -> None:
        report(test.id(), self.verdict)

    def addError(self, test: Any, err: Any) -> None:
        self.verdict = verdict_of(err[1])
        report(test.id(), self.verdict)  # A class's set-up can fail outside any test.

    def addFailure(self, test: Any, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.verdict = "wrong_answer"


def run_pytest(files: list[str]) -> bool:
    import pytest

    return pytest.main([*PYTEST_OPTIONS.split(), "--maxfail=0", *files], plugins=[PytestWatcher()]) in (0, 1)


def run_unittest(files: list[str]) -> bool:
    sys.path[1:1] = [str(Path(file).parent.resolve()) for file in files]
    modules = [importlib.import_module(file[:-3].replace("/", ".")) for file in files]
    unittest.TestSuite(map(unittest.defaultTestLoader.loadTestsFromModule, modules)).run(UnittestWatcher())
    return True


def main(action: str, source: str, *rest: str) -> int:
    interpreter: Any = importlib.import_module("interpreter")
    sys.path[0:1] = dict.fromkeys([str(Path.cwd()), str(Path(source).parent.resolve())])
    del sys.modules["interpreter"]  # A course may have a module of that name.
    seed, program = int(os.environ.get("SEED", "0")), Path(source).read_text(encoding="utf-8")
    if action == "check":
        return int(interpreter.check_syntax(program, source))
    if action == "run":
        call = json.loads(Path(__file__).with_name("calls.json").read_bytes())[int(rest[0])] if rest else ""
        return int(interpreter.run_program(program, source, call, seed))
    random.seed(seed)
    if (run_pytest if action == "pytest" else run_unittest)(list(rest[:-1])):
        report("", "correct")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
