"""Reads a run back from the log."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.v1.events_pb2 import AttemptsJudged, AttemptsRequested, Judgement, ModelCalled, RunPlanned


class Setbacks(NamedTuple):
    failures: Sequence[str] = ()
    # Why it stopped early, if that was asked for.
    stopped: str = ""


@dataclass(frozen=True)
class Run:
    facts: Facts
    scope: Scope
    setbacks: Setbacks

    @property
    def requests(self) -> Sequence[str]:
        return self.facts.need(RunPlanned, self.scope).requests

    def model_calls(self) -> Iterator[ModelCalled]:
        """Those that this run paid for, however many times it was resumed."""
        return (
            call
            for call in self.facts.every(ModelCalled, self.scope.whole_course)
            if call.run == self.scope.run
        )

    def judgements(self) -> Iterator[Judgement]:
        for subject in self.requests:
            if judged := self.facts.find(AttemptsJudged, self.scope, subject):
                yield from judged.judgements

    def unfinished(self) -> list[tuple[str, str]]:
        if not any(self.setbacks):
            return []
        return [
            (attempt.student_id, attempt.task_id)
            for subject in self.requests
            if self.facts.find(AttemptsJudged, self.scope, subject) is None
            for attempt in self.facts.need(AttemptsRequested, self.scope, subject).attempts
        ]
