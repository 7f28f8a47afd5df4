"""The paper's executor: a language model picks actions and options by log-probability."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from cohortsim.cac.agent import DONT_KNOW, Action, Decision, Move, State
from cohortsim.cac.inputs import EXECUTOR
from cohortsim.cac.retrieval import Recalled, one_per_text
from cohortsim.models.gateway import Cast
from cohortsim.models.prompts import Pick, Reply, Sentence

TOKENS: dict[Action, str] = {"subgoal": "G", "update": "R", "answer": "A"}


class NextAction(Pick):
    role, system, template = EXECUTOR, "cac_agent", "cac_action"


class Option(Pick):
    role, system, template = EXECUTOR, "cac_agent", "cac_option"


class Content(Reply):
    role, system, template, max_tokens = EXECUTOR, "cac_agent", "cac_content", 80

    text: Sentence


@dataclass
class ModelExecutor:
    cast: Cast
    span: int = 1

    async def act(self, state: State, recalled: Sequence[Recalled], allowed: Sequence[Action]) -> Move:
        fresh = [each for each in recalled if each.memory not in (held.memory for held in state.held)]
        # Only something newly retrieved gives it a reason to do more than answer.
        actions = [action for action in allowed if fresh or action == "answer"]
        shown, action = _shown(state, recalled), actions[-1]
        if len(actions) > 1:
            odds = await self.cast.weigh(NextAction, [TOKENS[a] for a in actions], actions=actions, **shown)
            action = actions[odds.index(max(odds))] if odds else action
        if action == "answer" and len(state.goals) == 1:
            return Move(action)
        content = await self.cast.ask(Content, None, action=action, **shown)
        return Move(action, content.text, recalled) if content else Move("answer", DONT_KNOW)

    async def decide(self, state: State, recalled: Sequence[Recalled]) -> Decision:
        letters = ascii_uppercase[: len(state.problem.options)]
        odds = await self.cast.weigh(Option, letters, **_shown(state, recalled))
        seen = one_per_text([*recalled, *state.held])
        return Decision(odds or (), [(each, 1 / len(seen)) for each in seen])


def lettered(options: Sequence[str]) -> list[str]:
    return [f"{letter}. {option}" for letter, option in zip(ascii_uppercase, options, strict=False)]


def _shown(state: State, recalled: Sequence[Recalled]) -> dict[str, object]:
    return {
        "stem": state.problem.stem,
        "options": lettered(state.problem.options),
        "subgoals": state.goals[1:],
        "notes": state.notes,
        "memories": [each.memory for each in recalled],
    }
