"""The agent and the teacher as handlers. They take turns, so a knowledge base has one writer."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing

from cohortsim.cac.agent import components_of
from cohortsim.cac.gate import Gate
from cohortsim.cac.inputs import CacSettings, unpacked
from cohortsim.cac.memories import Memory
from cohortsim.cac.sources import Sources
from cohortsim.cac.teaching import Lesson, teach
from cohortsim.cac.workshop import Workshop
from cohortsim.course.questions import Question
from cohortsim.digests import code_digest, digest
from cohortsim.events.delivery import Handler
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.v1 import cac_events_pb2 as cac
from cohortsim.v1.cac_services_pb2 import CompileResponse
from cohortsim.v1.events_pb2 import Event

READS = (cac.CompileRequested, cac.MemoriesCommitted, cac.QuestionSettled, cac.CompileFinished)
# Others are rebuilt from the log when their turn comes.
RUNS_IN_MEMORY = 8


def run_scope(name: str, job: cac.CompileRequested) -> Scope:
    return Scope(name, run=digest(code_digest("cac", "models", "prompts"), job))


def outcome(facts: Facts, scope: Scope, place: int) -> CompileResponse:
    """What came of one question or, just past the last, of the run."""
    if place == len(facts.need(cac.CompileRequested, scope).questions):
        return CompileResponse(finished=facts.need(cac.CompileFinished, scope))
    settled = facts.need(cac.QuestionSettled, scope, str(place))
    is_taught = settled.status == "taught"
    memories = facts.need(cac.MemoriesCommitted, scope, str(place)).memories if is_taught else None
    return CompileResponse(settled=settled, memories=memories)


class Compilation(ExitStack):
    """A run, as the log has it just before question number `place`."""

    def __init__(self, workshop: Workshop, scope: Scope, job: cac.CompileRequested) -> None:
        super().__init__()
        self.place, self.settings = 0, unpacked(CacSettings, job.options)
        self.questions = [unpacked(Question, question) for question in job.questions]
        memories = [unpacked(Memory, memory) for memory in job.memories]
        self.gate = Gate(self.enter_context(workshop.agent(scope, self.settings, memories)), self.settings)
        self.teacher = workshop.teacher(scope, self.settings, self.gate.agent.mind)
        self.sources = self.enter_context(
            closing(Sources(workshop.embedder, workshop.open_store, job.textbook))
        )

    def advance(self, result: CompileResponse) -> None:
        if result.memories:
            self.gate.commit([unpacked(Memory, memory) for memory in result.memories])
        if result.settled.status != "failed":
            self.gate.protect(self.questions[self.place])
        self.place += 1


class CacStage:
    def __init__(self, facts: Facts, workshop: Workshop) -> None:
        self._facts, self.workshop = facts, workshop
        self._idle: dict[Scope, Compilation] = {}
        self._turns: dict[Scope, asyncio.Lock] = defaultdict(asyncio.Lock)

    def agent_handlers(self) -> list[Handler]:
        return [
            Handler("cac-agent.start", cac.CompileRequested, self._attempt),
            Handler("cac-agent", cac.QuestionSettled, self._attempt),
        ]

    def teacher_handlers(self) -> list[Handler]:
        return [Handler("cac-teacher", cac.ProblemAttempted, self._teach)]

    def close(self) -> None:
        while self._idle:
            self._idle.popitem()[1].close()

    async def _attempt(self, event: Event, _: object) -> list[Event]:
        scope, place = Scope.of(event), int(event.subject or -1) + 1
        async with self._run(scope, place) as run:
            gate = run.gate
            if place < len(run.questions):
                solution = await gate.agent.solve(run.questions[place])
                return [scope.event(cac.ProblemAttempted(solution=solution), str(place))]
            finished, passed = cac.CompileFinished(), {question.question_id for question in gate.passed}
            for question in run.questions:
                solution = await gate.agent.solve(question)
                finished.needs.add(question_id=question.question_id, components=components_of(solution))
                if question.question_id in passed and gate.fault(question, solution):
                    finished.lapsed.append(question.question_id)
            return [scope.event(finished)]

    async def _teach(self, event: Event, attempted: cac.ProblemAttempted) -> list[Event]:
        scope, attempt = Scope.of(event), attempted.solution
        async with self._run(scope, int(event.subject)) as run:
            question = run.questions[run.place]
            lesson = Lesson(question, attempt, run.gate.fault(question, attempt), run.sources.about(question))
            settled, memories = await teach(lesson, run.teacher, run.gate, run.settings.iterations)
        commits = [cac.MemoriesCommitted(memories=[each.message() for each in memories])] if memories else []
        return [scope.event(payload, event.subject) for payload in (*commits, settled)]

    @asynccontextmanager
    async def _run(self, scope: Scope, place: int) -> AsyncIterator[Compilation]:
        async with self._turns[scope]:
            job, run = self._facts.need(cac.CompileRequested, scope), self._idle.pop(scope, None)
            if run and run.place > place:  # An old event has been delivered again.
                run.close()
                run = None
            run = run or Compilation(self.workshop, scope, job)
            try:
                while run.place < place:
                    run.advance(outcome(self._facts, scope, run.place))
                    await asyncio.sleep(0)
                yield run
            finally:
                self._idle[scope] = run
                if len(self._idle) > RUNS_IN_MEMORY:
                    self._idle.pop(next(iter(self._idle))).close()
