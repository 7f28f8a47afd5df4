"""What an adaptive service is sent over HTTP, and what it answers."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from cohortsim.course.rows import Id
from cohortsim.course.verdicts import Verdict
from cohortsim.errors import InputError

NEXT, ATTEMPTS = "/next", "/attempts"


class NextTaskRequest(BaseModel):
    learner_id: Id


class NextTask(BaseModel, coerce_numbers_to_str=True):
    # None when the learner has finished.
    task_id: str | None


class Attempt(BaseModel):
    learner_id: Id
    task_id: Id
    # A program for a task, or the index of an option for a question.
    code: str | None = None
    choice: int | None = None
    verdict: Verdict
    gave_up: bool = False
    # How long the learner thought, in the course's own time.
    seconds: float = Field(0, ge=0, le=1e30)


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if (
        not valid
        or not re.fullmatch(r"[!-~]+", url.strip())
        or parts.query
        or parts.fragment
        or "@" in parts.netloc
    ):
        raise InputError(
            "a service's address is like http://HOST:PORT/PATH, with no query; send secrets by --header"
        )
    return parts.geturl().rstrip("/")


def checked_headers(lines: Iterable[str]) -> dict[str, str]:
    found = [re.fullmatch(r" *([\w-]+) *: *([ -~]+)", line, re.ASCII) for line in lines]
    if not all(found):
        raise InputError("--header: write each as 'Name: value', on one line")
    return {"Content-Type": "application/json"} | {match[1]: match[2] for match in found if match}
