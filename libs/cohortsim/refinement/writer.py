"""Writes programs with no language model: a solution's structure, in this student's style, with a mistake."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from cohortsim.course.verdicts import Verdict
from cohortsim.draws import Floats, keys, uniform
from cohortsim.refinement.beam import Brief, Draft, Search
from cohortsim.refinement.mistakes import Option, commit
from cohortsim.refinement.valuer import agreement
from cohortsim.refinement.workshop import Workshop
from cohortsim.v1.material_events_pb2 import Structure

# Against a structure's centrality: the weight of the student's own turns of phrase, and of chance.
LEANING, CHANCE = 0.7, 0.01
# How a mistake's weight grows when the student has made it before, or is weak on its concepts.
REPEAT, WEAKNESS, MAPPED = 4.0, 3.0, 1.5
# How many structures are searched for one that admits the sampled kind of failure.
STRUCTURES_TRIED = 4


class StructureWriter:
    def __init__(self, workshop: Workshop, seed: int) -> None:
        self._workshop = workshop
        self._seed = seed
        self._plans: dict[Brief, Iterator[Draft]] = {}

    async def draft(self, briefs: Sequence[Brief]) -> list[Draft]:
        drafts = []
        for brief in briefs:
            if not self._workshop.shelf(brief.task).structures:
                drafts.append(Draft("", "", ""))
                continue
            ranked = self._ranked(brief)
            solutions = self._solutions(brief, ranked)
            drafts.append(next(solutions))
            spoils = _fails(brief) and ranked[0].verdict == Verdict.CORRECT
            self._plans[brief] = self._mistakes(brief, ranked) if spoils else chain(drafts[-1:], solutions)
        return drafts

    async def revise(self, searches: Sequence[Search], count: int) -> list[list[Draft]]:
        # A draft that is meant to pass nearly always does, so it first gets a round to itself.
        return [self.candidates(s.brief, count if s.rounds or _fails(s.brief) else 1) for s in searches]

    def candidates(self, brief: Brief, count: int) -> list[Draft]:
        """The next few, for a brief that has been drafted."""
        return list(islice(self._plans.get(brief, ()), count))

    def _ranked(self, brief: Brief) -> list[Structure]:
        shelf = self._workshop.shelf(brief.task)
        leanings = self._workshop.author(brief).leanings
        affinity = (shelf.phrasing * [leanings.get(phrase, 0.0) for phrase in shelf.phrases]).sum(axis=1)
        luck = self._gumbel(brief, "structure", len(shelf.structures))
        return [
            shelf.structures[i]
            for i in np.argsort(-(shelf.centrality + LEANING * affinity + CHANCE * luck), kind="stable")
        ]

    def _solutions(self, brief: Brief, ranked: Sequence[Structure]) -> Iterator[Draft]:
        for structure in ranked:
            for skeleton in dict.fromkeys((self._workshop.habitual(brief, structure), structure.skeleton)):
                yield self._workshop.finish(brief, structure, Draft("", skeleton, structure.verdict))

    def _mistakes(self, brief: Brief, ranked: Sequence[Structure]) -> Iterator[Draft]:
        """Likely mistakes first, two to a structure in turn, and other kinds of failure only after those."""
        wanted = brief.attempt.prediction.verdict
        tried: set[str] = set()
        for nearness in (1.0, 0.6, 0.0):
            for structure in list(ranked[:STRUCTURES_TRIED]) * 3:
                basis = self._workshop.habitual(brief, structure)
                untried = (
                    option for option in self._workshop.options(brief, basis) if option.id not in tried
                )
                open_to = [option for option in untried if agreement(option.verdict, wanted) >= nearness]
                for option, site in self._by_likelihood(brief, open_to, len(tried))[:2]:
                    tried.add(option.id)
                    wrong, words = commit(self._workshop.language(brief), basis, option, site)
                    draft = Draft("", wrong, option.verdict, option.id, words, option.concepts, basis)
                    yield self._workshop.finish(brief, structure, draft)

    def _by_likelihood(self, brief: Brief, options: Sequence[Option], turn: int) -> list[tuple[Option, int]]:
        """Options in a random order that follows their weights for this student, each with one site."""
        made, prototype = self._workshop.author(brief).mistakes, self._workshop.prototype(brief)
        mapping = brief.attempt.mapping
        weakness = {state.concept: 1 - state.level for state in prototype.mastery}
        recalled = [concept for index in mapping.records for concept in prototype.records[index].bad]
        mapped = {*recalled, *(state.concept for state in mapping.concepts)}
        weights = [
            option.weight
            * (1 + REPEAT * made[option.id])
            * (1 + WEAKNESS * max((weakness.get(concept, 0.3) for concept in option.concepts), default=0))
            * (1 if mapped.isdisjoint(option.concepts) else MAPPED)
            for option in options
        ]
        order = np.argsort(
            -(np.log(weights) + self._gumbel(brief, f"mistake {turn}", len(options))), kind="stable"
        )
        places = self._uniform(brief, f"site {turn}", len(options))
        return [(options[i], int(places[i] * len(options[i].sites))) for i in order]

    def _gumbel(self, brief: Brief, purpose: str, count: int) -> Floats:
        return -np.log(-np.log(self._uniform(brief, purpose, count)))

    def _uniform(self, brief: Brief, purpose: str, count: int) -> Floats:
        attempt = keys([f"{brief.attempt.student_id}\n{brief.attempt.task_id}"])
        return uniform(self._seed, purpose, attempt, np.arange(count, dtype=np.uint64))


def _fails(brief: Brief) -> bool:
    return brief.attempt.prediction.verdict != Verdict.CORRECT
