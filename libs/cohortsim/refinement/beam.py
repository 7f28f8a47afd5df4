"""Algorithm 1, over a batch of attempts at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple, Protocol

from cohortsim.models.recollection import Recollection
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import Attempt


class Beam(NamedTuple):
    rounds: int
    width: int
    threshold: float
    # The paper moves to each round's best even if it is worse than the last.
    keeps_best: bool = True


@dataclass(frozen=True, eq=False)
class Brief:
    task: Task
    attempt: Attempt
    records: Sequence[Recollection] = ()


@dataclass(frozen=True)
class Draft:
    code: str
    # What is executed: the code, or a skeleton that must get the same verdict.
    program: str
    # The verdict that it was written to get.
    intended: str
    mistake: str = ""
    behavior: str = ""
    concepts: tuple[str, ...] = ()
    # The program before its mistake. Unless that is correct, the mistake is not why it fails.
    basis: str = ""
    by_model: bool = False


class Scored(NamedTuple):
    draft: Draft
    score: float
    execution: str = ""
    verdict: str = ""


@dataclass
class Search:
    brief: Brief
    draft: Draft
    score: float = 0.0
    # The draft's verdict, if it has been executed.
    observed: str = ""
    rounds: list[Sequence[Scored]] = field(default_factory=list)

    def advance(self, candidates: Sequence[Scored], keeps_best: bool) -> None:
        self.rounds.append(candidates)
        best = max(candidates, key=attrgetter("score"), default=None)
        if best and (best.score > self.score or not keeps_best or not self.draft.code):
            self.draft, self.score, self.observed = best.draft, best.score, best.verdict


class Writer(Protocol):
    async def draft(self, briefs: Sequence[Brief]) -> list[Draft]: ...

    async def revise(self, searches: Sequence[Search], count: int) -> list[list[Draft]]: ...


class Valuer(Protocol):
    async def score(
        self, searches: Sequence[Search], revisions: Sequence[Sequence[Draft]]
    ) -> list[list[Scored]]: ...


async def refine(briefs: Sequence[Brief], writer: Writer, valuer: Valuer, beam: Beam) -> list[Search]:
    """Search for solutions that show each predicted behaviour."""
    searches = [Search(brief, draft) for brief, draft in zip(briefs, await writer.draft(briefs), strict=True)]
    for _ in range(beam.rounds):
        unsettled = [search for search in searches if search.score < beam.threshold]
        revisions = await writer.revise(unsettled, count=beam.width)
        for search, candidates in zip(unsettled, await valuer.score(unsettled, revisions), strict=True):
            search.advance(candidates, beam.keeps_best)
    return searches
