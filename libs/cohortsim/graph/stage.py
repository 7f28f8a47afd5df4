"""The graph stage's handlers."""

from collections import Counter
from dataclasses import dataclass

from cohortsim.concurrency import together
from cohortsim.course.model import Course, accepted_programs
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.graph.edges import settle
from cohortsim.graph.extraction import Link, extract, links
from cohortsim.graph.merging import merge
from cohortsim.graph.profiles import profile
from cohortsim.graph.prototype import prototype, records
from cohortsim.graph.studies import HybridStudy, PaperStudy
from cohortsim.languages.concepts import CONCEPTS
from cohortsim.models.gateway import Gateway
from cohortsim.models.ports import Embedder
from cohortsim.v1.events_pb2 import (
    Concept,
    Event,
    GraphFitted,
    HistoryExtended,
    HistorySealed,
    PrototypeBuilt,
    PrototypeRequested,
    RunStarted,
    TaskProfile,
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
        course = self.facts.course(scope)
        profiles = self._profiles(course)
        evidence = {s: records(history, course.tasks, profiles) for s, history in course.histories.items()}
        votes: Counter[Link] = Counter()
        for student, history in course.histories.items():
            for submission, record in zip(history, evidence[student], strict=True):
                seen = extract(course.tasks[submission.task_id].language, submission.code).links
                votes.update(set(links([*record.good, *record.bad], seen)))
        authored = sorted({name for task in profiles.values() for name in task.stated} - CONCEPTS.keys())
        graph = GraphFitted(
            concepts=[
                *(
                    Concept(name=name, description=c.description, level=c.level)
                    for name, c in CONCEPTS.items()
                ),
                *(Concept(name=name, level="algorithm") for name in authored),
            ],
            edges=settle(votes),
            tasks=profiles.values(),
        )
        prototypes = (
            scope.event(prototype(s, evidence[s], graph.edges), sealed.histories[s]) for s in evidence
        )
        return [*prototypes, scope.event(graph)]

    async def update(self, event: Event, extended: HistoryExtended) -> list[Event]:
        """Rebuild one prototype against the class's frozen graph."""
        scope = Scope.of(event)
        graph = self.facts.need(GraphFitted, scope)
        history = self.facts.history(scope, extended.history)
        evidence = records(history, self.facts.tasks(scope), {task.task_id: task for task in graph.tasks})
        return [scope.event(prototype(extended.student_id, evidence, graph.edges), extended.history)]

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

    def _profiles(self, course: Course) -> dict[str, TaskProfile]:
        aliases = merge((name for task in course.tasks.values() for name in task.concepts), self.embedder)
        accepted = accepted_programs(course)
        return {name: profile(task, accepted[name], aliases) for name, task in course.tasks.items()}
