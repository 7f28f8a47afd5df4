"""Verified programs for a synthetic cohort, against compiling and testing each one on the same cores.

python -m loadtests.cohort_programs COURSE [--learners N] [--tasks N]
"""

import argparse
import asyncio
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import cohortsim
from cohortsim.concurrency import together
from cohortsim.judging.executor import Bench
from cohortsim.judging.grading import grade
from cohortsim.judging.sandbox.pool import Sandbox
from tests.independent import disagreements

LEAST_RATIO, LEAST_DISTINCT, LEAST_TRUE, MOST_MEGABYTES = 20, 0.3, 0.98, 2000


def timed(work):
    """What it returns, its seconds by the clock, and its processes' seconds of CPU."""
    started, spent = time.monotonic(), sum(os.times()[:4])
    return work(), time.monotonic() - started, sum(os.times()[:4]) - spent


def simulate(course, tasks, learners, out):
    """The whole command, from start-up, in an empty folder."""
    options = ["--out", out, "--learners", str(learners), "--tasks", ",".join(tasks)]
    command = [sys.executable, "-m", "cohortsim", "simulate", course, *options]
    subprocess.run(command, check=True, timeout=3600, stdout=subprocess.DEVNULL)


def sandboxed(course, rows):
    """How many rows get another verdict when each is compiled, and run once on every test."""

    async def differs(row):
        task = course.tasks[row["task_id"]]
        report = await sandbox.run(Bench(task).job(row["code"])._replace(passes=1))
        return grade(task, report).verdict != row["verdict"]

    async def each():
        return await together(map(differs, rows))

    with closing(Sandbox(cohortsim.Settings().workers)) as sandbox:
        return sum(asyncio.run(each()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course")
    parser.add_argument("--learners", type=int, default=10_000)
    parser.add_argument("--tasks", type=int, default=10, help="spread evenly over the course")
    parser.add_argument("--sample", type=int, default=400, help="how many programs are run again")
    options = parser.parse_args()
    course = cohortsim.read_course(options.course)
    names = list(course.tasks)
    tasks = sorted({names[place * len(names) // options.tasks] for place in range(options.tasks)})

    with tempfile.TemporaryDirectory() as out:
        _, seconds, cpu = timed(lambda: simulate(options.course, tasks, options.learners, out))
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        with Path(out, "results.jsonl").open() as lines:
            rows = [json.loads(line) for line in lines]
    verified = [row for row in rows if row["verified"]]
    # Simulated programs have no comments.
    distinct = len({"".join(row["code"].split()) for row in verified}) / len(rows)
    rate, megabytes = len(verified) / seconds, usage.ru_maxrss / 1024
    print(
        f"{len(rows)} programs in {seconds:.0f} s ({cpu:.0f} s of CPU),",
        f"{len(verified) / len(rows):.1%} verified, {rate:.0f} of those a second,",
        f"{distinct:.0%} distinct, {megabytes:.0f} MB in the largest process",
        flush=True,
    )

    sample = random.Random(0).sample(verified, min(options.sample, len(verified)))
    graders = {
        "the sandbox": timed(lambda: sandboxed(course, sample)),
        "a second grader": timed(lambda: len(disagreements(options.course, sample))),
    }
    for name, (wrong, took, _) in graders.items():
        print(f"singly in {name}: {len(sample) / took:.1f} a second, {wrong} of {len(sample)} differ")
    ratio = rate * min(took for _, took, _ in graders.values()) / len(sample)
    true = 1 - max(wrong for wrong, _, _ in graders.values()) / len(sample)
    # Other work on the machine disturbs this one less.
    by_cpu = len(verified) / cpu * graders["the sandbox"][2] / len(sample)
    print(f"{ratio:.1f}x the faster of those by the clock, and {by_cpu:.1f}x the sandbox by CPU time")
    sys.exit(
        ratio < LEAST_RATIO or distinct < LEAST_DISTINCT or true < LEAST_TRUE or megabytes > MOST_MEGABYTES
    )


if __name__ == "__main__":
    main()
