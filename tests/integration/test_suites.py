"""Tasks that bring their own files, suite or interpreter."""

import asyncio
import shutil
import sys
import venv

import pytest

from cohortsim import InputError, simulate
from cohortsim.course.rows import TaskRow, checked
from cohortsim.events.envelope import Scope
from cohortsim.judging.checks import check_task
from tests.support import missing_tool, write_course

RIGHT = """from helpers.units import SCALE

def scaled(n):
    if n < 0:
        raise ValueError(n)
    return n * SCALE
"""
HELPERS = {"helpers/units.py": "SCALE = int(open('scale.txt').read())\n", "scale.txt": "3"}
SUITES = {
    "pytest": """
import pytest
from maths import scaled

@pytest.mark.parametrize("n", [0, 2])
def test_value(n, tmp_path, capsys):
    (tmp_path / "note").write_text("x")
    assert scaled(n) == 3 * n

def test_negative():
    with pytest.raises(ValueError):
        scaled(-1)

@pytest.mark.xfail
def test_wish():
    assert False
""",
    "unittest": """
import unittest
from maths import scaled

class Scaled(unittest.TestCase):
    def test_a_zero(self):
        self.assertEqual(scaled(0), 0)

    def test_b_two(self):
        with self.subTest():
            self.assertEqual(scaled(2), 6)

    def test_c_negative(self):
        self.assertRaises(ValueError, scaled, -1)

    @unittest.expectedFailure
    def test_d_wish(self):
        self.fail()
""",
}
IDS = {
    "pytest": [f"tests/test_it.py::test_{name}" for name in ("value[0]", "value[2]", "negative", "wish")],
    "unittest": [f"tests.test_it.Scaled.test_{name}" for name in ("a_zero", "b_two", "c_negative", "d_wish")],
}


def fields(runner, **changes):
    return {
        "task_id": "scale",
        "language": "python",
        "statement": "Scale it.",
        "reference_solution": RIGHT,
        "solution_file": "maths.py",
        "files": HELPERS | ({"tests/test_it.py": SUITES[runner]} if runner else {}),
    } | changes


@pytest.fixture
def check(executor):
    return lambda row: asyncio.run(check_task(executor, Scope("tests"), checked(TaskRow, row).message(), []))


@pytest.mark.parametrize("runner", SUITES)
def test_a_suites_ids_become_failed_tests(check, execute, runner):
    ready, ids = check(fields(runner)), IDS[runner]
    assert (ready.problem, ready.task.test_ids) == ("", ids)
    programs = {
        RIGHT + "print('noise')": ("correct", []),
        RIGHT.replace("n * SCALE", "n * 2"): ("wrong_answer", [ids[1]]),
        RIGHT.replace("raise", "return"): ("wrong_answer", [ids[2]]),
        RIGHT.replace("n * SCALE", "n * n * SCALE // n"): ("runtime_error", [ids[0]]),
        RIGHT.replace("    return", "    while n: pass\n    return"): ("limit_exceeded", [ids[1]]),
        RIGHT.replace("scaled", "other"): ("runtime_error", ids),
        "raise SystemExit(0)": ("runtime_error", ids),
        "def scaled(": ("compile_error", []),
    }
    assert [(ran.verdict, ran.failed_tests) for ran in execute(ready.task, *programs)] == list(
        programs.values()
    )


def test_a_suite_is_confined_too(check, tmp_path):
    (tmp_path / "private").write_text("x")
    suite = f"""
import os, pytest, socket

@pytest.mark.parametrize("reach", [lambda: open({str(tmp_path / "private")!r}), socket.socket, os.fork])
def test_walls(reach):
    pytest.raises(PermissionError, reach)
"""
    ready = check(fields(None, files={"test_walls.py": suite}, reference_solution="pass"))
    assert (ready.problem, len(ready.task.test_ids)) == ("", 3)


def test_helper_files_serve_plain_tests(check):
    assert check(fields(None, tests=[{"id": "t", "call": "scaled(2)"}])).task.tests[0].expected_output == "6"


def test_a_task_may_name_its_interpreter(check, tmp_path):
    venv.create(tmp_path, symlinks=True)
    (next(tmp_path.glob("lib/*/site-packages")) / "course_library.py").write_text("NAME = 'own'")
    python = str(tmp_path / "bin" / "python")
    tests = [{"id": "call", "call": "NAME"}, {"id": "input", "input": "hi"}]
    program = "from course_library import NAME\nif __name__ == '__main__':\n    print(input())\n"
    ready = check(fields(None, interpreter=python, tests=tests, reference_solution=program))
    assert [test.expected_output for test in ready.task.tests] == ["'own'", "hi\n"]
    assert "cannot import pytest" in check(fields("pytest", interpreter=python)).problem
    assert "python3.99, is not installed" in check(fields("pytest", interpreter="python3.99")).problem


def test_the_systems_python_runs_a_suite(check):
    python = shutil.which("python3", path="/usr/bin") or missing_tool("there is no /usr/bin/python3")
    assert python != sys.executable
    assert check(fields("unittest", interpreter=python)).task.test_ids == IDS["unittest"]


@pytest.mark.parametrize(
    "changes",
    [
        {"files": {"../x.py": ""}},
        {"solution_file": "/x.py"},
        {"interpreter": "/bin/sh"},
        {"test_files": "no.py"},
    ],
)
def test_names_are_checked(changes):
    with pytest.raises(InputError, match=next(iter(changes)).replace("test_files", "not in `files`")):
        checked(TaskRow, fields("pytest", **changes))


def test_a_course_graded_by_a_suite_is_simulated_and_verified(executor, tmp_path):
    wrong = RIGHT.replace("n * SCALE", "n + SCALE")
    rows = [
        {"student_id": f"s{n}", "task_id": "scale", "order": order, "code": code, "verdict": verdict}
        for n in range(8)
        for order, (code, verdict) in enumerate([(wrong, "wrong_answer"), (RIGHT, "correct")][n % 2 :])
    ]
    course = write_course(tmp_path / "course", [fields("unittest")], rows)
    results = list(
        simulate(course, tmp_path / "out", targets=[(f"s{n}", "scale") for n in range(8)]).results()
    )
    assert all(row.verified and "def scaled(" in row.code for row in results)
    assert {row.verdict for row in results} > {"correct"}
    assert set() < {test for row in results for test in row.failed_tests} <= set(IDS["unittest"])
