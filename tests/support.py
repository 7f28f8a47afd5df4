"""Helpers that tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cohortsim.v1.course_pb2 import Submission, Task, Test

REAL_DATA = Path(os.environ.get("COHORTSIM_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
STRICT_C = ["-Wall", "-Wextra", "-Werror", "-ansi", "-pedantic"]


def missing_tool(why):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


def real_data(name):
    if not (REAL_DATA / name).exists():
        pytest.skip(f"the {name} data set is not shipped; set COHORTSIM_TEST_DATA to a folder that holds it")
    return REAL_DATA / name


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_course(folder, tasks, submissions):
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in (("tasks", tasks), ("submissions", submissions)):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def command(*arguments):
    return [sys.executable, "-m", "cohortsim", *map(str, arguments)]


def cohortsim_command(*arguments, **environment):
    return subprocess.run(command(*arguments), capture_output=True, text=True, env=os.environ | environment)


def task(language="python", tests=({"input": "", "expected_output": "ok\n"},), **fields):
    cases = [Test(id=f"t{number}", **test) for number, test in enumerate(tests)]
    defaults = {"task_id": "task", "cpu_seconds": 1, "memory_mb": 512, "comparison": "exact"}
    return Task(language=language, tests=cases, **defaults | fields)


def submission(code, verdict="correct", task_id="task", student_id="s", **fields):
    return Submission(student_id=student_id, task_id=task_id, code=code, verdict=verdict, **fields)
