"""The refinement stage's handlers."""

from collections.abc import Sequence
from functools import lru_cache, partial

from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.judging.executor import Executor
from cohortsim.models.gateway import Gateway
from cohortsim.models.recollection import Recollection
from cohortsim.refinement.beam import Beam, Brief, Search, refine
from cohortsim.refinement.by_model import ModelValuer, ModelWriter, NoValuer
from cohortsim.refinement.hybrid import HybridValuer, HybridWriter
from cohortsim.refinement.materials import gather
from cohortsim.refinement.valuer import ExecutingValuer
from cohortsim.refinement.workshop import Workshop
from cohortsim.refinement.writer import StructureWriter
from cohortsim.v1.events_pb2 import (
    BehaviorsPredicted,
    Candidate,
    Event,
    RunStarted,
    Solution,
    SolutionsRefined,
)
from cohortsim.v1.material_events_pb2 import MaterialsGathered


class RefinementStage:
    def __init__(self, facts: Facts, executor: Executor, gateway: Gateway) -> None:
        self._facts = facts
        self._executor = executor
        self._gateway = gateway
        self._workshop = lru_cache(maxsize=4)(partial(Workshop, facts))

    def handlers(self) -> list[Handler]:
        return [
            Handler("refinement.gather", RunStarted, self.gather),
            Handler("refinement.refine", BehaviorsPredicted, self.refine),
        ]

    async def gather(self, event: Event, run: RunStarted) -> list[Event]:
        """Once a snapshot, when a run first needs them."""
        snapshot = Scope.of(event).whole_snapshot
        if (
            run.outcomes_only
            or run.preset == "paper"
            or self._facts.find(MaterialsGathered, snapshot) is not None
        ):
            return []
        return [snapshot.event(gather(self._facts.course(snapshot)))]

    async def refine(self, event: Event, predicted: BehaviorsPredicted) -> list[Event]:
        scope = Scope.of(event)
        run = self._facts.need(RunStarted, scope)
        if not run.outcomes_only:
            tasks = self._facts.tasks(scope)
            briefs = [
                Brief(
                    tasks[a.task_id], a, Recollection.retrieved(a, self._facts, scope) if run.models else ()
                )
                for a in predicted.attempts
                if not a.prediction.unreadable
            ]
            for search in await self._search(scope, run, briefs):
                if search.draft.code:
                    search.brief.attempt.solution.CopyFrom(_solution(search))
                elif run.models:
                    search.brief.attempt.why_no_solution = "the model gave no usable program"
                else:
                    search.brief.attempt.why_no_solution = (
                        "the task has no reference solution or submission to start from"
                    )
        return [scope.event(SolutionsRefined(attempts=predicted.attempts), event.subject)]

    async def _search(self, scope: Scope, run: RunStarted, briefs: Sequence[Brief]) -> list[Search]:
        """A preset only picks who writes and who values."""
        cast, beam = self._gateway.cast(scope), Beam(run.rounds, run.beam_width, run.threshold)
        if run.preset == "paper":
            solver, beam = run.variant.solver, beam._replace(keeps_best=False)
            author = ModelWriter(cast, run.seed, reasons=solver == "cot")
            if solver == "unvalued":
                return await refine(briefs, author, NoValuer(), beam._replace(width=1))
            return await refine(
                briefs, author, ModelValuer(cast), beam._replace(rounds=0) if solver else beam
            )
        workshop = self._workshop(scope)
        structures, execution = (
            StructureWriter(workshop),
            ExecutingValuer(self._executor, scope, workshop.benches),
        )
        if run.preset == "fast":
            return await refine(briefs, structures, execution, beam)
        writer = HybridWriter(workshop, structures, ModelWriter(cast, run.seed, brief_record=True))
        return await refine(
            briefs, writer, HybridValuer(workshop, execution, ModelValuer(cast, shows_record=False)), beam
        )


def _solution(search: Search) -> Solution:
    draft = search.draft
    beam = [
        Candidate(
            round=number,
            mistake=c.draft.mistake,
            score=c.score,
            execution=c.execution,
            by_model=c.draft.by_model,
        )
        for number, candidates in enumerate(search.rounds, 1)
        for c in candidates
    ]
    return Solution(
        code=draft.code,
        program=draft.program,
        behavior=draft.behavior,
        concepts=draft.concepts,
        intended=draft.intended,
        by_model=draft.by_model,
        beam=beam,
    )
