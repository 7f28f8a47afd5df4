"""A teacher's desk for someone outside: the failures to work on, and the gate before the file."""

from collections.abc import Sequence
from contextlib import ExitStack

from cohortsim.cac.answers import Answer
from cohortsim.cac.gate import Gate
from cohortsim.cac.inputs import CacSettings
from cohortsim.cac.journal import Journal
from cohortsim.cac.memories import Memory
from cohortsim.cac.workshop import Workshop
from cohortsim.course.questions import Question
from cohortsim.errors import NotFoundError

LISTED = 20


class Desk(ExitStack):
    def __init__(
        self, workshop: Workshop, journal: Journal, settings: CacSettings, questions: Sequence[Question]
    ) -> None:
        super().__init__()
        self._workshop, self._journal, self._settings = workshop, journal, settings
        self._questions = {question.question_id: question for question in questions}
        self._gate: Gate | None = None
        self._failing: list[str] = []

    async def gate(self) -> Gate:
        """It starts again from the file whenever someone has edited that."""
        memories, _ = self._journal.read()
        if not self._gate or self._gate.base.memories != memories:
            self.close()
            agent = self.enter_context(self._workshop.agent(self._journal.scope, self._settings, memories))
            self._gate, self._failing, gate = None, list(self._questions), Gate(agent, self._settings)
            await self._review(gate)
            self._gate = gate
        return self._gate

    async def failure(self, question_id: str) -> dict[str, object]:
        gate = await self.gate()
        left = {"failing": len(self._failing), "next": self._failing[:LISTED]}
        if not (question_id or self._failing):
            return left
        question = self._question(question_id or self._failing[0])
        solution = await gate.agent.solve(question)
        is_failing = question.question_id in self._failing
        return left | {
            "question": question.model_dump(
                include={"question_id", "stem", "options", "answer", "explanation"}
            ),
            "fault": gate.fault(question, solution) or ("it fails with the options shuffled" * is_failing),
            "attempt": Answer.of(solution).model_dump(),
        }

    async def submit(self, question_id: str, memories: Sequence[Memory]) -> dict[str, object]:
        gate, question = await self.gate(), self._question(question_id)
        memories = [
            each.model_copy(update={"source": each.source or f"mcp:{question_id}"}) for each in memories
        ]
        if objection := await gate.objection(question, memories):
            attempt = Answer.of(await gate.agent.but(on_trial=memories).solve(question)).model_dump()
            return {
                "committed": False,
                "rule": objection.rule,
                "detail": objection.detail,
                "attempt": attempt,
            }
        self._journal.save(memories)
        gate.commit(memories)
        await self._review(gate)
        return {"committed": True, "failing": len(self._failing)}

    async def _review(self, gate: Gate) -> None:
        for name in list(self._failing):
            if await gate.passes(self._questions[name]):
                gate.protect(self._questions[name])
                self._failing.remove(name)

    def _question(self, question_id: str) -> Question:
        if question_id not in self._questions:
            raise NotFoundError(f"unknown question {question_id[:200]!r}")
        return self._questions[question_id]
