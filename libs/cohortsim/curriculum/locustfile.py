"""The Locust side of `curriculum drive`. Locust patches its process, so nothing else imports this."""

import os
import time
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from locust import FastHttpUser, events, task
from locust.env import Environment
from locust.runners import WorkerRunner
from locust.stats import StatsEntry
from pydantic import BaseModel, ValidationError

from cohortsim.curriculum.load import PLAN, TIMED_OUT, Endpoint, LoadReport, Plan
from cohortsim.curriculum.prepared import Learner, PreparedCohort
from cohortsim.curriculum.protocol import ATTEMPTS, NEXT, NextTask, NextTaskRequest

LATE_SECONDS, LATE_SHARE = 0.1, 0.05

plan, cohort = Plan.model_validate_json(os.environ[PLAN]), PreparedCohort.load(".")
rate = plan.rate or plan.learners / cohort.mean_seconds
period, numbers, ramp = plan.learners / rate, count(), dict[str, int]()

wakings: Counter[str] = Counter()


class Pace:
    """Scales think times, so that their mean is the period whichever tasks the service sets."""

    thoughts, seconds = 50, 50 * cohort.mean_seconds

    @classmethod
    def of(cls, seconds: float) -> float:
        cls.thoughts, cls.seconds = cls.thoughts + 1, cls.seconds + seconds
        return period * seconds * cls.thoughts / cls.seconds


class Student(FastHttpUser):
    """One place in the cohort. When its learner leaves or finishes, a new one takes it."""

    network_timeout = connection_timeout = plan.timeout
    insecure = False

    @task
    def study(self) -> None:
        learner = self._enrol()
        # They start part of the way through a thought, so that the load is steady from the first second.
        due, part = time.monotonic(), cohort.longer_by_chance * Random(learner.id).random()
        while True:
            reply = self._post(NEXT, NextTaskRequest(learner_id=learner.id))
            if reply and reply.task_id is None and learner.attempts:
                learner = self._enrol()
                continue
            attempt = learner.attempt(reply.task_id) if reply and reply.task_id else None
            # A slow reply eats into the thought, so that it does not lighten the load.
            due, part = due + (part * Pace.of(attempt.seconds) if attempt else period), 1.0
            _sleep_until(due)
            if attempt:
                self._post(ATTEMPTS, attempt)
            if learner.left:
                learner = self._enrol()

    def _enrol(self) -> Learner:
        worker = max(0, self.environment.runner.worker_index)
        return cohort.learner(next(numbers) * max(1, plan.workers) + worker, plan.prefix)

    def _post(self, path: str, body: BaseModel) -> NextTask | None:
        """A reply's own words are never kept: they could quote a program."""
        data, headers = body.model_dump_json(ensure_ascii=True), dict(plan.headers)
        with self.client.post(
            path, data=data, headers=headers, name=path, allow_redirects=False, catch_response=True
        ) as response:
            error = getattr(response, "error", None)
            if not response.status_code:
                error = getattr(error, "original", error)
                fault = TIMED_OUT if isinstance(error, TimeoutError) else type(error).__name__
            elif response.status_code // 100 != 2:
                fault = f"HTTP {response.status_code}"
            elif path == NEXT and (reply := _next_task(response.content or b"")):
                return reply
            elif path == NEXT:
                fault = "the reply names no task of the course"
            else:
                return None
            response.failure(fault)
        return None


def _sleep_until(due: float) -> None:
    """Waking late shows that this process is short of CPU, even if others are using it up."""
    if (seconds := due - time.monotonic()) > 0:
        time.sleep(seconds)
        wakings["late" if time.monotonic() - due > LATE_SECONDS else "on time"] += 1


def _next_task(content: bytes) -> NextTask | None:
    try:
        reply = NextTask.model_validate_json(content)
    except ValidationError:
        return None
    return reply if reply.task_id is None or reply.task_id in cohort.model.tasks else None


def _ramped(user_count: int, **_: Any) -> None:
    ramp.update(learners=user_count, ended=int(time.time()) + 1)


def _hand_over(data: dict[str, Any], **_: Any) -> None:
    data["wakings"] = dict(wakings)
    wakings.clear()


def _stopping(**_: Any) -> None:
    ramp.setdefault("stopped", int(time.time()))


def _report(environment: Environment, **_: Any) -> None:
    runner, stats = environment.runner, environment.stats
    if runner is None or isinstance(runner, WorkerRunner) or "ended" not in ramp:
        return
    held, attempts = range(ramp["ended"], ramp.get("stopped", int(time.time()))), stats.get(ATTEMPTS, "POST")
    accepted = sum(attempts.num_reqs_per_sec.get(s, 0) - attempts.num_fail_per_sec.get(s, 0) for s in held)
    errors: Counter[str] = Counter()
    for error in stats.errors.values():
        errors[error.to_name().partition(" ")[2]] += error.occurrences
    timeouts = {path: errors[f"{path}: {TIMED_OUT}"] for path in (NEXT, ATTEMPTS)}
    report = LoadReport(
        learners=ramp["learners"],
        held_seconds=len(held),
        requested_rate=rate,
        achieved_rate=round(accepted / max(1, len(held)), 3),
        total=_endpoint(stats.total, sum(timeouts.values())),
        endpoints={path: _endpoint(stats.get(path, "POST"), timeouts[path]) for path in timeouts},
        errors=dict(errors.most_common()),
        driver_saturated=wakings["late"] > LATE_SHARE * wakings.total(),
    )
    Path("summary.json").write_text(report.model_dump_json(), encoding="utf-8")


def _endpoint(entry: StatsEntry, timeouts: int) -> Endpoint:
    p50, p95, p99 = map(entry.get_response_time_percentile, (0.5, 0.95, 0.99))
    return Endpoint(
        requests=entry.num_requests,
        errors=entry.num_failures,
        timeouts=timeouts,
        p50_ms=p50,
        p95_ms=p95,
        p99_ms=p99,
    )


hooks: Any = events
hooks.spawning_complete.add_listener(_ramped)
hooks.test_stopping.add_listener(_stopping)
hooks.quitting.add_listener(_report)
hooks.report_to_master.add_listener(_hand_over)
hooks.worker_report.add_listener(lambda data, **_: wakings.update(data["wakings"]))
