"""The cognitive agent's loop (section 5.1.2): retrieve, then act, until the top goal is answered."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol, Self

from cohortsim.cac.knowledge import Cue
from cohortsim.cac.retrieval import Mind, Recalled
from cohortsim.course.questions import Question
from cohortsim.v1.cac_events_pb2 import CacSolution, CacStep

Action = Literal["subgoal", "update", "answer"]
MOST_STEPS = 8
DONT_KNOW = "don't know"


class Problem(NamedTuple):
    """All that the agent sees of a question."""

    stem: str
    options: tuple[str, ...]

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question.stem, tuple(question.options))

    @property
    def text(self) -> str:
        """The same in whatever order the options come."""
        return f"{self.stem}\n{'; '.join(sorted(self.options))}"


@dataclass
class State:
    problem: Problem
    goals: list[str]
    notes: list[str] = field(default_factory=list)
    # The memories behind the notes, and every subgoal set so far.
    held: list[Recalled] = field(default_factory=list)
    pursued: list[str] = field(default_factory=list)


class Move(NamedTuple):
    action: Action
    content: str = ""
    drawn_from: Sequence[Recalled] = ()


class Decision(NamedTuple):
    # Empty for "don't know".
    probabilities: Sequence[float] = ()
    grounds: Sequence[tuple[Recalled, float]] = ()


class Executor(Protocol):
    # How many memories it takes in at each step.
    span: int

    async def act(self, state: State, recalled: Sequence[Recalled], allowed: Sequence[Action]) -> Move: ...

    async def decide(self, state: State, recalled: Sequence[Recalled]) -> Decision: ...


@dataclass(frozen=True)
class Agent:
    mind: Mind
    executor: Executor

    def but(self, **changes: Any) -> "Agent":
        """The same agent, with these changes to its mind."""
        return Agent(replace(self.mind, **changes), self.executor)

    async def solve(self, question: Question) -> CacSolution:
        await asyncio.sleep(0)  # Callers solve thousands in a row, and a service must still answer.
        problem = Problem.of(question)
        state, solution = State(problem, [problem.stem]), CacSolution(question_id=question.question_id)
        while True:
            step = solution.trace.add(goals=state.goals, working_memory=state.notes)
            recalled = self.mind.recall(cue(problem, step), self.executor.span)
            step.retrieved.extend(each.message() for each in recalled)
            move = await self.executor.act(state, recalled, _allowed(state, MOST_STEPS - len(solution.trace)))
            step.action, step.content = move.action, move.content
            if move.action == "answer" and len(state.goals) == 1:
                _conclude(solution, problem, await self.executor.decide(state, recalled))
                return solution
            _apply(move, state)


def cue(problem: Problem, step: CacStep) -> Cue:
    return Cue(step.goals[-1], problem.text, tuple(step.working_memory))


def choice_of(solution: CacSolution) -> int | None:
    return solution.choice if solution.HasField("choice") else None


def components_of(solution: CacSolution) -> list[str]:
    return list(dict.fromkeys(each.component for each in solution.grounds))


def _allowed(state: State, steps_left: int) -> list[Action]:
    """Each open goal takes a step to answer."""
    spare = steps_left - len(state.goals) + 1
    needs: dict[Action, int] = {"subgoal": 2, "update": 1, "answer": 0}
    return [action for action, steps in needs.items() if steps <= spare]


def _apply(move: Move, state: State) -> None:
    if move.action == "subgoal":
        state.goals.append(move.content)
        state.pursued.append(move.content)
        return
    state.held += move.drawn_from
    if move.action == "answer":
        state.goals.pop()
    if move.content not in (*state.notes, DONT_KNOW):
        state.notes.append(move.content)


def _conclude(solution: CacSolution, problem: Problem, decision: Decision) -> None:
    count = len(problem.options)
    shares = [round(share, 6) for share in decision.probabilities or [1 / count] * count]
    solution.probabilities.extend(shares)
    likeliest = {problem.options[n] for n, share in enumerate(shares) if share == max(shares)}
    solution.trace[-1].content = DONT_KNOW
    if decision.probabilities and len(likeliest) == 1:
        solution.choice, solution.trace[-1].content = shares.index(max(shares)), likeliest.pop()
        solution.grounds.extend(recalled.message(share) for recalled, share in decision.grounds)
