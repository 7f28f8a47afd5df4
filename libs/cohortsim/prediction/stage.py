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
from cohortsim.prediction.episodes import Indices
from cohortsim.prediction.evidence import Evidence
from cohortsim.prediction.fit import fit_course
from cohortsim.prediction.learners import Learners
from cohortsim.prediction.model import Model
from cohortsim.prediction.population import draw, learner_number
from cohortsim.v1.events_pb2 import (
    Attempt,
    BehaviorsPredicted,
    CourseFitted,
    Event,
    GraphFitted,
    HistorySealed,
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
        if run.HasField("cohort"):
            self._sample_cohort(scope, run, attempts)
        elif run.preset != "paper":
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
        _sample(Evidence(model, prototypes).learners(), who, seed, attempts)

    def _sample_cohort(self, scope: Scope, run: RunStarted, attempts: Sequence[Attempt]) -> None:
        """A synthetic learner has no prototype, so their mastery of the mapped concepts is set here."""
        model = self.facts.derived(Model.of, CourseFitted, scope.whole_snapshot)
        numbers, who = np.unique(
            [learner_number(attempt.student_id) for attempt in attempts], return_inverse=True
        )
        learners = draw(model, run.cohort, run.seed, numbers)
        levels, in_words = learners.levels().round(2).tolist(), bool(run.models)
        for attempt, learner in zip(attempts, who.tolist(), strict=True):
            for state in attempt.mapping.concepts:
                state.level = levels[learner][model.concepts[state.concept]]
                if in_words:
                    state.summary = f"Right about {state.level:.0%} of the time."
        _sample(learners, who, run.seed, attempts)


def _sample(learners: Learners, who: Indices, seed: int, attempts: Sequence[Attempt]) -> None:
    """A verdict that an attempt already asks for stands."""
    task = np.array([learners.model.tasks[attempt.task_id] for attempt in attempts])
    counters = keys(a.student_id for a in attempts), learners.model.keys[task]
    chances = learners.predict(who, task).round(4)
    passes = uniform(seed, "pass", *counters) < chances
    kinds = learners.failure_kind(who, task, uniform(seed, "failure", *counters))
    drawn = zip(attempts, chances.tolist(), passes.tolist(), kinds.tolist(), strict=True)
    for attempt, chance, passed, kind in drawn:
        prediction = attempt.prediction
        prediction.p_correct = chance
        prediction.verdict = verdict = prediction.verdict or (Verdict.CORRECT if passed else FAILURES[kind])
        prediction.behavior = describe(verdict, attempt.mapping)
