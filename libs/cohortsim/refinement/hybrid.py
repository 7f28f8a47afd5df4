"""The hybrid's writer and valuer: a model works on the structures that `fast` gives, and execution judges."""

from collections.abc import Sequence
from dataclasses import dataclass

from cohortsim.concurrency import together
from cohortsim.course.verdicts import CONSEQUENCES, Verdict
from cohortsim.judging.executor import Trial
from cohortsim.refinement.beam import Brief, Draft, Scored, Search
from cohortsim.refinement.by_model import ModelValuer, ModelWriter
from cohortsim.refinement.mistakes import first_change
from cohortsim.refinement.replies import LineEdits
from cohortsim.refinement.valuer import ExecutingValuer
from cohortsim.refinement.workshop import Workshop
from cohortsim.refinement.writer import StructureWriter


class HybridWriter:
    """The model has the first round to itself. After a miss it shares each round with `fast`."""

    def __init__(self, workshop: Workshop, structures: StructureWriter, model: ModelWriter) -> None:
        self._workshop = workshop
        self._structures = structures
        self._model = model
        self._seeds: dict[Brief, Draft] = {}

    async def draft(self, briefs: Sequence[Brief]) -> list[Draft]:
        seeded = [brief for brief in briefs if self._workshop.shelf(brief.task).structures]
        await self._structures.draft(seeded)
        self._seeds.update({brief: self._structures.solution(brief) for brief in seeded})
        return [self._seeds.get(brief, Draft("", "", "")) for brief in briefs]

    async def revise(self, searches: Sequence[Search], count: int) -> list[list[Draft]]:
        return await together(self._revise(search, count) for search in searches)

    async def _revise(self, search: Search, count: int) -> list[Draft]:
        brief, seed = search.brief, self._seeds.get(search.brief)
        fails = brief.attempt.prediction.verdict != Verdict.CORRECT
        if seed is None or (seed.intended != Verdict.CORRECT and not fails):
            return await self._model.rewrite(search, count if search.rounds else 1)
        if seed.intended != Verdict.CORRECT:
            return self._structures.candidates(brief, count)
        if not fails:
            # Classmates' structures give variety for nothing. With only the reference, the model adds it.
            alone = len(self._workshop.shelf(brief.task).structures) == 1 and not search.rounds
            written = (
                await self._model.rewrite(search, 1) if alone and self._workshop.can_verify(brief) else []
            )
            return written or self._structures.candidates(brief, count if search.rounds else 1)
        own = self._structures.candidates(brief, max(1, count - 1)) if search.rounds else []
        turns = range(count - len(own) if search.rounds else 1)
        return [*filter(None, await together(self._spoil(search, seed, turn) for turn in turns)), *own]

    async def _spoil(self, search: Search, seed: Draft, turn: int) -> Draft | None:
        brief, prediction = search.brief, search.brief.attempt.prediction
        reply = await self._model.cast.about(brief.attempt.student_id).ask(
            LineEdits,
            self._model.sample(brief, f"{len(search.rounds)} {turn}"),
            task=brief.task,
            current=seed.code,
            behavior=prediction.behavior,
            consequence=CONSEQUENCES[Verdict(prediction.verdict)],
            observed=search.observed,
        )
        code = reply.applied_to(seed.code) if reply else seed.code
        if code.split() == seed.code.split():
            return None
        # A model often makes another mistake than the one it names, so the change itself comes first.
        behavior = f"{first_change(seed.code, code)}. The model's aim: {prediction.behavior}"
        return Draft(code, code, prediction.verdict, behavior=behavior, basis=seed.program, by_model=True)


@dataclass(frozen=True)
class HybridValuer:
    """Execution first. The model scores its own candidates where there are no tests, or on a tie."""

    workshop: Workshop
    execution: ExecutingValuer
    model: ModelValuer

    async def score(
        self, searches: Sequence[Search], revisions: Sequence[Sequence[Draft]]
    ) -> list[list[Scored]]:
        executed = await self.execution.score(searches, revisions)
        return await together(
            self._weigh(s.brief, scored) for s, scored in zip(searches, executed, strict=True)
        )

    async def _weigh(self, brief: Brief, candidates: Sequence[Scored]) -> list[Scored]:
        if not self.workshop.can_verify(brief):
            return await together(self._unexecuted(brief, candidate) for candidate in candidates)
        tied = [c for c in candidates if c.draft.by_model and c.score == 1]
        if len({candidate.draft.code for candidate in tied}) < 2:
            return list(candidates)
        opinions = await together(self.model.opinion(brief, candidate.draft) for candidate in tied)
        favourite = tied[opinions.index(max(opinions))]
        return sorted(candidates, key=lambda candidate: candidate is not favourite)

    async def _unexecuted(self, brief: Brief, candidate: Scored) -> Scored:
        if not candidate.draft.by_model:
            return candidate
        if bench := self.workshop.compile_only_benches.get(brief.task.task_id):
            trial = Trial(bench, candidate.draft.program)
            built = (await self.execution.executor.execute(self.execution.scope, [trial]))[trial]
            broken, wanted = built.verdict == Verdict.COMPILE_ERROR, brief.attempt.prediction.verdict
            if broken or wanted == Verdict.COMPILE_ERROR:
                score = 1.0 if built.verdict == wanted else 0.01
                return Scored(candidate.draft, score, trial.subject, built.verdict if broken else "")
        return Scored(candidate.draft, max(0.02, await self.model.opinion(brief, candidate.draft)))
