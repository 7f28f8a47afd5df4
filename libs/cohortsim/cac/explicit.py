"""The explicit executor: fixed rules for its actions, and a weighted vote of what it retrieved."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cohortsim.cac.agent import DONT_KNOW, Action, Decision, Move, Problem, State
from cohortsim.cac.evidence import Reader
from cohortsim.cac.retrieval import Recalled, one_per_text
from cohortsim.cac.weights import RELEVANCE, SUPPORT
from cohortsim.draws import Floats

GOAL_WEIGHT, *RELEVANCE_WEIGHTS = RELEVANCE.values()
# A memory that was written for this very goal outweighs those that only resemble it.
SAME_GOAL, SAME_GOAL_WEIGHT = 0.95, 14.0
# A policy cue is followed if it is nearly as active as anything else.
CUE_STRENGTH = 0.85
# A memory with a smaller share in an answer is not listed among its grounds.
LEAST_SHARE = 0.1


@dataclass
class ExplicitExecutor:
    reader: Reader
    # It does not know unless some memory is this like the problem, or was written for it.
    least_likeness: float = 0.42
    span: int = 12

    def __post_init__(self) -> None:
        self._scores = lru_cache(maxsize=1 << 18)(self._score)

    async def act(self, state: State, recalled: Sequence[Recalled], allowed: Sequence[Action]) -> Move:
        for each in recalled if "subgoal" in allowed else ():
            is_due = each.activation >= CUE_STRENGTH * recalled[0].activation
            if each.memory.kind == "policy_cue" and is_due and each.memory.text not in state.pursued:
                return Move("subgoal", each.memory.text)
        facts, relevance, _ = self.weigh(state.problem, recalled)
        if not facts:
            return Move("answer", DONT_KNOW)
        best = facts[int(relevance.argmax())]
        is_needed = len(state.goals) > 1 or not state.notes
        if "update" in allowed and is_needed and best.memory.text not in state.notes:
            return Move("update", best.memory.text, [best])
        return Move("answer", best.memory.text, [best])

    async def decide(self, state: State, recalled: Sequence[Recalled]) -> Decision:
        facts, relevance, support = self.weigh(state.problem, [*state.held, *recalled])
        if not facts:
            return Decision()
        scores = relevance[:, None] + support
        votes = np.exp(scores - scores.max())
        totals = votes.sum(axis=0)
        shares = (votes[:, totals.argmax()] / totals.max()).tolist()
        first, *rest = sorted(zip(facts, shares, strict=True), key=lambda ground: -ground[1])
        grounds = [first, *(ground for ground in rest if ground[1] >= LEAST_SHARE)]
        return Decision((totals / totals.sum()).tolist(), grounds)

    def weigh(self, problem: Problem, recalled: Sequence[Recalled]) -> tuple[list[Recalled], Floats, Floats]:
        """The beliefs, if any bears on the problem; the relevance of each; its support for each option."""
        ordered = Problem(problem.stem, tuple(sorted(problem.options)))
        facts = one_per_text([each for each in recalled if each.memory.kind != "policy_cue"])
        relevance, support, bears = [], [], False
        for each in facts:
            likeness, own, by_option = self._scores(ordered, each.memory.text)
            is_for_this = each.goal_match >= SAME_GOAL
            bears = bears or is_for_this or likeness >= self.least_likeness
            relevance.append(own + GOAL_WEIGHT * each.goal_match + SAME_GOAL_WEIGHT * likeness * is_for_this)
            support.append([by_option[option] for option in problem.options])
        return facts if bears else [], np.array(relevance), np.array(support)

    def _score(self, problem: Problem, text: str) -> tuple[float, float, dict[str, float]]:
        relevance, support = self.reader.evidence(problem, text)
        by_option = dict(zip(problem.options, (support @ list(SUPPORT.values())).tolist(), strict=True))
        return float(relevance[:3].max()), float(relevance @ RELEVANCE_WEIGHTS), by_option
