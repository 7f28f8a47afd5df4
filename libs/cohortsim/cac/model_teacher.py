"""The paper's teacher: a language model that reads the failed trace, probes, and submits memories."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cohortsim.cac.by_model import lettered
from cohortsim.cac.inputs import TEACHER
from cohortsim.cac.memories import Memory
from cohortsim.cac.retrieval import Mind
from cohortsim.cac.teaching import Lesson
from cohortsim.cac.tools import similarity, trial_retrieval
from cohortsim.models.gateway import Cast
from cohortsim.models.prompts import Part, Reply, Sentence, at_most

MOST_MEMORIES = 2


class Draft(Part):
    text: Sentence
    goal: Sentence
    condition: Sentence
    kind: Literal["fact", "policy_cue"]


class Submit(Part):
    tool: Literal["submit"]
    memories: Annotated[list[Draft], at_most(MOST_MEMORIES)]


class Retrieve(Part):
    tool: Literal["retrieve"]
    goal: Sentence
    working_memory: Sentence


class Compare(Part):
    tool: Literal["similarity"]
    first: Sentence
    second: Sentence


class Teaching(Reply):
    role, system, template, max_tokens = TEACHER, "cac_teacher", "cac_teach", 400


class Turn(Teaching):
    call: Submit | Retrieve | Compare


class LastTurn(Teaching):
    """With no probe left to test keys, the usual ones are filled in."""

    fact: Sentence


@dataclass(frozen=True)
class ModelTeacher:
    cast: Cast
    mind: Mind
    tool_calls: int

    async def propose(self, lesson: Lesson) -> list[Memory]:
        question, source = lesson.question, f"model:{lesson.question.question_id}"
        topic = next((each.component for each in lesson.excerpts), "")
        return [
            Memory(**draft.model_dump(), source=source, component=lesson.component(topic))
            for draft in (await self._drafts(lesson, question.options[question.answer or 0]))[:MOST_MEMORIES]
        ]

    async def _drafts(self, lesson: Lesson, answer: str) -> list[Draft]:
        results: list[tuple[str, object]] = []
        shown = {
            "stem": lesson.question.stem,
            "options": lettered(lesson.question.options),
            "answer": answer,
            "passages": [each.text for each in lesson.excerpts[: 1 + len(lesson.objections)]],
            "trace": lesson.attempt.trace,
            "fault": lesson.fault,
            "objections": lesson.objections,
            "results": results,
        }
        while len(results) < self.tool_calls:
            turn = await self.cast.ask(Turn, None, may_probe=True, **shown)
            if not turn:
                return []
            if isinstance(call := turn.call, Submit):
                return call.memories
            results.append((call.model_dump_json(), self._probe(call)))
        last = await self.cast.ask(LastTurn, None, may_probe=False, **shown)
        return (
            [Draft(text=last.fact, goal=lesson.question.stem, condition=last.fact, kind="fact")]
            if last
            else []
        )

    def _probe(self, call: Retrieve | Compare) -> object:
        if isinstance(call, Retrieve):
            return trial_retrieval(self.mind, call.goal, call.working_memory)
        return similarity(self.mind, call.first, call.second)
