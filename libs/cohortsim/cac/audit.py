"""Tests whether it is the knowledge base that carries the answers (sections 6.3 to 6.5)."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from cohortsim.cac.agent import Agent, choice_of, components_of
from cohortsim.cac.answers import accuracy
from cohortsim.cac.knowledge import Cue
from cohortsim.cac.leaks import leak
from cohortsim.cac.memories import Memory
from cohortsim.cac.retrieval import Mind, Recalled
from cohortsim.course.questions import Question


@dataclass(frozen=True)
class ScrambledMind(Mind):
    """Whatever the cue, random memories come to it."""

    def recall(self, cue: Cue, count: int) -> list[Recalled]:
        known = self.base.memories
        drawn = random.Random(cue.problem).sample(known, min(count, len(known)))
        matches = self.base.matches(cue, drawn, range(len(drawn))) if drawn else []
        return [Recalled(drawn[match.place], -match.distance, match.goal) for match in sorted(matches)]


class Leak(BaseModel):
    question_id: str
    text: str
    how: str


class Finding(BaseModel):
    """Each number is the option chosen, or None for "don't know"."""

    question_id: str
    choice: int | None
    used: list[str]
    components: list[str]
    without_used: int | None
    with_nothing: int | None
    with_random: int | None
    by_other: int | None
    leaks: list[Leak]


class Audit(BaseModel):
    """Accuracies count "don't know" as a guess."""

    questions: int
    accuracy: float | None
    right: int
    # Right answers that stay right without the memories that they used, and with no memories at all.
    persist_without_used: int
    persist_with_nothing: int
    accuracy_with_nothing: float | None
    accuracy_with_random: float | None
    # Another executor on the same knowledge base, and how often the two choose alike.
    other_accuracy: float | None
    agreement: float | None
    leaks: list[Leak]
    unused: list[str]
    # How many right answers rest on each component, the most used first.
    reuse: dict[str, int]


async def examine(agent: Agent, other: Agent | None, question: Question) -> Finding:
    solution = await agent.solve(question)
    cues = [step.content for step in solution.trace if step.action == "subgoal"]
    seen = dict.fromkeys(each.text for step in solution.trace for each in step.retrieved)
    used = [*(each.text for each in solution.grounds), *(text for text in cues if text in seen)]
    ablated = agent.but(lacks=lambda memory: memory.text in used)
    scrambled = Agent(ScrambledMind(agent.mind.base, agent.mind.selectivity), agent.executor)
    empty = Agent(Mind(agent.mind.base.emptied(), agent.mind.selectivity), agent.executor)
    return Finding(
        question_id=question.question_id,
        choice=choice_of(solution),
        used=used,
        components=components_of(solution),
        without_used=choice_of(await ablated.solve(question)),
        with_nothing=choice_of(await empty.solve(question)),
        with_random=choice_of(await scrambled.solve(question)),
        by_other=choice_of(await other.solve(question)) if other else None,
        leaks=[
            Leak(question_id=question.question_id, text=text, how=how)
            for text in seen
            if (how := leak(text, question))
        ],
    )


def conclude(
    questions: Sequence[Question], findings: Sequence[Finding], memories: Sequence[Memory], has_other: bool
) -> Audit:
    right = [
        each for each, question in zip(findings, questions, strict=True) if each.choice == question.answer
    ]
    used = {text for each in findings for text in each.used}
    reuse = Counter(dict.fromkeys((each.skill for each in memories if each.kind != "policy_cue"), 0))
    reuse.update(component for each in right for component in each.components)
    alike = sum(each.choice == each.by_other for each in findings)
    return Audit(
        questions=len(questions),
        accuracy=accuracy(questions, [each.choice for each in findings]),
        right=len(right),
        persist_without_used=sum(each.without_used == each.choice for each in right),
        persist_with_nothing=sum(each.with_nothing == each.choice for each in right),
        accuracy_with_nothing=accuracy(questions, [each.with_nothing for each in findings]),
        accuracy_with_random=accuracy(questions, [each.with_random for each in findings]),
        other_accuracy=accuracy(questions, [each.by_other for each in findings]) if has_other else None,
        agreement=round(alike / len(findings), 4) if has_other else None,
        leaks=[found for each in findings for found in each.leaks],
        unused=list(dict.fromkeys(memory.text for memory in memories if memory.text not in used)),
        reuse=dict(reuse.most_common()),
    )
