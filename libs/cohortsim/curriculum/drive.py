"""Plays a cohort against a running service, through Locust."""

import os
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from math import ceil
from pathlib import Path
from uuid import uuid4

from pydantic import ValidationError

from cohortsim.course.files import explain, write_whole
from cohortsim.course.model import Course
from cohortsim.curriculum.load import PLAN, LoadReport, Plan, Thresholds
from cohortsim.curriculum.prepare import prepare
from cohortsim.curriculum.protocol import checked_headers, checked_url
from cohortsim.errors import CohortsimError, InputError
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.report.outputs import output_folder
from cohortsim.settings import Settings

LOCUSTFILE = Path(__file__).with_name("locustfile.py")


def drive(
    course: str | Path | Course,
    out: str | Path,
    *,
    url: str,
    learners: int = 100,
    seconds: float = 60,
    rate: float | None = None,
    spawn_rate: float = 100,
    timeout: float = 10,
    workers: int = 0,
    headers: Sequence[str] = (),
    max_error_rate: float | None = None,
    max_p95_ms: float | None = None,
    min_achieved: float | None = None,
    locust_options: Sequence[str] = (),
    authors: int = 5,
    ability: float = 0.0,
    weak_on: Sequence[str] = (),
    rates: Mapping[str, float] | None = None,
    seed: int = 0,
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> LoadReport:
    """Ramp up to `learners`, hold them for `seconds`, and write `summary.json` to `out`. See docs/drive.md.

    The report's `breaches` lists the thresholds that were broken.
    """
    url = checked_url(url)
    try:
        limits = Thresholds(max_error_rate=max_error_rate, max_p95_ms=max_p95_ms, min_achieved=min_achieved)
        plan = Plan(
            learners=learners,
            seconds=seconds,
            spawn_rate=spawn_rate,
            rate=rate,
            timeout=timeout,
            workers=workers,
            headers=checked_headers(headers),
            prefix=f"{uuid4().hex[:8]}-",
        )
    except ValidationError as error:
        raise InputError(explain(error)) from None
    if not find_spec("locust"):
        raise CohortsimError("`curriculum drive` needs Locust: pip install '.[drive]'")
    prepare(
        course,
        out,
        authors=authors,
        ability=ability,
        weak_on=weak_on,
        rates=rates,
        seed=seed,
        settings=settings,
        progress=progress,
    )
    with output_folder(out) as folder:
        progress("load", 0, 1)
        (summary := folder / "summary.json").unlink(missing_ok=True)
        with (folder / "locust.log").open("w") as log:
            command = [sys.executable, "-m", "locust", *_options(url, plan), *locust_options]
            environment = os.environ | {PLAN: plan.model_dump_json()}
            subprocess.run(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        if not summary.exists():
            raise CohortsimError(f"Locust stopped before all the learners had started; see {log.name}")
        report = LoadReport.model_validate_json(summary.read_bytes())
        report.breaches = limits.breaches(report)
        write_whole(summary, [report.model_dump_json(indent=2)])
    return report


def _options(url: str, plan: Plan) -> list[str]:
    options: dict[str, object] = {
        "locustfile": LOCUSTFILE,
        "host": url,
        "users": plan.learners,
        "spawn-rate": plan.spawn_rate,
        "run-time": ceil(plan.learners / plan.spawn_rate + plan.seconds),
        "csv": "locust",
        "html": "locust.html",
    }
    if plan.workers:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        options |= {
            "processes": plan.workers,
            "master-bind-host": "127.0.0.1",
            "master-bind-port": port,
            "master-port": port,
        }
    return ["--headless", "--only-summary", *(f"--{name}={value}" for name, value in options.items())]
