"""The paper's Con1 and Con2: a model compares a simulation with what the real student did."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from pydantic import BaseModel, Field

from cohortsim.concurrency import together
from cohortsim.models.gateway import Cast
from cohortsim.models.prompts import Reply
from cohortsim.models.recollection import Recollection
from cohortsim.v1.course_pb2 import Submission, Task

JUDGE, LOWEST = "judge", 1


class BehaviorRating(Reply):
    role, template, max_tokens = JUDGE, "con1", 50
    consistency: int = Field(ge=LOWEST, le=5)


class ProgramRating(BehaviorRating):
    template = "con2"


class Consistency(BaseModel):
    """A mean from 1 to 5, over the attempts on which the judge gave a usable rating."""

    value: float | None
    unrated: int


async def consistency(
    cast: Cast,
    shape: type[BehaviorRating],
    pairs: Sequence[tuple[str, Submission]],
    tasks: Mapping[str, Task],
) -> Consistency:
    """Each pair is a simulated text and the real record. A missing text gets the lowest rating."""

    async def rate(simulated: str, real: Submission) -> int | None:
        if not simulated:
            return LOWEST
        seen = Recollection.of(real, tasks)
        reply = await cast.about(real.student_id).ask(shape, task=seen.task, real=seen, simulated=simulated)
        return reply.consistency if reply else None

    ratings = list(filter(None, await together(rate(*pair) for pair in pairs)))
    return Consistency(value=round(fmean(ratings), 3) if ratings else None, unrated=len(pairs) - len(ratings))
