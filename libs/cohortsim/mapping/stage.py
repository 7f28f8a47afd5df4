"""The mapping stage's handlers. Concepts are ranked once a task, then narrowed to each student's own."""

from collections.abc import Sequence
from dataclasses import dataclass

from cohortsim.events.consumer import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.models.ports import Embedder, VectorIndex
from cohortsim.v1.events_pb2 import (
    AttemptsRequested,
    ConceptsRanked,
    Event,
    GraphFitted,
    Mapping,
    PrototypeBuilt,
    Ranking,
    RunStarted,
    TasksMapped,
)


def map_prototype(prototype: PrototypeBuilt, ranking: Sequence[str], top: int) -> Mapping:
    """The student's top concepts for a task, and their latest record among those that hold most of them."""
    mastery = {state.concept: state for state in prototype.mastery}
    chosen = [concept for concept in ranking if concept in mastery][:top]
    wanted = set(chosen)
    held = [len(wanted.intersection(r.good)) + len(wanted.intersection(r.bad)) for r in prototype.records]
    record = max(reversed(range(len(held))), key=held.__getitem__, default=None)
    return Mapping(concepts=[mastery[concept] for concept in chosen], record=record)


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
        concepts = self.embedder.embed(
            [f"{concept.name}: {concept.description}" for concept in graph.concepts]
        )
        descriptions = self.embedder.embed([task.description for task in graph.tasks])
        rankings = {}
        for task, nearest in zip(
            graph.tasks, self.index.rank(event.snapshot, concepts, descriptions), strict=True
        ):
            names = [graph.concepts[index].name for index in nearest]
            # Likeness of wording never outranks a concept that the task's solutions are seen to use.
            rankings[task.task_id] = Ranking(
                concepts=sorted(names, key=lambda name: name not in task.concepts)
            )
        return [Scope.of(event).event(ConceptsRanked(tasks=rankings))]

    async def map(self, event: Event, requested: AttemptsRequested) -> list[Event]:
        scope = Scope.of(event)
        top = self.facts.need(RunStarted, scope).top_concepts
        rankings = self.facts.need(ConceptsRanked, scope.whole_snapshot).tasks
        for attempt in requested.attempts:
            prototype = self.facts.need(PrototypeBuilt, scope.whole_snapshot, attempt.history)
            attempt.mapping.CopyFrom(map_prototype(prototype, rankings[attempt.task_id].concepts, top))
        return [scope.event(TasksMapped(attempts=requested.attempts), event.subject)]
