"""Times each job as a command, as a Python call and through the services, on a small and a large input.

python -m loadtests.interfaces COURSE QUESTIONS

Every timing starts from an empty folder and a new name, so nothing is reused. The Python call is timed in a
process that has done its imports; the command and the RPC include start-up.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count, islice
from pathlib import Path

import cohortsim
from deploy.stack import Stack

QUESTIONS = 200
_names = (f"input{number}" for number in count())


def seconds(work, *arguments, **options):
    started = time.monotonic()
    work(*arguments, **options)
    return f"{time.monotonic() - started:.2f}"


def command(*arguments):
    subprocess.run(
        [sys.executable, "-m", "cohortsim", *map(str, arguments)],
        check=True,
        capture_output=True,
        timeout=900,
    )


def jobs(stack, course, questions):
    """Each row's timings: command, Python, and the command with --server."""
    folder, served = stack.folder, ["--server", stack.address()]

    def new():
        return folder / next(_names)

    def copy():
        return shutil.copytree(course, new())

    out = new()
    for name, options, keywords in (
        ("simulate", ["--learners", 1000, "--outcomes-only"], {"learners": 1000, "outcomes_only": True}),
        ("evaluate", ["--students", 1, "--outcomes-only"], {"students": 1, "outcomes_only": True}),
    ):
        yield (
            name,
            [
                seconds(command, name, course, "--out", out / name, *options),
                seconds(getattr(cohortsim, name), course, new(), **keywords),
                seconds(command, name, copy(), "--out", new(), *options, *served),
            ],
        )
    done = out / "simulate"
    row = next(cohortsim.replay(done).results())
    for name, arguments in (("explain", [row.student_id, row.task_id]), ("replay", [])):
        yield (
            name,
            [seconds(command, name, done, *arguments), seconds(getattr(cohortsim, name), done, *arguments)],
        )
    yield (
        "export",
        [
            seconds(command, "export", done, "--out", f"{new()}.csv"),
            seconds(cohortsim.export, done, f"{new()}.csv"),
        ],
    )
    yield (
        "forget",
        [
            seconds(command, "forget", course.name, "--whole-course", "--out", done),
            seconds(cohortsim.forget, course.name, whole_course=True, out=out / "evaluate"),
        ],
    )
    yield (
        "curriculum compare",
        [
            seconds(command, "curriculum", "compare", course, "--out", new(), "--no-sweep"),
            seconds(cohortsim.compare, course, new(), sweep=False),
        ],
    )
    for name, service in (("compile", "cac-teacher"), ("solve", "cac-agent")):
        bases = [folder / f"{out.name}-{way}.jsonl" for way in range(3)]
        yield (
            f"cac {name}",
            [
                seconds(command, "cac", name, questions, "--kb", bases[0], "--out", new()),
                seconds(getattr(cohortsim, f"cac_{name}"), questions, bases[1], new()),
                seconds(
                    command,
                    "cac",
                    name,
                    questions,
                    "--kb",
                    bases[2],
                    "--out",
                    new(),
                    "--server",
                    stack.address(service),
                ),
            ],
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("questions", type=Path)
    options = parser.parse_args()
    print("--help", min(seconds(command, "--help") for _ in range(5)), flush=True)
    with tempfile.TemporaryDirectory() as folder, Stack(folder) as stack, options.questions.open() as lines:
        (bank := Path(folder, "questions.jsonl")).write_text("".join(islice(lines, QUESTIONS)))
        stack.up()
        for size, inputs in (
            ("small", (cohortsim.SAMPLE_COURSE, cohortsim.SAMPLE_BANK)),
            ("large", (options.course.resolve(), bank)),
        ):
            for name, timings in jobs(stack, *inputs):
                print(size, name, *timings, sep="\t", flush=True)


if __name__ == "__main__":
    main()
