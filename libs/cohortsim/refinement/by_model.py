"""The paper's writer and valuer: a model writes every candidate, and a model scores it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cohortsim.concurrency import together
from cohortsim.course.verdicts import Verdict
from cohortsim.models.gateway import Cast
from cohortsim.refinement.beam import Brief, Draft, Scored, Search
from cohortsim.refinement.replies import Program, ReasonedProgram, Score


@dataclass(frozen=True)
class ModelWriter:
    cast: Cast
    seed: int
    # Show only the code of the retrieved record, not its task and analysis.
    brief_record: bool = False
    reasons: bool = False

    async def draft(self, briefs: Sequence[Brief]) -> list[Draft]:
        return await together(self.write(brief, "draft", brief.attempt.earlier.code) for brief in briefs)

    async def revise(self, searches: Sequence[Search], count: int) -> list[list[Draft]]:
        return await together(self.rewrite(search, count) for search in searches)

    async def rewrite(self, search: Search, count: int) -> list[Draft]:
        turns = (f"{len(search.rounds)} {k}" for k in range(count))
        drafts = await together(
            self.write(
                search.brief, turn, search.draft.code or search.brief.attempt.earlier.code, search.observed
            )
            for turn in turns
        )
        return [draft for draft in drafts if draft.code]

    async def write(self, brief: Brief, turn: str, current: str = "", observed: str = "") -> Draft:
        """Its code is empty if the model gave none."""
        prediction = brief.attempt.prediction
        reply = await self.cast.about(brief.attempt.student_id).ask(
            ReasonedProgram if self.reasons else Program,
            self.sample(brief, turn),
            task=brief.task,
            records=brief.records,
            mapping=brief.attempt.mapping,
            brief=self.brief_record,
            reasons=self.reasons,
            behavior=prediction.behavior,
            correct=prediction.verdict == Verdict.CORRECT,
            current=current,
            observed=observed,
        )
        code = reply.code if reply else ""
        return Draft(code, code, prediction.verdict, by_model=True)

    def sample(self, brief: Brief, turn: str) -> str:
        return repr((self.seed, brief.attempt.student_id, brief.attempt.task_id, brief.attempt.retry, turn))


@dataclass(frozen=True)
class ModelValuer:
    cast: Cast
    shows_record: bool = True

    async def score(
        self, searches: Sequence[Search], revisions: Sequence[Sequence[Draft]]
    ) -> list[list[Scored]]:
        async def scored(brief: Brief, draft: Draft) -> Scored:
            return Scored(draft, await self.opinion(brief, draft))

        pairs = zip(searches, revisions, strict=True)
        return await together(
            together([scored(search.brief, draft) for draft in drafts]) for search, drafts in pairs
        )

    async def opinion(self, brief: Brief, draft: Draft) -> float:
        reply = await self.cast.about(brief.attempt.student_id).ask(
            Score,
            task=brief.task,
            records=brief.records if self.shows_record else (),
            mapping=brief.attempt.mapping,
            behavior=brief.attempt.prediction.behavior,
            code=draft.code,
        )
        return reply.score if reply else 0.0


class NoValuer:
    """The ablation without self-evaluation: nothing is ever settled, and each revision is kept."""

    async def score(
        self, searches: Sequence[Search], revisions: Sequence[Sequence[Draft]]
    ) -> list[list[Scored]]:
        return [[Scored(draft, 0.0) for draft in drafts] for drafts in revisions]
