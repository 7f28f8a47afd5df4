"""Scores candidates by running them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cohortsim.course.verdicts import Verdict, fulfils, outcome
from cohortsim.events.envelope import Scope
from cohortsim.judging.executor import Bench, Executor, Trial
from cohortsim.refinement.beam import Draft, Scored, Search


def agreement(actual: str, wanted: str) -> float:
    if fulfils(actual, wanted):
        return 1.0
    if outcome(actual) == outcome(wanted):
        return 0.6
    return 0.1 if Verdict.CORRECT in (actual, wanted) else 0.3


@dataclass(frozen=True)
class ExecutingValuer:
    """On a task with no bench, a candidate is taken at its word."""

    executor: Executor
    scope: Scope
    benches: Mapping[str, Bench]

    async def score(
        self, searches: Sequence[Search], revisions: Sequence[Sequence[Draft]]
    ) -> list[list[Scored]]:
        trials = (
            Trial(bench, program)
            for search, drafts in zip(searches, revisions, strict=True)
            if (bench := self.benches.get(search.brief.task.task_id))
            for draft in drafts
            for program in filter(None, (draft.program, draft.basis))
        )
        executed = await self.executor.execute(self.scope, trials)

        def scored(search: Search, draft: Draft) -> Scored:
            wanted = search.brief.attempt.prediction.verdict
            if not (bench := self.benches.get(search.brief.task.task_id)):
                return Scored(draft, agreement(draft.intended, wanted))
            trial = Trial(bench, draft.program)
            sound = not draft.basis or executed[Trial(bench, draft.basis)].verdict == Verdict.CORRECT
            score = agreement(executed[trial].verdict, wanted) * (1 if sound else 0.8)
            return Scored(
                draft, score if executed[trial].stable else 0.0, trial.subject, executed[trial].verdict
            )

        return [
            [scored(search, d) for d in drafts] for search, drafts in zip(searches, revisions, strict=True)
        ]
