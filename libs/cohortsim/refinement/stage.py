"""The refinement stage's handlers."""

from functools import lru_cache, partial

from cohortsim.events.consumer import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.judging.checks import benches
from cohortsim.judging.executor import Executor
from cohortsim.languages import LANGUAGES
from cohortsim.refinement.beam import Beam, Brief, Search, refine
from cohortsim.refinement.materials import gather
from cohortsim.refinement.valuer import ExecutingValuer
from cohortsim.refinement.workshop import Workshop
from cohortsim.refinement.writer import StructureWriter
from cohortsim.v1.events_pb2 import (
    BehaviorsPredicted,
    Candidate,
    Event,
    MaterialsGathered,
    RunStarted,
    Solution,
    SolutionsRefined,
    TasksChecked,
)


class RefinementStage:
    def __init__(self, facts: Facts, executor: Executor) -> None:
        self._facts = facts
        self._executor = executor
        self._workshop = lru_cache(maxsize=4)(partial(Workshop, facts))

    def handlers(self) -> list[Handler]:
        return [
            Handler("refinement.gather", RunStarted, self.gather),
            Handler("refinement.refine", BehaviorsPredicted, self.refine),
        ]

    async def gather(self, event: Event, run: RunStarted) -> list[Event]:
        """Once a snapshot, when a run first wants code."""
        snapshot = Scope.of(event).whole_snapshot
        if run.outcomes_only or self._facts.find(MaterialsGathered, snapshot) is not None:
            return []
        return [snapshot.event(gather(self._facts.course(snapshot)))]

    async def refine(self, event: Event, predicted: BehaviorsPredicted) -> list[Event]:
        scope = Scope.of(event)
        run = self._facts.need(RunStarted, scope)
        if not run.outcomes_only:
            workshop, briefs = self._workshop(scope), []
            for attempt in predicted.attempts:
                task = workshop.brief_task(attempt.task_id)
                if task.language not in LANGUAGES:
                    attempt.why_no_solution = f"cohortsim cannot write {task.language} programs"
                elif not workshop.shelf(task).structures:
                    attempt.why_no_solution = "the task has no reference solution or submission to start from"
                else:
                    briefs.append(Brief(task, attempt))
            valuer = ExecutingValuer(
                self._executor, scope, benches(dict(self._facts.need(TasksChecked, scope).tasks))
            )
            beam = Beam(run.rounds, run.beam_width, run.threshold)
            for search in await refine(briefs, StructureWriter(workshop, run.seed), valuer, beam):
                search.brief.attempt.solution.CopyFrom(_solution(search))
        return [scope.event(SolutionsRefined(attempts=predicted.attempts), event.subject)]


def _solution(search: Search) -> Solution:
    draft = search.draft
    beam = [
        Candidate(round=number, mistake=scored.draft.mistake, score=scored.score, execution=scored.execution)
        for number, candidates in enumerate(search.rounds, 1)
        for scored in candidates
    ]
    return Solution(
        code=draft.code,
        program=draft.program,
        behavior=draft.behavior,
        concepts=draft.concepts,
        intended=draft.intended,
        beam=beam,
    )
