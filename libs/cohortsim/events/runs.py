"""Reads a run back from the log."""

from collections.abc import Iterator
from dataclasses import dataclass

from cohortsim.errors import IncompleteRunError
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.v1.events_pb2 import AttemptsJudged, AttemptsRequested, Judgement


@dataclass(frozen=True)
class Run:
    facts: Facts
    scope: Scope
    # The subjects of its requests, in the order of their attempts.
    requests: list[str]
    dead_letters: list[str]

    def judgements(self) -> Iterator[Judgement]:
        for subject in self.requests:
            if judged := self.facts.find(AttemptsJudged, self.scope, subject):
                yield from judged.judgements

    def unfinished(self) -> list[tuple[str, str]]:
        if not self.dead_letters:
            return []
        return [
            (attempt.student_id, attempt.task_id)
            for subject in self.requests
            if self.facts.find(AttemptsJudged, self.scope, subject) is None
            for attempt in self.facts.need(AttemptsRequested, self.scope, subject).attempts
        ]

    def raise_if_incomplete(self) -> None:
        if self.dead_letters:
            failed = self.unfinished()
            named = ", ".join(f"{student} on {task}" for student, task in failed[:3])
            raise IncompleteRunError(
                f"{'; '.join(self.dead_letters)}\n{len(failed)} attempts were not simulated"
                f" ({named}{', ...' if len(failed) > 3 else ''}). Run the same command again to retry them."
            )
