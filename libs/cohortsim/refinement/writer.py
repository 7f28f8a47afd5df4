"""Writes programs with no language model: a solution's structure, in this student's style, with a mistake."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, product

import numpy as np

from cohortsim.course.verdicts import Verdict
from cohortsim.languages.language import Language
from cohortsim.refinement import retries
from cohortsim.refinement.beam import Brief, Draft, Search
from cohortsim.refinement.luck import keyed
from cohortsim.refinement.mistakes import Option, commit
from cohortsim.refinement.valuer import agreement
from cohortsim.refinement.workshop import Workshop

NOTHING = Draft("", "", "")
# How a mistake's weight grows when the student has made it before, or is weak on its concepts.
REPEAT, WEAKNESS, MAPPED = 4.0, 3.0, 1.5
# How many structures are searched for one that admits the sampled kind of failure.
STRUCTURES_TRIED = 4


class StructureWriter:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._plans: dict[Brief, Iterator[Draft]] = {}

    async def draft(self, briefs: Sequence[Brief]) -> list[Draft]:
        return [self._plan(brief) for brief in briefs]

    async def revise(self, searches: Sequence[Search], count: int) -> list[list[Draft]]:
        # A draft usually gets the verdict that it was written for, so it first has a round to itself.
        return [self.candidates(search.brief, count if search.rounds else 1) for search in searches]

    def candidates(self, brief: Brief, count: int) -> list[Draft]:
        """The next few, for a brief that has been drafted."""
        return list(islice(self._plans[brief], count))

    def solution(self, brief: Brief) -> Draft:
        """What the student would write with no mistake."""
        return next(self._solutions(brief, self._ranked(brief, Verdict.CORRECT)), NOTHING)

    def _plan(self, brief: Brief) -> Draft:
        wanted, structures = brief.attempt.prediction.verdict, self._workshop.shelf(brief.task).structures
        ranked = self._ranked(brief, wanted)
        spoils = wanted != Verdict.CORRECT and ranked and structures[ranked[0]].verdict == Verdict.CORRECT
        plan = chain(self._mistakes(brief, ranked) if spoils else (), self._solutions(brief, ranked))
        first = next(plan, NOTHING)
        self._plans[brief] = chain([first] if ranked else [], plan)
        return first

    def _ranked(self, brief: Brief, wanted: str) -> list[int]:
        """For a retry, only the structure of the earlier program."""
        shelf, earlier = self._workshop.shelf(brief.task), brief.attempt.earlier
        if not shelf.structures:
            return []
        author, luck = self._workshop.author(brief), self._workshop.luck(brief)
        if not earlier.program:
            return shelf.ranked(author, luck, wanted)
        solutions = shelf.ranked(author, luck, Verdict.CORRECT)[:STRUCTURES_TRIED]
        return [retries.source_of(earlier, shelf, author, solutions)]

    def _solutions(self, brief: Brief, ranked: Sequence[int]) -> Iterator[Draft]:
        shelf = self._workshop.shelf(brief.task)
        for place in ranked:
            structure, habitual = shelf.structures[place], shelf.habitual(self._workshop.author(brief), place)
            for skeleton in dict.fromkeys((habitual, structure.skeleton)):
                yield self._workshop.finish(brief, place, Draft("", skeleton, structure.verdict))

    def _mistakes(self, brief: Brief, ranked: Sequence[int]) -> Iterator[Draft]:
        """Likely mistakes first, two to a structure in turn, and other kinds of failure only after those."""
        shelf, author = self._workshop.shelf(brief.task), self._workshop.author(brief)
        wanted, earlier = brief.attempt.prediction.verdict, brief.attempt.earlier
        tried = {retries.mistake_in(earlier)} - {""}
        yield from retries.unchanged(brief.attempt, self._workshop.luck(brief))
        # A retry is tied to one structure, whose share of the repertoire may have nothing for it.
        sources = [shelf.shared_options] if author.tastes else []
        sources += [shelf.options] if earlier.program or not author.tastes else []
        for nearness, source, place in product((1.0, 0.6, 0.0), sources, [*ranked[:STRUCTURES_TRIED]] * 3):
            basis = shelf.habitual(author, place)
            if place in shelf.lapses and not earlier.program:
                lapse, wrong = shelf.lapses[place], shelf.lapsed(author, place)
                lent = Draft("", wrong, lapse.verdict, f"lapse-{place}", "", (*lapse.concepts,), basis)
                drafts: Iterable[Draft] = [] if lent.mistake in tried else [lent]
            else:
                fit = [
                    o for o in source(basis) if o.id not in tried and agreement(o.verdict, wanted) >= nearness
                ]
                drafts = map(
                    partial(_spoiled, shelf.language, basis), self._by_likelihood(brief, fit, len(tried))[:2]
                )
            for draft in drafts:
                tried.add(draft.mistake)
                yield self._workshop.finish(brief, place, draft)

    def _by_likelihood(self, brief: Brief, options: Sequence[Option], turn: int) -> list[Option]:
        """Options in a random order that follows their weights for this student."""
        if not options:
            return []
        author, prototype = self._workshop.author(brief), self._workshop.prototype(brief)
        mapping = brief.attempt.mapping
        weakness = {state.concept: 1 - state.level for state in prototype.mastery}
        recalled = [concept for index in mapping.records for concept in prototype.records[index].bad]
        mapped = {*recalled, *(state.concept for state in mapping.concepts)}
        weights = [
            option.weight
            * (1 + REPEAT * author.mistakes[option.id])
            * (1 + WEAKNESS * max((weakness.get(concept, 0.3) for concept in option.concepts), default=0))
            * (1 if mapped.isdisjoint(option.concepts) else MAPPED)
            for option in options
        ]
        purpose = f"mistake {brief.attempt.retry} {turn}"
        appeal = np.log(weights) + self._workshop.luck(brief).gumbel(purpose, len(options))
        if author.tastes:
            appeal += author.tastes.gumbel("mistake", keyed(tuple(option.id for option in options)))
        return [options[index] for index in np.argsort(-appeal, kind="stable").tolist()]


def _spoiled(language: Language, basis: str, option: Option) -> Draft:
    wrong, words = commit(language, basis, option, 0), option.says and f"{option.says}."
    return Draft("", wrong, option.verdict, option.id, words, option.concepts, basis)
