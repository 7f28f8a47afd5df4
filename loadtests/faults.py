"""Kills parts of the system during runs, and checks that nothing is lost, doubled, changed or paid twice.

python -m loadtests.faults [--faults 50] [--seed 0]
"""

import argparse
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count, cycle, islice
from unittest import mock

import psutil

import cohortsim
from cohortsim.v1.services_pb2 import RUN_STATE_DONE, RUN_STATE_RUNNING, StreamResultsRequest
from cohortsim.v1.services_pb2_grpc import RunsServiceStub
from deploy.stack import Stack
from loadtests.scripted import ScriptedEndpoint

PIPELINE = ("runs", "graph", "mapping", "prediction", "refinement", "judging")
FAULTS = (*PIPELINE, "actor", "broker", "add replica", "remove replica")
# Short sessions, so that a dead replica is missed quickly.
ENVIRONMENT = {"COHORTSIM_KAFKA_SESSION_SECONDS": "3", "COHORTSIM_MODEL_CONCURRENCY": "4"}
# A reply is in flight until it is durable, and an actor outlives its owner by a moment.
GRACE_SECONDS = 1.0
RUN_SECONDS = 300


class Drill:
    """Each run is of the same course under a new name, so that nothing is cached and the rows are known."""

    def __init__(self, stack, endpoint, seed, students=12, latency=0.4):
        self.stack, self.endpoint, self.latency, self.chance = stack, endpoint, latency, random.Random(seed)
        sample = cohortsim.read_course(cohortsim.SAMPLE_COURSE)
        self.course = replace(sample, histories=dict(islice(sample.histories.items(), students)))
        self.settings = cohortsim.Settings(model="openai:scripted")
        self.names = (f"drill-{seed}-{time.time_ns()}-{number}" for number in count())
        self.second, self.tally = None, Counter()
        with tempfile.TemporaryDirectory() as out, mock.patch.dict(os.environ, endpoint.environment):
            self.expected = list(cohortsim.simulate(self.course, out, settings=self.settings).results())

    def survive(self, faults):
        """A fault counts only if it strikes while a run is going."""
        faults = list(faults)
        with cohortsim.Client(self.stack.address(), settings=self.settings) as client:
            while faults:
                self._one_run(client, faults)
        return self.tally

    def _one_run(self, client, faults):
        sent, kills = defaultdict(list), []

        def note(request):
            sent[json.dumps(request)].append(time.monotonic())
            return self.latency

        self.endpoint.script, course = note, replace(self.course, name=next(self.names))
        client.upload(course)
        run, give_up_at = client.start(course.name).run, time.monotonic() + RUN_SECONDS
        while (state := next(client.watch(course.name, run)).state) == RUN_STATE_RUNNING:
            assert time.monotonic() < give_up_at, "the run is stuck"
            time.sleep(self.chance.uniform(0, 2))
            if faults and next(client.watch(course.name, run)).state == RUN_STATE_RUNNING:
                self._strike(faults.pop(0), kills)
                give_up_at = time.monotonic() + RUN_SECONDS
        assert state == RUN_STATE_DONE, client.dead_letters(course.name)
        # Straight from the stream, since the client itself would hide a doubled row.
        replies = client.stream(
            RunsServiceStub(client.channel).StreamResults, StreamResultsRequest(course=course.name, run=run)
        )
        assert [cohortsim.Result.of(row) for reply in replies for row in reply.results] == self.expected
        wasted = [moment for moments in sent.values() for moment in moments[:-1]]
        for moment in wasted:
            assert any(-GRACE_SECONDS <= kill - moment <= self.latency + GRACE_SECONDS for kill in kills), (
                "paid twice"
            )
        self.tally.update(
            {"runs": 1, "rows": len(self.expected), "calls": len(sent), "paid again": len(wasted)}
        )

    def _strike(self, fault, kills):
        stack = self.stack
        print(f"{time.strftime('%X')} {fault}", flush=True)
        self.tally["faults"] += 1
        if fault == "add replica":
            self.second = f"{self.chance.choice(['refinement', 'graph', 'prediction', 'judging'])}:2"
            stack.start_service(self.second)
            stack.wait_for_service(self.second)
        elif fault == "remove replica":
            stack.stop(self.second)
        elif fault == "actor":
            actors = [p for p in stack.process("ray").children(recursive=True) if "BeamActor" in _title(p)]
            kills.append(time.monotonic())
            self.chance.choice(actors).kill()
        elif fault == "broker":
            stack.stop("kafka", kill=True)
            stack.start_broker()
            stack.wait_for_broker()
        else:
            kills.append(time.monotonic())
            stack.stop(fault, kill=True)
            stack.start_service(fault)
            stack.wait_for_service(fault)


def _title(process):
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


def schedule(count, seed):
    """Each fault in turn, in a new order every time round. A replica is always added before it is removed."""
    chance, faults = random.Random(seed), []
    while len(faults) < count:
        turns = cycle(["add replica", "remove replica"])
        faults += [
            next(turns) if "replica" in fault else fault for fault in chance.sample(FAULTS, len(FAULTS))
        ]
    return faults[:count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    folder = tempfile.mkdtemp(prefix="cohortsim-drill-")
    print(f"Logs are in {folder}", file=sys.stderr)
    with ScriptedEndpoint() as endpoint, Stack(folder, ENVIRONMENT | endpoint.environment) as stack:
        drill = Drill(stack.up(PIPELINE), endpoint, options.seed, students=30)
        print(
            "No row was lost, doubled or changed:",
            dict(drill.survive(schedule(options.faults, options.seed))),
        )
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
