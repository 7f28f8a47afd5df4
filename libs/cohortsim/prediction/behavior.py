"""A verdict in words: from the prototype alone, or by a model."""

from cohortsim.course.verdicts import CONSEQUENCES, Verdict
from cohortsim.models.gateway import Cast
from cohortsim.models.prompts import Paragraph, Reply, Sentence
from cohortsim.models.recollection import Recollection
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import Attempt, Mapping, Prediction

# Below this level, a concept may be named as a weakness.
SECURE = 0.75


class Forecast(Reply):
    role, template, max_tokens = "pred", "predict", 300
    correct: bool
    behavior: Paragraph


class Mistake(Reply):
    role, template, max_tokens = "pred", "mistake", 150
    behavior: Sentence


def describe(verdict: str, mapping: Mapping) -> str:
    by_level = sorted(mapping.concepts, key=lambda state: (state.level, state.concept))
    if verdict == Verdict.CORRECT:
        strongest = " and ".join(state.concept for state in by_level[:-3:-1])
        return f"Solves it, drawing on {strongest}." if strongest else "Solves it."
    doubtful = (state.concept for state in by_level if state.bad or state.level < SECURE)
    weakest = next((f" The weakest concept here is {concept}." for concept in doubtful), "")
    return f"Hands in a program that {CONSEQUENCES[Verdict(verdict)]}.{weakest}"


async def forecast(cast: Cast, attempt: Attempt, task: Task, records: list[Recollection]) -> Prediction:
    """The paper's equation 5: the model decides whether, as well as how."""
    reply = await cast.ask(Forecast, task=task, records=records, mapping=attempt.mapping)
    if reply is None:
        return Prediction(verdict=Verdict.INCORRECT, behavior="Unknown.", unreadable=True)
    verdict = Verdict.CORRECT if reply.correct else Verdict.INCORRECT
    return Prediction(p_correct=float(reply.correct), verdict=verdict, behavior=reply.behavior)


async def elaborate(cast: Cast, attempt: Attempt, task: Task, records: list[Recollection]) -> Prediction:
    """The hybrid: the sampled verdict stands, and the model says what mistake causes a failure."""
    sampled, reply = attempt.prediction, None
    if sampled.verdict != Verdict.CORRECT:
        consequence = CONSEQUENCES[Verdict(sampled.verdict)]
        reply = await cast.ask(
            Mistake, task=task, records=records, mapping=attempt.mapping, consequence=consequence
        )
    behavior = reply.behavior if reply else sampled.behavior
    return Prediction(p_correct=sampled.p_correct, verdict=sampled.verdict, behavior=behavior)
