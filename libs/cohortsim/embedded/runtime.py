"""Hosts the handlers, and holds the output folder for as long as it is open."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from cohortsim.course.model import Course, Target
from cohortsim.digests import digest
from cohortsim.errors import BudgetSpentError, CohortsimError, InputError
from cohortsim.evaluation.judges import JUDGE, BehaviorRating, Consistency, consistency
from cohortsim.events.consumer import Consumer, Progress
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import seal
from cohortsim.events.log import Log
from cohortsim.events.runs import Run, Setbacks
from cohortsim.events.sqlite import SqliteLog
from cohortsim.models.gateway import Cast
from cohortsim.settings import Settings
from cohortsim.telemetry.spans import span
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.events_pb2 import (
    Attempt,
    AttemptsRequested,
    Event,
    HistorySealed,
    PrototypeRequested,
    RunStarted,
)
from cohortsim.wiring import Pipeline, pipeline

LOG = "log.sqlite"
# With a model, small batches keep it busy and leave little unfinished when a budget runs out.
BATCH, BATCH_WITH_MODEL, BATCHES_AT_ONCE = 200, 4, 3

T = TypeVar("T")


class Rehearsal(Settings):
    """Settings for a dry run, whose models are stand-ins."""

    connect: Callable[[str], Any]


@dataclass(frozen=True)
class Runtime:
    folder: Path
    log: Log
    pipeline: Pipeline
    settings: Settings
    progress: Progress
    loop: asyncio.Runner

    def seal(self, course: Course) -> tuple[Scope, dict[str, str]]:
        """The snapshot, and the name of each student's history in it."""
        snapshot, events = seal(course, self.pipeline.method)
        self.log.append(events)
        return snapshot, dict(self.pipeline.facts.need(HistorySealed, snapshot).histories)

    def settle(self, scope: Scope, events: Sequence[Event] = ()) -> Setbacks:
        """Append events, and handle all that is pending."""
        self.log.append(events)
        at_once = self.settings.model_concurrency if self.settings.cast else BATCHES_AT_ONCE
        consumer = Consumer(self.log, self.pipeline.handlers, self.progress, at_once)
        _wait(self.loop, consumer.drain(scope))
        failures = sorted({f"{letter.handler}: {letter.cause}" for letter in consumer.dead_letters})
        if isinstance(consumer.halt, BudgetSpentError):
            return Setbacks(failures, stopped=str(consumer.halt))
        return Setbacks([str(consumer.halt), *failures] if consumer.halt else failures)

    def run(
        self,
        snapshot: Scope,
        histories: Mapping[str, str],
        targets: Sequence[Target],
        seed: int,
        outcomes_only: bool,
        changes: RunStarted | None = None,
    ) -> Run:
        if not -(2**63) <= seed < 2**63:
            raise InputError("the seed must fit in 64 bits")
        settings, tasks = self.settings, self.pipeline.facts.tasks(snapshot)
        task_ids = sorted({task for _, task in targets})
        languages = () if outcomes_only else sorted({tasks[name].language for name in task_ids})
        obstacles = {
            language: _wait(self.loop, self.pipeline.executor.obstacle(language)) for language in languages
        }
        started = RunStarted(
            seed=seed,
            preset=settings.chosen_preset,
            models=settings.cast,
            past_records=settings.past_records,
            outcomes_only=outcomes_only,
            top_concepts=settings.top_concepts,
            rounds=settings.rounds,
            beam_width=settings.beam_width,
            threshold=settings.threshold,
            task_ids=task_ids,
            obstacles={language: why for language, why in obstacles.items() if why},
        )
        started.MergeFrom(changes or RunStarted())
        attempts = [Attempt(student_id=s, task_id=t, history=histories[s]) for s, t in sorted(targets)]
        size = settings.batch_size or (BATCH_WITH_MODEL if started.models else BATCH)
        batches = [AttemptsRequested(attempts=attempts[i : i + size]) for i in range(0, len(attempts), size)]
        requests = {digest(batch): batch for batch in batches}
        scope = Scope(snapshot.course, snapshot.snapshot, digest(started, *requests))
        studied = sorted({s for s, _ in targets}) if started.models and not started.variant.retrieval else ()
        events = [
            scope.event(started),
            *(scope.event(PrototypeRequested(student_id=student), histories[student]) for student in studied),
            *(scope.event(batch, subject) for subject, batch in requests.items()),
        ]
        with span("run", {"cohortsim.run": scope.run, "cohortsim.attempts": len(attempts)}):
            return Run(self.pipeline.facts, scope, list(requests), self.settle(scope, events))

    def judge(
        self, run: Run, shape: type[BehaviorRating], pairs: Sequence[tuple[str, Submission]]
    ) -> Consistency:
        """The calls count as the run's own."""
        cast = Cast(
            self.pipeline.gateway, run.scope, {JUDGE: str(self.settings.judge_model or self.settings.model)}
        )
        return _wait(self.loop, consistency(cast, shape, pairs, self.pipeline.facts.tasks(run.scope)))


@contextmanager
def runtime(out: str | Path, settings: Settings, progress: Progress) -> Iterator[Runtime]:
    folder = Path(out)
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".lock", blocking=False, thread_local=False))
        except Timeout:
            raise CohortsimError(
                f"{folder}: another run is using this folder; wait, or choose another"
            ) from None
        except OSError as error:
            raise InputError(f"{folder}: cannot be the output folder: {error.strerror}") from None
        log = stack.enter_context(closing(SqliteLog(folder / LOG)))
        loop, resources = asyncio.Runner(loop_factory=asyncio.new_event_loop), AsyncExitStack()
        stack.callback(_off_loop, loop.close)
        stack.callback(lambda: _wait(loop, _close(resources)))
        stages = pipeline(log, settings, settings.connect if isinstance(settings, Rehearsal) else None)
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
