"""Answers questions from a knowledge base, here or on a server."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cohortsim.cac.answers import Answer, accuracy
from cohortsim.cac.inputs import CacSettings, packed
from cohortsim.course.questions import Question
from cohortsim.embedded.cac.session import (
    DEFAULTS,
    Place,
    finish,
    question_bank,
    refuse_to_overwrite,
    session,
)
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.v1.cac_events_pb2 import CacSolution
from cohortsim.v1.cac_services_pb2 import SolveRequest

ROWS = "answers.jsonl"


@dataclass(frozen=True)
class Solved:
    questions: Sequence[Question]
    answers: Sequence[Answer]

    @property
    def accuracy(self) -> float | None:
        """With "don't know" scored as a guess. None if no question came with its answer."""
        return accuracy(self.questions, [answer.choice for answer in self.answers])


def cac_solve(
    questions: Place,
    kb: Place,
    out: Place,
    *,
    settings: CacSettings = DEFAULTS,
    server: str | None = None,
    max_tokens: int | None = None,
    progress: Progress = no_progress,
) -> Solved:
    """The agent sees each question's stem and options, and never its answer or explanation."""
    refuse_to_overwrite(Path(out, ROWS), questions, kb)
    bank = question_bank(questions, answered=False)
    solutions: dict[str, CacSolution] = {}

    def keep(solution: CacSolution) -> None:
        solutions[solution.question_id] = solution
        progress("solving", len(solutions), len(bank))

    async def work() -> Solved:
        async with session(kb, out, max_tokens) as here:
            scope, (memories, _) = here.journal.scope, here.journal.read()
            if server:
                from cohortsim.remote.connection import Connection
                from cohortsim.v1.cac_services_pb2_grpc import CacAgentServiceStub

                request = SolveRequest(
                    knowledge_base=scope.course,
                    options=settings.message(),
                    memories=[memory.message() for memory in memories],
                    questions=map(packed, bank),
                )
                with Connection(server) as connection:
                    stub = CacAgentServiceStub(connection.channel)  # type: ignore[no-untyped-call]
                    for reply in connection.stream(stub.Solve, request):
                        keep(reply.solution)
            else:
                with here.stage.workshop.agent(scope, settings, memories) as agent:
                    for question in bank:
                        keep(await agent.solve(question))
            here.write_rows(ROWS, answers := [Answer.of(solution) for solution in solutions.values()])
            return Solved(bank, answers)

    return finish(work())
