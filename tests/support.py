"""Helpers that tests share."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from cohortsim.v1.course_pb2 import Submission, Task, Test

ROOT = Path(__file__).parents[1]
REAL_DATA = Path(os.environ.get("COHORTSIM_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
TOKEN = "test-token"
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
    return subprocess.run(
        command(*arguments), capture_output=True, text=True, env=os.environ | environment, timeout=600
    )


def task(language="python", tests=({"input": "", "expected_output": "ok\n"},), **fields):
    cases = [Test(id=f"t{number}", **test) for number, test in enumerate(tests)]
    defaults = {"task_id": "task", "cpu_seconds": 1, "memory_mb": 512, "comparison": "exact"}
    return Task(language=language, tests=cases, **defaults | fields)


def submission(code, verdict="correct", task_id="task", student_id="s", **fields):
    return Submission(student_id=student_id, task_id=task_id, code=code, verdict=verdict, **fields)


def tool(name):
    """Its path, from the folder that .ci/tools fills or from PATH."""
    folders = os.pathsep.join([str(ROOT / ".tools" / "bin"), os.environ["PATH"]])
    return shutil.which(name, path=folders) or missing_tool(f"{name} is not installed; .ci/tools fetches it")


def certificates(folder):
    """A self-signed certificate for 127.0.0.1, which serves as its own authority."""
    cert, key, both = (folder / f"{name}.pem" for name in ("cert", "key", "both"))
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-days", "2"]
    names = ["-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
    subprocess.run(
        [tool("openssl"), *request, *names, "-keyout", key, "-out", cert], check=True, capture_output=True
    )
    both.write_text(key.read_text() + cert.read_text())
    return SimpleNamespace(cert=cert, key=key, both=both)


def until(condition, seconds=90):
    give_up_at = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up_at, "waited too long"
        time.sleep(0.1)
    return result
