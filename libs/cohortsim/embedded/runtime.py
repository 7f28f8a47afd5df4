"""Hosts the handlers, and holds the output folder for as long as it is open."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from cohortsim.course.model import Course, Target
from cohortsim.digests import digest
from cohortsim.errors import BudgetSpentError, IncompleteRunError
from cohortsim.evaluation.judges import JUDGE, BehaviorRating, Consistency, consistency
from cohortsim.events.consumer import Consumer, Progress
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.events.sqlite import SqliteLog
from cohortsim.models.gateway import Cast
from cohortsim.report.outputs import Finished, output_folder
from cohortsim.report.usage import Usage, usage_by_role
from cohortsim.report.written import LOG as LOG
from cohortsim.runs.cohorts import check_concepts, cohort_batches
from cohortsim.runs.plan import BATCH, in_batches, plan, run_options
from cohortsim.runs.roster import Roster, seal
from cohortsim.runs.run import Run, Setbacks
from cohortsim.settings import Settings
from cohortsim.telemetry.spans import span
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.events_pb2 import Attempt, AttemptsRequested, Cohort, CourseFitted, ModelCalled, RunStarted
from cohortsim.wiring import Pipeline, pipeline

# With a model, small batches keep it busy and leave little unfinished when a budget runs out.
BATCH_WITH_MODEL, BATCHES_AT_ONCE = 4, 3

T = TypeVar("T")


class Rehearsal(Settings):
    """Settings for a dry run, whose models are stand-ins."""

    connect: Callable[[str], Any]


@dataclass(frozen=True)
class Runtime:
    folder: Path
    log: SqliteLog
    pipeline: Pipeline
    settings: Settings
    progress: Progress
    loop: asyncio.Runner
    judged: set[str] = field(default_factory=set)

    def seal(self, course: Course) -> Roster:
        snapshot, events = seal(course, self.pipeline.method)
        self.log.append(events)
        return Roster(self.pipeline.facts, snapshot)

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        return _wait(self.loop, work)

    def settle(self, scope: Scope) -> Setbacks:
        """Handle all that is pending."""
        at_once = self.settings.model_concurrency if self.settings.cast else BATCHES_AT_ONCE
        consumer = Consumer(self.log, self.pipeline.handlers, self.progress, at_once)
        self.wait(consumer.drain(scope))
        failures = sorted(consumer.failures)
        if isinstance(consumer.halt, BudgetSpentError):
            return Setbacks(failures, stopped=str(consumer.halt))
        return Setbacks([str(consumer.halt), *failures] if consumer.halt else failures)

    def run(
        self,
        roster: Roster,
        targets: Sequence[Target],
        seed: int,
        outcomes_only: bool,
        changes: RunStarted | None = None,
    ) -> Run:
        options = run_options(self.settings, seed, outcomes_only, (task for _, task in targets))
        options.MergeFrom(changes or RunStarted())
        histories = roster.histories()
        attempts = [Attempt(student_id=s, task_id=t, history=histories[s]) for s, t in sorted(targets)]
        return self.start(roster, options, in_batches(attempts, self.batch_size))

    def run_cohort(
        self, roster: Roster, cohort: Cohort, task_ids: Iterable[str], seed: int, outcomes_only: bool
    ) -> Run:
        options = run_options(self.settings, seed, outcomes_only, task_ids)
        options.cohort.CopyFrom(cohort)
        batches = cohort_batches(cohort, options.task_ids, self.batch_size)
        if cohort.weak_on:
            check_concepts(cohort, {name for task in self.fitted(roster).tasks for name in task.concepts})
        return self.start(roster, options, batches)

    def fitted(self, roster: Roster) -> CourseFitted:
        if causes := self.settle(roster.snapshot).failures:
            raise IncompleteRunError("; ".join(causes))
        return roster.facts.need(CourseFitted, roster.snapshot)

    @property
    def batch_size(self) -> int:
        return self.settings.batch_size or (BATCH_WITH_MODEL if self.settings.cast else BATCH)

    def start(self, roster: Roster, options: RunStarted, batches: Sequence[AttemptsRequested]) -> Run:
        executed = () if options.outcomes_only else options.task_ids
        for language in {roster.task(name).language for name in executed}:
            if obstacle := self.wait(self.pipeline.executor.obstacle(language)):
                options.obstacles[language] = obstacle
        attempts = sum(len(batch.attempts) for batch in batches)
        scope = replace(roster.snapshot, run=digest(roster.snapshot.snapshot, options, *batches))
        with span("run", {"cohortsim.run": scope.run, "cohortsim.attempts": attempts}):
            self.log.append(plan(roster, scope, options, batches))
            return Run(self.pipeline.facts, scope, self.settle(scope))

    def simulate(self, course: Course, targets: Sequence[Target], seed: int, outcomes_only: bool) -> Finished:
        return Finished.of(self.run(self.seal(course), targets, seed, outcomes_only))

    def judge(
        self, course: Course, shape: type[BehaviorRating], pairs: Sequence[tuple[str, Submission]]
    ) -> Consistency:
        scope = Scope(course.name, run=digest(shape.template, *(part for pair in pairs for part in pair)))
        self.judged.add(scope.run)
        cast = Cast(
            self.pipeline.gateway, scope, {JUDGE: str(self.settings.judge_model or self.settings.model)}
        )
        return self.wait(consistency(cast, shape, pairs, course.tasks))

    def judge_usage(self, course: Course) -> dict[str, Usage]:
        calls = self.pipeline.facts.every(ModelCalled, Scope(course.name))
        return usage_by_role(call for call in calls if call.run in self.judged)


@contextmanager
def runtime(out: str | Path, settings: Settings, progress: Progress) -> Iterator[Runtime]:
    with ExitStack() as stack:
        folder = stack.enter_context(output_folder(out))
        log = stack.enter_context(closing(SqliteLog(folder / LOG)))
        loop, resources = asyncio.Runner(loop_factory=asyncio.new_event_loop), AsyncExitStack()
        stack.callback(_off_loop, loop.close)
        stack.callback(lambda: _wait(loop, _close(resources)))
        stages = pipeline(Facts(log), settings, settings.connect if isinstance(settings, Rehearsal) else None)
        yield Runtime(
            folder, log, _wait(loop, resources.enter_async_context(stages)), settings, progress, loop
        )


async def _close(resources: AsyncExitStack) -> None:
    # After Ctrl-C, shared work may still be under way.
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)
    await resources.aclose()


def _wait(loop: asyncio.Runner, work: Coroutine[Any, Any, T]) -> T:
    return _off_loop(partial(loop.run, work, context=copy_context()))


def _off_loop(function: Callable[[], T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook, or a web server, is already running a loop on this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(function).result()
    return function()
