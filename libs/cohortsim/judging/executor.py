"""Executes each distinct program once. Every execution is an event, so it is never paid for again."""

import sys
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, Protocol

from cohortsim.concurrency import SharedWork, together
from cohortsim.digests import code_digest, digest
from cohortsim.errors import SandboxError
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.judging.grading import grade
from cohortsim.judging.sandbox.jobs import Case, Job, Report
from cohortsim.judging.suites import as_guest
from cohortsim.languages import LANGUAGES
from cohortsim.v1.course_pb2 import Task, Test
from cohortsim.v1.events_pb2 import ProgramExecuted

MIN_OUTPUT_BYTES = 1 << 20
SANDBOX_REMEDY = (
    "it needs Linux 5.13 or later with Landlock enabled, and libseccomp (on macOS or Windows, use a Linux VM)"
)


class Runner(Protocol):
    async def run(self, job: Job) -> Report: ...


class Bench:
    """A task, ready to have programs tried on it."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._language = LANGUAGES[task.language]
        recipe = self._language.recipe(task)
        self._recipe = as_guest(task, recipe) if task.test_files or task.interpreter else recipe

    @cached_property
    def _name(self) -> str:
        task = self.task
        rules = task.task_id, task.comparison, task.cpu_seconds, task.memory_mb, self._recipe, sys.version
        brought = Task(files=task.files, test_ids=task.test_ids, tests=task.tests)
        return digest(code_digest("judging", f"languages/{task.language}"), repr(rules), brought)

    def subject(self, program: str) -> str:
        return digest(self._name, program)

    def job(self, program: str) -> Job:
        task, recipe = self.task, self._recipe
        # A suite is one case, whose value is its report.
        suite = [Case("", "suite")] if task.test_files else []
        sources = "\n".join([program, *(task.files[name] for name in task.test_files)])
        return Job(
            files={**task.files, **recipe.files(program)},
            source=recipe.source,
            build=recipe.build,
            run=recipe.run,
            readable=recipe.readable,
            cases=suite or [Case(test.input, test.call) for test in task.tests],
            cpu_seconds=task.cpu_seconds,
            memory_mb=task.memory_mb,
            output_bytes=max([MIN_OUTPUT_BYTES, *(4 * len(test.expected_output) for test in task.tests)]),
            passes=2 if self._language.may_vary.search(sources) else 1,
            environment=recipe.environment,
            **recipe.machine._asdict(),
        )


class Trial(NamedTuple):
    bench: Bench
    program: str

    @property
    def subject(self) -> str:
        return self.bench.subject(self.program)


class Executor:
    def __init__(self, facts: Facts, sandbox: Runner) -> None:
        self._facts = facts
        self._sandbox = sandbox
        self._running = SharedWork[ProgramExecuted]()
        self._obstacles: dict[str, str] = {}

    async def execute(self, scope: Scope, trials: Iterable[Trial]) -> dict[Trial, ProgramExecuted]:
        distinct = list(dict.fromkeys(trials))
        results = await together(self._once(scope.whole_course, trial) for trial in distinct)
        return dict(zip(distinct, results, strict=True))

    async def obstacle(self, language: str) -> str:
        """Why this machine cannot execute a language, and how to fix that; empty if it can."""
        if language not in self._obstacles:
            self._obstacles[language] = await self._probe(language)
        return self._obstacles[language]

    async def _once(self, course: Scope, trial: Trial) -> ProgramExecuted:
        subject = trial.subject
        recorded = self._facts.find(ProgramExecuted, course, subject)
        return recorded or await self._running.join(
            (course, subject), lambda: self._run(course, trial, subject)
        )

    async def _run(self, course: Scope, trial: Trial, subject: str) -> ProgramExecuted:
        task = trial.bench.task
        executed = grade(task, await self._sandbox.run(trial.bench.job(trial.program)))
        executed.task_id, executed.program = task.task_id, trial.program
        await self._facts.record([course.event(executed, subject)])
        return executed

    async def _probe(self, language: str) -> str:
        if language not in LANGUAGES:
            return f"cohortsim cannot write or run {language} programs"
        task = Task(language=language, tests=[Test()], cpu_seconds=10, memory_mb=512)
        try:
            report = await self._sandbox.run(Bench(task).job(LANGUAGES[language].probe))
        except FileNotFoundError as missing:
            return str(missing)
        except SandboxError as fault:
            return f"the sandbox does not work here ({fault}); {SANDBOX_REMEDY}"
        if not report.passes or report.passes[0][0].output != "ok\n":
            said = report.build.output.strip().partition("\n")[0]
            return f"a trivial {language} program fails in the sandbox ({said}); reinstall its compiler"
        return ""
