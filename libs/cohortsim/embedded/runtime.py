"""Hosts the handlers, and holds the output folder for as long as it is open."""

import asyncio
from collections.abc import Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from cohortsim.course.model import Course, Target
from cohortsim.digests import digest
from cohortsim.errors import CohortsimError, InputError
from cohortsim.events.consumer import Consumer, Progress
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import seal
from cohortsim.events.log import Log
from cohortsim.events.runs import Run
from cohortsim.events.sqlite import SqliteLog
from cohortsim.settings import Settings
from cohortsim.telemetry.spans import span
from cohortsim.v1.events_pb2 import Attempt, AttemptsRequested, Event, HistorySealed, RunStarted
from cohortsim.wiring import Pipeline, pipeline

T = TypeVar("T")


@dataclass(frozen=True)
class Runtime:
    folder: Path
    log: Log
    pipeline: Pipeline
    settings: Settings
    progress: Progress

    def seal(self, course: Course) -> tuple[Scope, dict[str, str]]:
        """The snapshot, and the name of each student's history in it."""
        snapshot, events = seal(course, self.pipeline.method)
        self.log.append(events)
        return snapshot, dict(self.pipeline.facts.need(HistorySealed, snapshot).histories)

    def settle(self, scope: Scope, events: Sequence[Event] = ()) -> list[str]:
        """Append events and handle all that is pending. Returns the cause of each dead letter."""
        self.log.append(events)
        consumer = Consumer(self.log, self.pipeline.handlers, self.progress)
        _wait_for(consumer.drain(scope))
        return sorted({f"{letter.handler}: {letter.cause}" for letter in consumer.dead_letters.values()})

    def run(
        self,
        snapshot: Scope,
        histories: Mapping[str, str],
        targets: Sequence[Target],
        seed: int,
        outcomes_only: bool,
    ) -> Run:
        if not -(2**63) <= seed < 2**63:
            raise InputError("the seed must fit in 64 bits")
        settings, tasks = self.settings, self.pipeline.facts.tasks(snapshot)
        task_ids = sorted({task for _, task in targets})
        languages = () if outcomes_only else sorted({tasks[name].language for name in task_ids})
        obstacles = {language: _wait_for(self.pipeline.executor.obstacle(language)) for language in languages}
        started = RunStarted(
            seed=seed,
            outcomes_only=outcomes_only,
            top_concepts=settings.top_concepts,
            rounds=settings.rounds,
            beam_width=settings.beam_width,
            threshold=settings.threshold,
            task_ids=task_ids,
            obstacles={language: why for language, why in obstacles.items() if why},
        )
        attempts = [Attempt(student_id=s, task_id=t, history=histories[s]) for s, t in sorted(targets)]
        size = settings.batch_size
        batches = [AttemptsRequested(attempts=attempts[i : i + size]) for i in range(0, len(attempts), size)]
        requests = {digest(batch): batch for batch in batches}
        scope = Scope(snapshot.course, snapshot.snapshot, digest(started, *requests))
        with span("run", {"cohortsim.run": scope.run, "cohortsim.attempts": len(attempts)}):
            events = [
                scope.event(started),
                *(scope.event(batch, subject) for subject, batch in requests.items()),
            ]
            return Run(self.pipeline.facts, scope, list(requests), self.settle(scope, events))


@contextmanager
def runtime(out: str | Path, settings: Settings | None, progress: Progress) -> Iterator[Runtime]:
    folder, settings = Path(out), settings or Settings()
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
        log = stack.enter_context(closing(SqliteLog(folder / "log.sqlite")))
        yield Runtime(folder, log, stack.enter_context(pipeline(log, settings)), settings, progress)


def _wait_for(work: Coroutine[Any, Any, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook, or a web server, is already running a loop on this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)
