"""An agent's answers, as rows and as the paper's Table 1."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Self

from google.protobuf.json_format import MessageToDict
from pydantic import BaseModel

from cohortsim.course.questions import Question
from cohortsim.v1.cac_events_pb2 import CacSolution


class Recall(BaseModel):
    memory_id: str
    text: str
    kind: str
    component: str
    weight: float = 0


class Step(BaseModel):
    goals: list[str]
    working_memory: list[str] = []
    retrieved: list[Recall] = []
    action: str
    content: str


class Answer(BaseModel):
    question_id: str
    choice: int | None = None
    probabilities: list[float]
    grounds: list[Recall] = []
    trace: list[Step]

    @classmethod
    def of(cls, solution: CacSolution) -> Self:
        return cls.model_validate(MessageToDict(solution, preserving_proto_field_name=True))

    def rows(self, memories: int = 2) -> list[tuple[str, str, str]]:
        """Step, retrieved memories, action."""
        rows, stack, opened = [], [0], 0
        for number, step in enumerate(self.trace):
            before = _goals(stack)
            if step.action == "subgoal":
                stack.append(opened := opened + 1)
                said = "<G> Set subgoal"
            elif step.action == "update":
                said = "<R> Update WM"
            else:
                said = (
                    f"<A> Answer subgoal (G{stack.pop()})" if len(stack) > 1 else "<A> Answer top goal (G0)"
                )
            used = {step.content, *(each.text for each in self.grounds if step is self.trace[-1])}
            shown = sorted(step.retrieved, key=lambda each: each.text not in used)[:memories]
            recalled = "\n".join(f"{each.kind.replace('_', ' ').capitalize()}: {each.text}" for each in shown)
            rows.append(
                (str(number), recalled or "(nothing)", f"{before} -> {_goals(stack)}\n{said}: {step.content}")
            )
        return rows

    def scoring(self) -> str:
        pairs = zip(ascii_uppercase, self.probabilities, strict=False)
        return "Final scoring: " + ", ".join(f"p({letter}) = {share:.3f}" for letter, share in pairs)


def credit(question: Question, choice: int | None) -> float:
    """Not knowing counts as a guess."""
    return 1 / len(question.options) if choice is None else float(choice == question.answer)


def accuracy(questions: Sequence[Question], choices: Sequence[int | None]) -> float | None:
    """Over the questions that have an answer."""
    marks = [credit(q, choice) for q, choice in zip(questions, choices, strict=True) if q.answer is not None]
    return round(sum(marks) / len(marks), 4) if marks else None


def _goals(stack: Sequence[int]) -> str:
    return f"[{', '.join(f'G{goal}' for goal in stack)}]"
