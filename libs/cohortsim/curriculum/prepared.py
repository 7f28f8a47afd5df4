"""Learners for any locustfile. Their programs were written ahead, so an attempt costs almost nothing."""

from functools import cached_property
from math import exp
from pathlib import Path
from typing import Any, Self

import numpy as np
from google.protobuf.json_format import ParseDict
from pydantic import BaseModel, ValidationError

from cohortsim.cohort.banks import choice
from cohortsim.cohort.observation import VERDICTS
from cohortsim.cohort.play import Play
from cohortsim.course.files import lines
from cohortsim.course.questions import Question
from cohortsim.course.verdicts import Verdict
from cohortsim.curriculum.protocol import Attempt
from cohortsim.draws import keys, uniform
from cohortsim.errors import InputError, NotFoundError
from cohortsim.prediction.model import Model
from cohortsim.prediction.population import learner_name
from cohortsim.runs.cohorts import cohort_of
from cohortsim.v1.events_pb2 import CourseFitted

FILE = "cohort.json"


class Failure(BaseModel):
    code: str
    verdict: Verdict


class Drafts(BaseModel):
    """One author's work on one task. Each program follows from the one before."""

    failures: list[Failure] = []
    fix: str | None = None


class PreparedCohort(BaseModel):
    course: str
    seed: int
    ability: float
    weak_on: list[str]
    fit: dict[str, Any]
    # By task, then by author; or, for a question bank, by question.
    drafts: dict[str, list[Drafts]]
    questions: dict[str, Question]
    # Between one attempt and the next, under the fixed order.
    mean_seconds: float

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """From the output folder of `curriculum prepare` or `curriculum drive`."""
        try:
            return cls.model_validate_json("".join(lines(Path(folder, FILE))))
        except ValidationError:
            raise InputError(
                f"{Path(folder, FILE)}: not a prepared cohort; run `curriculum prepare` again"
            ) from None

    @cached_property
    def model(self) -> Model:
        return Model.of(ParseDict(self.fit, CourseFitted()))

    @property
    def longer_by_chance(self) -> float:
        """How much longer than others a thought is, if it is under way at a random moment."""
        return exp(self.model.rates["think_spread"] ** 2)

    def learner(self, number: int, prefix: str = "") -> "Learner":
        """The same number always gives the same learner."""
        return Learner(self, number, prefix)


class Learner:
    def __init__(self, cohort: PreparedCohort, number: int, prefix: str) -> None:
        self._cohort, self._number = cohort, number
        self._play = Play(
            cohort.model, cohort_of(1, cohort.ability, cohort.weak_on), cohort.seed, np.array([number])
        )
        self.id = prefix + learner_name(number)
        self.attempts = 0
        # They have dropped out, and a new learner should take their place.
        self.left = False

    def attempt(self, task_id: str) -> Attempt:
        """What they hand in. `code` is None where nothing could be written for that verdict."""
        cohort, seen = self._cohort, self._play.seen
        if (task := cohort.model.tasks.get(task_id)) is None:
            raise NotFoundError(f"unknown task {task_id[:200]!r}")
        failures = int(seen["attempts"][0, task] - seen["passes"][0, task])
        self.left = bool(self._play.step(np.array([0]), np.array([task]))[0])
        self.attempts += 1
        attempt = Attempt(
            learner_id=self.id,
            task_id=task_id,
            verdict=VERDICTS[seen["last_verdict"][0]],
            gave_up=bool(seen["gave_up"][0, task]),
            seconds=float(seen["last_seconds"][0, 0]),
        )
        passed = attempt.verdict == Verdict.CORRECT
        if question := cohort.questions.get(task_id):
            luck = uniform(cohort.seed, "choice", keys([f"{self._number} {task_id} {failures}"]))
            attempt.choice = choice(question, passed, luck[0])
            return attempt
        drafts = cohort.drafts[task_id][self._number % len(cohort.drafts[task_id])]
        if passed:
            attempt.code = drafts.fix
        elif drafts.failures:
            failure = drafts.failures[failures % len(drafts.failures)]
            attempt.code, attempt.verdict = failure.code, failure.verdict
        return attempt
