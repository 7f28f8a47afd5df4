"""The gate that every commit must pass."""

import random
from collections.abc import Sequence

from cohortsim.cac.agent import Agent, Problem, choice_of, cue
from cohortsim.cac.inputs import CacSettings
from cohortsim.cac.leaks import leak
from cohortsim.cac.memories import Memory
from cohortsim.cac.watch import Watch
from cohortsim.cac.words import stems
from cohortsim.course.questions import Question
from cohortsim.v1.cac_events_pb2 import CacObjection, CacSolution


class Gate:
    """Keeps the questions that have passed, passing. Add memories to the agent's base only through it."""

    def __init__(self, agent: Agent, settings: CacSettings) -> None:
        self.agent, self.base, self._settings = agent, agent.mind.base, settings
        self.passed: list[Question] = []
        self._watch = Watch(self.base)
        # Passed questions, by place, that may now make retrievals that are not watched.
        self._unwatched: set[int] = set()
        self._cleared: Sequence[Memory] = ()

    def protect(self, question: Question) -> None:
        self._unwatched.add(len(self.passed))
        self.passed.append(question)

    def commit(self, memories: Sequence[Memory]) -> None:
        if memories != self._cleared:
            self._unwatched.update(self._watch.disturbed_by(memories))
        self._cleared = ()
        self.base.add(memories)

    def fault(self, question: Question, solution: CacSolution) -> str:
        """What is wrong with an attempt (section 3.3.2), if anything."""
        limit, subgoal = self._settings.max_steps, self._settings.subgoal
        goals = (step.content for step in solution.trace if step.action == "subgoal")
        faults = {
            "it did not know": choice_of(solution) is None,
            "it chose a wrong option": solution.choice != question.answer,
            "it answered from no memory": not solution.grounds,
            f"it took more than {limit} steps": limit and len(solution.trace) > limit,
            f"it did not set the subgoal {subgoal!r}": subgoal
            and all(stems(subgoal) - stems(g) for g in goals),
        }
        return next((fault for fault, is_there in faults.items() if is_there), "")

    async def passes(self, question: Question) -> bool:
        return not await self._own_objection(self.agent, question, [])

    async def objection(self, question: Question, memories: Sequence[Memory]) -> CacObjection | None:
        """The cheapest checks come first."""
        trial = self.agent.but(on_trial=memories)
        found = (
            self._objection_on_sight(question, memories)
            or await self._own_objection(trial, question, memories)
            or await self._regression(trial, memories)
        )
        self._cleared = () if found else memories
        if not found:
            return None
        return CacObjection(rule=found[0], detail=found[1], memories=[each.message() for each in memories])

    def _objection_on_sight(self, question: Question, memories: Sequence[Memory]) -> tuple[str, str] | None:
        if not memories:
            return "empty", "no memory was submitted"
        for text in (*(each.text for each in memories), " ".join(each.text for each in memories)):
            if how := leak(text, question):
                return "leak", how
        if len({each.id for each in memories} - self.base.ids) < len(memories):
            return "duplicate", "the agent already has this memory"
        return None

    async def _own_objection(
        self, agent: Agent, question: Question, memories: Sequence[Memory]
    ) -> tuple[str, str] | None:
        solution = await agent.solve(question)
        retrieved = {each.memory_id for step in solution.trace for each in step.retrieved}
        if missed := [each.text for each in memories if each.id not in retrieved]:
            return "not_retrieved", f"{missed[0]!r} was not retrieved; bring its keys nearer to the question"
        if fault := self.fault(question, solution):
            return "still_fails", fault
        if fault := self.fault(other := shuffled(question), await agent.solve(other)):
            return "order", f"with the options shuffled, {fault}"
        return None

    async def _regression(self, trial: Agent, memories: Sequence[Memory]) -> tuple[str, str] | None:
        for place in sorted(self._unwatched):
            await self._watched_fault(self.agent, place)
            self._unwatched.remove(place)
        for place in self._watch.disturbed_by(memories):
            if fault := await self._watched_fault(trial, place):
                return "regression", f"on question {self.passed[place].question_id!r}, {fault}"
        return None

    async def _watched_fault(self, agent: Agent, place: int) -> str:
        question = self.passed[place]
        solution = await agent.solve(question)
        for step in solution.trace:
            self._watch.add(place, cue(Problem.of(question), step))
        return self.fault(question, solution)


def shuffled(question: Question) -> Question:
    """The right option always moves."""
    assert question.answer is not None
    order, chance = list(range(len(question.options))), random.Random(question.stem)
    while order[question.answer] == question.answer:
        chance.shuffle(order)
    options = [question.options[place] for place in order]
    return question.model_copy(update={"options": options, "answer": order.index(question.answer)})
