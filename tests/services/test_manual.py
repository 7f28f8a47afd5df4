"""Runs the manual's `cohortsim` commands, page by page, with small stand-ins for the reader's own things."""

import json
import re
import shlex
import subprocess
from contextlib import ExitStack

import pytest

from cohortsim import SAMPLE_COURSE, simulate
from deploy.stack import is_free
from tests.support import ROOT, cohortsim_command, command, read_rows, until, write_course


def commands(page):
    script = "\n".join(re.findall(r"(?s)```sh\n(.*?)```", page.read_text())).replace("\\\n", "")
    return re.findall(r"(?m)^(?:\.venv/bin/)?cohortsim (.*)", script)


PAGES = [page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))] if commands(page)]


@pytest.fixture
def stand_ins(stack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tasks = read_rows(SAMPLE_COURSE / "tasks.jsonl")
    rows = [row for row in read_rows(SAMPLE_COURSE / "submissions.jsonl") if row["student_id"] <= "s03"]
    write_course(tmp_path / "my-course", tasks, rows)
    (student := tmp_path / "paper-java-cpp" / "java_1").mkdir(parents=True)
    for part in ("train", "test"):
        record = {
            "problem_id": part,
            "question": "Add.",
            "program": "class Main {}",
            "error_desc": "No error.",
        }
        (student / f"{part}.json").write_text(json.dumps([record]))
    return {
        r"\[.*\]": "",
        r"COURSE_NAME|COURSE|libs/cohortsim/sample/python-basics": "my-course",
        r"\bID\b": "s01",
        r"SPEC|openai:NAME|(?<=--model )local": "openai:scripted",
        r"HOST:PORT|127.0.0.1:50051": stack.address(),
        r"^(runs|dead-letters) .*": rf"\g<0> --server {stack.address()}",
        r"8765": str(stack.port("example")),
        r"--seconds 30 --max-p95-ms 200": "--seconds 1 --authors 1",
        r"^evaluate my-course": r"\g<0> --students 1",
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_commands_run(page, stand_ins, stack):
    if page.stem == "runbook":
        for server in (None, stack.address()):
            simulate("my-course", "DIR", outcomes_only=True, server=server)
    with ExitStack() as background:
        for line in commands(page):
            for pattern, replacement in stand_ins.items():
                line = re.sub(pattern, replacement, line)
            arguments = shlex.split(line, comments=True)
            if arguments[-1] == "&":
                background.callback(
                    background.enter_context(subprocess.Popen(command(*arguments[:-1]))).terminate
                )
                until(lambda: not is_free(stack.port("example")))
            else:
                done = cohortsim_command(*arguments)
                assert done.returncode == 0, f"{line}\n{done.stderr}"
