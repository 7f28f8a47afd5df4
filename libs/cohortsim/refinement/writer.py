"""Writes programs with no language model: a solution's structure, in this student's style, with a mistake."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import attrgetter

import numpy as np
from rapidfuzz.distance import Indel

from cohortsim.course.verdicts import Verdict, fulfils
from cohortsim.refinement.beam import Brief, Draft, Search
from cohortsim.refinement.luck import Luck, keyed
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
# How strong a synthetic learner's leanings are.
TASTE = 3.0
# How often a retry that fails in the same way has the same mistake.
KEPT = 0.3


class StructureWriter:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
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
        author = self._workshop.author(brief)
        leanings = (
            TASTE * (author.tastes.uniform("phrase", keyed(shelf.phrases)) - 0.5)
            if author.tastes
            else np.array([author.leanings.get(phrase, 0.0) for phrase in shelf.phrases])
        )
        luck = self._luck(brief).gumbel("structure", len(shelf.structures))
        appeal = shelf.centrality + LEANING * (shelf.phrasing * leanings).sum(axis=1) + CHANCE * luck
        ranked = [shelf.structures[i] for i in np.argsort(-appeal, kind="stable")]
        if brief.attempt.earlier.code:
            return [max(ranked[:STRUCTURES_TRIED], key=partial(self._likeness_to_earlier, brief))]
        return ranked

    def _likeness_to_earlier(self, brief: Brief, structure: Structure) -> float:
        drafts = self._solutions(brief, [structure])
        return max(Indel.normalized_similarity(draft.code, brief.attempt.earlier.code) for draft in drafts)

    def _solutions(self, brief: Brief, ranked: Sequence[Structure]) -> Iterator[Draft]:
        for structure in ranked:
            for skeleton in dict.fromkeys((self._workshop.habitual(brief, structure), structure.skeleton)):
                yield self._workshop.finish(brief, structure, Draft("", skeleton, structure.verdict))

    def _mistakes(self, brief: Brief, ranked: Sequence[Structure]) -> Iterator[Draft]:
        """Likely mistakes first, two to a structure in turn, and other kinds of failure only after those."""
        wanted = brief.attempt.prediction.verdict
        earlier = brief.attempt.earlier
        tried = {max(earlier.beam, key=attrgetter("score")).mistake} if earlier.beam else set()
        if earlier.code and fulfils(earlier.intended, wanted) and self._keeps_the_mistake(brief):
            yield Draft(
                earlier.code,
                earlier.program,
                earlier.intended,
                "".join(tried),
                earlier.behavior,
                tuple(earlier.concepts),
            )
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

    def _keeps_the_mistake(self, brief: Brief) -> bool:
        return bool(self._luck(brief).uniform(f"keep {brief.attempt.retry}", 1)[0] < KEPT)

    def _by_likelihood(self, brief: Brief, options: Sequence[Option], turn: int) -> list[tuple[Option, int]]:
        """Options in a random order that follows their weights for this student, each with one site."""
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
        luck, turn_name = self._luck(brief), f"{brief.attempt.retry} {turn}"
        appeal = np.log(weights) + luck.gumbel(f"mistake {turn_name}", len(options))
        if author.tastes:
            appeal += author.tastes.gumbel("mistake", keyed(tuple(option.id for option in options)))
        order = np.argsort(-appeal, kind="stable")
        places = luck.uniform(f"site {turn_name}", len(options))
        return [(options[i], int(places[i] * len(options[i].sites))) for i in order]

    def _luck(self, brief: Brief) -> Luck:
        return Luck(self._workshop.seed, brief.attempt.student_id, brief.attempt.task_id)


def _fails(brief: Brief) -> bool:
    return brief.attempt.prediction.verdict != Verdict.CORRECT
