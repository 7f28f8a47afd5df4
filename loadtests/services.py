"""The services against the embedded runtime, their latency under load, and what a second replica adds.

python -m loadtests.services COURSE [--only equality latency replicas cost]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import cohortsim
from cohortsim.remote.connection import Connection
from cohortsim.v1.services_pb2 import PredictRequest
from cohortsim.v1.services_pb2_grpc import PredictionServiceStub
from deploy.stack import Stack
from loadtests.faults import PIPELINE
from loadtests.scripted import ScriptedEndpoint, kind

CLIENTS, MODEL_SECONDS, LEARNERS = 4, 0.5, 1500
ENVIRONMENT = {"COHORTSIM_MODEL_CONCURRENCY": "4"}


def equality(stack, endpoint, folder):
    def simulate(name, *options):
        started, out = time.monotonic(), stack.folder / name
        command = [sys.executable, "-m", "cohortsim", "simulate", folder, "--out", out, *options]
        subprocess.run(command, check=True, capture_output=True, timeout=1800)
        return time.monotonic() - started, (out / "results.jsonl").read_bytes()

    (here, expected), (there, rows) = simulate("embedded"), simulate("served", "--server", stack.address())
    print(f"{len(rows.splitlines())} rows, equal: {rows == expected}")
    print(f"embedded {here:.0f} s, served {there:.0f} s, {there / here:.2f}x")
    return rows == expected and there <= 2 * here


def latency(stack, endpoint, folder):
    course, chance = cohortsim.read_course(folder), random.Random(0)
    tasks = list(course.tasks)[:5]
    with cohortsim.Client(stack.address()) as client, Connection(stack.address("prediction")) as direct:
        client.upload(course)
        method = PredictionServiceStub(direct.channel).Predict

        def predict(student, task, seed):
            direct.call(
                method, PredictRequest(course=course.name, student_id=student, task_ids=[task], seed=seed)
            )

        def attempt(student, task, seed):
            client.next_attempt(course.name, student, task, seed=seed)

        for call, times in ((predict, 1000), (attempt, 300)):
            pairs = [(student, task) for student in course.histories for task in tasks]
            warming, *_ = chance.sample(list(course.histories), 1)
            for task in tasks:
                call(warming, task, 7)
            # A repeated attempt is only looked up, so none is asked for twice.
            asked = (
                chance.choices(pairs, k=times)
                if call is predict
                else chance.sample(pairs, min(times, len(pairs)))
            )
            _report(call, asked)
    return True


def _report(call, pairs):
    def timed(pair):
        started = time.monotonic()
        call(*pair, 7)
        return time.monotonic() - started

    started = time.monotonic()
    with ThreadPoolExecutor(CLIENTS) as threads:
        p50, p99 = np.percentile(list(threads.map(timed, pairs)), [50, 99]) * 1000
    rate = len(pairs) / (time.monotonic() - started)
    print(f"{call.__name__}: {len(pairs)} calls, {rate:.0f}/s, p50 {p50:.0f} ms, p99 {p99:.0f} ms")


def replicas(stack, endpoint, folder):
    """Only refinement's model calls take time, and each replica may have four in flight.

    The learners are synthetic and the course is the Python sample, so that little else is left to wait for.
    """
    course = cohortsim.read_course(cohortsim.SAMPLE_COURSE)
    endpoint.script = lambda request: MODEL_SECONDS if kind(request) == "write" else None
    settings = cohortsim.Settings(model="openai:scripted", preset="paper", rounds=1)
    rates = []
    for name in ("refinement", "refinement:2"):
        stack.start_service(name)
        stack.wait_for_service(name)
        options = {"tasks": ["merge-bookings"], "server": stack.address(), "settings": settings}
        run = partial(cohortsim.simulate, replace(course, name=name), stack.folder / name, **options)
        run(learners=400, outcomes_only=True)  # Pays for the earlier stages.
        started = time.monotonic()
        rates.append(run(learners=400).summary.attempts / (time.monotonic() - started))
    stack.stop("refinement:2")
    print(f"attempts/s: {rates[0]:.2f} with one replica, {rates[1]:.2f} with two, {rates[1] / rates[0]:.2f}x")
    return rates[1] >= 1.7 * rates[0]


def cost(stack, endpoint, folder):
    """What each process spends on a cohort, after a small one has warmed it."""
    course, tasks = cohortsim.read_course(folder), 10

    def run(learners):
        cohortsim.simulate(
            course,
            stack.folder / "cost",
            learners=learners,
            tasks=list(course.tasks)[:tasks],
            server=stack.address(),
        )
        used = {name: _usage(stack.process(name)) for name in ("kafka", "ray", *PIPELINE)}
        return used, sum(file.stat().st_size for file in stack.folder.glob("kafka/cohortsim.*/*.log"))

    (before, smaller), (after, larger) = run(LEARNERS // 3), run(LEARNERS)
    attempts = LEARNERS * tasks
    for name, (cpu, memory) in after.items():
        print(
            f"{name}: {(cpu - before[name][0]) / attempts * 1000:.2f} ms of CPU an attempt, {memory >> 20} MB"
        )
    print(f"log: {(larger - smaller) / attempts:.0f} bytes an attempt")
    return True


def _usage(process):
    family = [process, *process.children(recursive=True)]
    return sum(sum(member.cpu_times()[:4]) for member in family), sum(
        member.memory_info().rss for member in family
    )


def main():
    parts = {part.__name__: part for part in (equality, latency, replicas, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        ScriptedEndpoint() as endpoint,
        Stack(folder, ENVIRONMENT | endpoint.environment) as stack,
    ):
        stack.up(PIPELINE)
        met = [parts[name](stack, endpoint, options.course) for name in options.only]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
