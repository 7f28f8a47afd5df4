"""The graph stage's handlers."""

from dataclasses import dataclass

from cohortsim.concurrency import together
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.graph.fit import fit_graph, with_habits
from cohortsim.graph.prototype import records
from cohortsim.graph.studies import HybridStudy, PaperStudy
from cohortsim.models.gateway import Gateway
from cohortsim.models.ports import Embedder
from cohortsim.v1.events_pb2 import (
    Event,
    GraphFitted,
    HistoryExtended,
    HistorySealed,
    PrototypeBuilt,
    PrototypeRequested,
    RunStarted,
    TasksDescribed,
)


@dataclass(frozen=True)
class GraphStage:
    facts: Facts
    embedder: Embedder
    gateway: Gateway

    def handlers(self) -> list[Handler]:
        return [
            Handler("graph.fit", HistorySealed, self.fit),
            Handler("graph.update", HistoryExtended, self.update),
            Handler("graph.study", PrototypeRequested, self.study),
            Handler("graph.describe", RunStarted, self.describe),
        ]

    async def fit(self, event: Event, sealed: HistorySealed) -> list[Event]:
        scope = Scope.of(event)
        graph, prototypes = fit_graph(self.facts.course(scope), self.embedder)
        return [*(scope.event(p, sealed.histories[p.student_id]) for p in prototypes), scope.event(graph)]

    async def update(self, event: Event, extended: HistoryExtended) -> list[Event]:
        """Rebuild one prototype against the class's frozen graph."""
        scope = Scope.of(event)
        graph = self.facts.need(GraphFitted, scope)
        history = self.facts.history(scope, extended.history)
        evidence = records(history, self.facts.tasks(scope), {task.task_id: task for task in graph.tasks})
        return [scope.event(with_habits(extended.student_id, history, evidence, graph), extended.history)]

    async def describe(self, event: Event, run: RunStarted) -> list[Event]:
        if not run.models or run.variant.retrieval:
            return []
        described = await together(map(self._study(Scope.of(event)).describe, run.task_ids))
        return [Scope.of(event).event(TasksDescribed(tasks={task.task_id: task for task in described}))]

    async def study(self, event: Event, _: PrototypeRequested) -> list[Event]:
        """Only students who are simulated cost model calls."""
        scope = Scope.of(event)
        counted = self.facts.need(PrototypeBuilt, scope.whole_snapshot, event.subject)
        built = await self._study(scope, counted.student_id).prototype(
            counted, self.facts.history(scope, event.subject)
        )
        return [scope.event(built, event.subject)]

    def _study(self, scope: Scope, student: str = "") -> PaperStudy | HybridStudy:
        run = self.facts.need(RunStarted, scope)
        profiles = {task.task_id: task for task in self.facts.need(GraphFitted, scope.whole_snapshot).tasks}
        kind = PaperStudy if run.preset == "paper" else HybridStudy
        cast, tasks = self.gateway.cast(scope).about(student), self.facts.tasks(scope)
        return kind(
            cast, self.embedder, tasks, profiles, run.past_records, not run.variant.without_global_states
        )
