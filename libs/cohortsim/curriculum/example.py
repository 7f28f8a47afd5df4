"""A small adaptive service to try `compare` and `drive` on. It believes each verdict, and runs no code."""

import asyncio
import resource
import socket
from collections.abc import Callable
from functools import lru_cache
from random import Random

import numpy as np
import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from cohortsim.cohort.observation import VERDICTS, Observation, Outline, nothing_seen, observe
from cohortsim.cohort.syllabus import Source, fit_syllabus
from cohortsim.course.files import explain
from cohortsim.curriculum.policies import target_difficulty
from cohortsim.curriculum.protocol import ATTEMPTS, NEXT, Attempt, NextTaskRequest
from cohortsim.errors import InputError

MOST_LEARNERS, MOST_BYTES, STALL_SECONDS = 100_000, 2_000_000, 60


class ExampleService:
    def __init__(self, course: Outline, fail: float, stall: float) -> None:
        self._course, self._fail, self._stall, self._random = course, fail, stall, Random(0)
        self._tasks = {name: index for index, name in enumerate(course.task_ids)}
        self._seen: Callable[[str], Observation] = lru_cache(MOST_LEARNERS)(
            lambda _: nothing_seen(1, len(self._tasks))
        )

    def next_task(self, body: bytes) -> Response:
        seen = self._seen(NextTaskRequest.model_validate_json(body).learner_id)
        return JSONResponse({"task_id": self._course.task_ids[target_difficulty(seen, self._course)[0]]})

    def attempt(self, body: bytes) -> Response:
        attempt = Attempt.model_validate_json(body)
        if attempt.task_id not in self._tasks:
            return JSONResponse({"error": "unknown task"}, 404)
        facts = (
            0,
            self._tasks[attempt.task_id],
            VERDICTS.index(attempt.verdict),
            attempt.gave_up,
            attempt.seconds,
        )
        observe(self._seen(attempt.learner_id), *(np.array([fact]) for fact in facts))
        return Response(status_code=204)

    async def handle(self, request: Request) -> Response:
        body, luck = b"", self._random.random()
        try:
            async for chunk in request.stream():
                if len(body := body + chunk) > MOST_BYTES:
                    return JSONResponse({"error": "too large"}, 413)
            if luck < self._fail:
                return JSONResponse({"error": "failed on purpose"}, 500)
            if luck < self._fail + self._stall:
                await asyncio.sleep(STALL_SECONDS)
            return self.next_task(body) if request.scope["path"] == NEXT else self.attempt(body)
        except ValidationError as error:
            return JSONResponse({"error": explain(error)}, 422)
        except ClientDisconnect:
            return Response(status_code=400)


def serve_example(
    course: Source,
    *,
    port: int = 0,
    fail: float = 0.0,
    stall: float = 0.0,
    ready: Callable[[str], None] = print,
) -> None:
    """Serve on loopback until interrupted. `fail` and `stall` are shares of requests; `ready` gets a URL."""
    if not (0 <= port < 2**16 and fail >= 0 and stall >= 0 and fail + stall <= 1):
        raise InputError(
            "--port is from 0 to 65535, and --fail and --stall are shares that add up to 1 at most"
        )
    service = ExampleService(Outline.of(fit_syllabus(course)), fail, stall)
    app = Starlette(routes=[Route(path, service.handle, methods=["POST"]) for path in (NEXT, ATTEMPTS)])
    # Each learner keeps a connection open.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    config = uvicorn.Config(
        app, log_level="critical", timeout_keep_alive=3600, timeout_graceful_shutdown=1, lifespan="off"
    )
    with socket.create_server(("127.0.0.1", port), backlog=config.backlog) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        ready(f"http://127.0.0.1:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])
