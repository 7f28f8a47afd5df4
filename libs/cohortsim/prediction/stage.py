"""The prediction stage's handlers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cohortsim.concurrency import together
from cohortsim.course.verdicts import FAILURES, Verdict
from cohortsim.draws import keys, uniform
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.models.gateway import Gateway
from cohortsim.models.recollection import Recollection
from cohortsim.prediction.behavior import describe, elaborate, forecast
from cohortsim.prediction.episodes import Episodes
from cohortsim.prediction.fit import fit_course
from cohortsim.prediction.learners import Learners, Model
from cohortsim.v1.events_pb2 import (
    Attempt,
    BehaviorsPredicted,
    CourseFitted,
    Event,
    GraphFitted,
    HistorySealed,
    Prediction,
    PrototypeBuilt,
    RunStarted,
    TasksMapped,
)


@dataclass(frozen=True)
class PredictionStage:
    facts: Facts
    gateway: Gateway

    def handlers(self) -> list[Handler]:
        return [
            Handler("prediction.fit", GraphFitted, self.fit),
            Handler("prediction.predict", TasksMapped, self.predict),
        ]

    async def fit(self, event: Event, graph: GraphFitted) -> list[Event]:
        scope = Scope.of(event)
        histories = self.facts.need(HistorySealed, scope).histories
        prototypes = [
            self.facts.need(PrototypeBuilt, scope, histories[student]) for student in sorted(histories)
        ]
        return [scope.event(fit_course(graph, self.facts.tasks(scope), prototypes))]

    async def predict(self, event: Event, mapped: TasksMapped) -> list[Event]:
        scope, attempts = Scope.of(event), mapped.attempts
        run = self.facts.need(RunStarted, scope)
        if run.preset != "paper":
            self.sample(scope, run.seed, attempts)
        if run.variant.without_prediction:
            for attempt in attempts:
                attempt.prediction.verdict = Verdict.INCORRECT
        elif run.models:
            ask = forecast if run.preset == "paper" else elaborate
            cast, tasks = self.gateway.cast(scope), self.facts.tasks(scope)
            asked = [
                ask(
                    cast.about(a.student_id),
                    a,
                    tasks[a.task_id],
                    Recollection.retrieved(a, self.facts, scope),
                )
                for a in attempts
            ]
            for attempt, prediction in zip(attempts, await together(asked), strict=True):
                attempt.prediction.CopyFrom(prediction)
        return [scope.event(BehaviorsPredicted(attempts=attempts), event.subject)]

    def sample(self, scope: Scope, seed: int, attempts: Sequence[Attempt]) -> None:
        model = self.facts.derived(Model.of, CourseFitted, scope.whole_snapshot)
        histories, who = np.unique([attempt.history for attempt in attempts], return_inverse=True)
        prototypes = [self.facts.need(PrototypeBuilt, scope.whole_snapshot, str(name)) for name in histories]
        learners = Learners(model, len(prototypes))
        for _, episodes in Episodes.of(prototypes, model.tasks, model.concepts).steps():
            learners.update(episodes)

        task = np.array([model.tasks[attempt.task_id] for attempt in attempts])
        counters = keys(a.student_id for a in attempts), keys(f"task {a.task_id}" for a in attempts)
        chances = learners.predict(who, task).round(4)
        passes = uniform(seed, "pass", *counters) < chances
        below = (
            learners.failure_mix(who, task).cumsum(axis=1)[:, :-1]
            < uniform(seed, "failure", *counters)[:, None]
        )
        for attempt, chance, passed, kind in zip(attempts, chances, passes, below.sum(axis=1), strict=True):
            verdict = Verdict.CORRECT if passed else FAILURES[kind]
            behavior = describe(verdict, attempt.mapping)
            attempt.prediction.CopyFrom(Prediction(p_correct=chance, verdict=verdict, behavior=behavior))
