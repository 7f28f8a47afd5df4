"""The mapping stage's handlers. Concepts are ranked once a task, then narrowed to each student's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.mapping.baselines import without_prototype
from cohortsim.models.ports import Embedder, VectorIndex
from cohortsim.v1.events_pb2 import (
    Attempt,
    AttemptsRequested,
    ConceptsRanked,
    Event,
    GraphFitted,
    Mapping,
    Mastery,
    PrototypeBuilt,
    Ranking,
    RunStarted,
    TaskProfile,
    TasksDescribed,
    TasksMapped,
)


def map_prototype(prototype: PrototypeBuilt, ranking: Sequence[str], top: int, records: int = 1) -> Mapping:
    """The student's top concepts for a task, and their latest records among those that hold most of them."""
    mastery = {state.concept: state for state in prototype.mastery}
    chosen = [concept for concept in ranking if concept in mastery][:top]
    wanted = set(chosen)
    held = [len(wanted.intersection(r.good)) + len(wanted.intersection(r.bad)) for r in prototype.records]
    best = nlargest(records, reversed(range(len(held))), key=held.__getitem__)
    return Mapping(concepts=[mastery[concept] for concept in chosen], records=best)


@dataclass(frozen=True)
class MappingStage:
    facts: Facts
    embedder: Embedder
    index: VectorIndex

    def handlers(self) -> list[Handler]:
        return [
            Handler("mapping.rank", GraphFitted, self.rank),
            Handler("mapping.map", AttemptsRequested, self.map),
        ]

    async def rank(self, event: Event, graph: GraphFitted) -> list[Event]:
        texts = {concept.name: f"{concept.name}: {concept.description}" for concept in graph.concepts}
        rankings = self._rank(texts, graph.tasks)
        return [
            Scope.of(event).event(ConceptsRanked(tasks={t: Ranking(concepts=r) for t, r in rankings.items()}))
        ]

    async def map(self, event: Event, requested: AttemptsRequested) -> list[Event]:
        scope = Scope.of(event)
        run = self.facts.need(RunStarted, scope)
        for attempt in requested.attempts:
            if attempt.history:
                attempt.mapping.CopyFrom(self.mapping(scope, run, attempt))
        if synthetic := [attempt for attempt in requested.attempts if not attempt.history]:
            self._map_synthetic(scope, run, synthetic)
        return [scope.event(TasksMapped(attempts=requested.attempts), event.subject)]

    def mapping(self, scope: Scope, run: RunStarted, attempt: Attempt) -> Mapping:
        if run.variant.retrieval:
            history, tasks = self.facts.history(scope, attempt.history), self.facts.tasks(scope)
            return without_prototype(run, attempt, history, tasks, self.embedder)
        prototype = self.facts.need(
            PrototypeBuilt, scope if run.models else scope.whole_snapshot, attempt.history
        )
        ranking: Sequence[str]
        if run.models:  # Then each student has concepts of their own.
            task = self.facts.need(TasksDescribed, scope).tasks[attempt.task_id]
            texts = {state.concept: state.concept for state in prototype.mastery}
            ranking = self._rank(texts, [task])[attempt.task_id] if texts else []
        else:
            ranking = self.facts.need(ConceptsRanked, scope.whole_snapshot).tasks[attempt.task_id].concepts
        return map_prototype(prototype, ranking, run.top_concepts, 1 + run.variant.more_records)

    def _map_synthetic(self, scope: Scope, run: RunStarted, attempts: Sequence[Attempt]) -> None:
        """A synthetic learner has met every concept, and has no records. Prediction sets the levels."""
        rankings = self.facts.need(ConceptsRanked, scope.whole_snapshot).tasks
        mappings = {
            name: Mapping(concepts=[Mastery(concept=c) for c in rankings[name].concepts[: run.top_concepts]])
            for name in {attempt.task_id for attempt in attempts}
        }
        for attempt in attempts:
            attempt.mapping.CopyFrom(mappings[attempt.task_id])

    def _rank(self, texts: dict[str, str], tasks: Sequence[TaskProfile]) -> dict[str, list[str]]:
        names, concepts = list(texts), self.embedder.embed(list(texts.values()))
        nearest = self.index.rank(concepts, self.embedder.embed([task.description for task in tasks]))
        # Likeness of wording never outranks a concept that the task's solutions are seen to use.
        return {
            task.task_id: sorted(
                (names[index] for index in order), key=lambda name: name not in task.concepts
            )
            for task, order in zip(tasks, nearest, strict=True)
        }
