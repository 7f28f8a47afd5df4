"""A user's HTTP service as a policy."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit
from uuid import uuid4

import numpy as np
from pydantic import BaseModel, ValidationError

from cohortsim.cohort.observation import VERDICTS, Observation, Outline
from cohortsim.curriculum.protocol import ATTEMPTS, NEXT, Attempt, NextTask, NextTaskRequest, checked_url
from cohortsim.errors import CohortsimError
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.population import learner_name

CONNECTIONS, TIMEOUT_SECONDS, MOST_REPLY_BYTES = 8, 30, 1_000_000


class RemotePolicy:
    """Tells the service of each learner's last attempt, then asks for their next task."""

    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._url, self._headers, self._run = checked_url(url), dict(headers), ""
        self._parts = urlsplit(self._url)

    def __call__(self, seen: Observation, course: Outline) -> list[str | None]:
        if (seen["last_task"] < 0).all():  # The service remembers, so each run's learners get new ids.
            self._run = uuid4().hex[:8]
        shares = np.array_split(np.arange(len(seen["learner"])), CONNECTIONS)
        with ThreadPoolExecutor(CONNECTIONS) as threads:
            return [task for tasks in threads.map(partial(self._ask, seen, course), shares) for task in tasks]

    def _ask(self, seen: Observation, course: Outline, rows: Indices) -> list[str | None]:
        kind, tasks = HTTPSConnection if self._parts.scheme == "https" else HTTPConnection, []
        with closing(kind(self._parts.netloc, timeout=TIMEOUT_SECONDS)) as connection:
            for row in rows.tolist():
                name = f"{self._run}-{learner_name(seen['learner'][row])}"
                if (last := seen["last_task"][row]) >= 0:
                    attempt = Attempt(
                        learner_id=name,
                        task_id=course.task_ids[last],
                        verdict=VERDICTS[seen["last_verdict"][row]],
                        gave_up=bool(seen["gave_up"][row, last]),
                        seconds=float(seen["last_seconds"][row, 0]),
                    )
                    self._post(connection, ATTEMPTS, attempt)
                try:
                    reply = self._post(connection, NEXT, NextTaskRequest(learner_id=name))
                    tasks.append(NextTask.model_validate_json(reply).task_id)
                except ValidationError:
                    raise CohortsimError(
                        f"{self._url}{NEXT}: the reply is not JSON with a `task_id`"
                    ) from None
        return tasks

    def _post(self, connection: HTTPConnection, path: str, body: BaseModel) -> bytes:
        try:
            connection.request(
                "POST", self._parts.path + path, body.model_dump_json().encode(), self._headers
            )
            response = connection.getresponse()
            reply = response.read(MOST_REPLY_BYTES)
        except (OSError, HTTPException) as error:
            raise CohortsimError(
                f"{self._url}{path}: {type(error).__name__}; is the service running?"
            ) from None
        if response.status // 100 != 2:
            raise CohortsimError(f"{self._url}{path}: HTTP {response.status}")
        return reply
