"""One task's structures and their mistakes, ready to be chosen from."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

import numpy as np

from cohortsim.course.verdicts import Verdict, fulfils
from cohortsim.languages import LANGUAGES
from cohortsim.languages.skeletons import fixed_names, reads_source
from cohortsim.refinement.authors import Author
from cohortsim.refinement.likeness import phrases
from cohortsim.refinement.luck import Luck, keyed
from cohortsim.refinement.mistakes import Option, by_site, options
from cohortsim.refinement.phrasing import Phrasing, phrasings, restructured
from cohortsim.refinement.shortlist import Shortlist
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.material_events_pb2 import MaterialsGathered

# Against a structure's centrality: the weight of the student's own turns of phrase, and of chance.
LEANING, CHANCE = 0.03, 0.0035
# Chance is there to keep classmates apart, so it grows with the class, up to this size.
LARGE_CLASS = 140
# How strong a synthetic learner's leanings are.
TASTE = 6.0
# Synthetic learners share a repertoire, so that any number of them needs few executions.
# It has this many solutions and lapses, and for each phrasing of a solution this many mistakes of a kind.
SHARED_STRUCTURES, SHARED_LAPSES = 8, 6
SHARED_MISTAKES: dict[str, int] = {Verdict.WRONG_ANSWER: 4, Verdict.INCORRECT: 4, Verdict.COMPILE_ERROR: 3}


class Shelf:
    """Structures are named by their place on it."""

    def __init__(self, task: Task, materials: MaterialsGathered, seed: int, reference_suspect: bool) -> None:
        self.task, self.language, self.dictated = task, LANGUAGES[task.language], fixed_names(task)
        self._materials, self._seed, self._flags = materials, seed, " ".join(task.compile_flags)
        found = materials.tasks[task.task_id]
        self.handed_in = frozenset(found.texts)
        self._usual = dict(sorted(found.phrases.items()))
        self.reads_source = reads_source(task)
        self.crowding = min(1.0, len(materials.manners) / LARGE_CLASS)
        trusted = [s for s in found.structures if not (s.is_reference and reference_suspect)]
        self.structures = trusted or list(found.structures)
        self.lapses = {place: s.lapse for place, s in enumerate(self.structures) if s.HasField("lapse")}
        solutions = [place for place in range(len(self.structures)) if place not in self.lapses]
        self._shared = {*solutions[:SHARED_STRUCTURES], *[*self.lapses][:SHARED_LAPSES]}
        self._centrality = np.array([structure.centrality for structure in self.structures])
        used = [phrases(structure.lapse.skeleton or structure.skeleton) for structure in self.structures]
        self._phrases = tuple(
            sorted(p for p, n in Counter(p for own in used for p in own).items() if n < len(used))
        )
        self._phrase_keys = keyed(self._phrases)
        # By structure and phrase: its share of that structure's phrases.
        self._phrasing = np.array([[(p in own) / max(len(own), 1) for p in self._phrases] for own in used])
        self.options = lru_cache(maxsize=1024)(self._options)
        self.shared_options = lru_cache(maxsize=1024)(self._shared_options)
        self.shortlist = lru_cache(self._shortlist)

    def ranked(self, author: Author, luck: Luck, wanted: str) -> list[int]:
        """The solutions, and the lapses that got the wanted verdict."""
        if author.tastes:
            leanings = TASTE * (author.tastes.uniform("phrase", self._phrase_keys) - 0.5)
            chance = np.zeros(len(self.structures))
        else:
            leanings = LEANING * np.array([author.leanings.get(phrase, 0.0) for phrase in self._phrases])
            chance = CHANCE * self.crowding * luck.gumbel("structure", len(self.structures))
        appeal = self._centrality + chance + (self._phrasing * leanings).sum(axis=1)
        return [
            place
            for place in np.argsort(-appeal, kind="stable").tolist()
            if (place in self._shared or not author.tastes)
            and (place not in self.lapses or fulfils(self.lapses[place].verdict, wanted))
        ]

    def phrasings(self, author: Author) -> tuple[Phrasing, Phrasing]:
        return phrasings(self.language, self._flags, author.habits)

    def habitual(self, author: Author, place: int) -> str:
        """The structure as this student would phrase it: a new skeleton, executed in its own right."""
        return restructured(self.language, self.structures[place].skeleton, self.phrasings(author)[0])

    def lapsed(self, author: Author, place: int) -> str:
        return restructured(self.language, self.lapses[place].skeleton, self.phrasings(author)[0])

    def _shortlist(self, place: int) -> Shortlist:
        return Shortlist.of(self.structures[place].slots, {}, self._materials.names)

    def _options(self, skeleton: str) -> list[Option]:
        """Each has one site."""
        every = options(self.language, self.task, skeleton, self._materials)
        return [sited for option in every for sited in by_site(option, skeleton, self._usual)]

    def _shared_options(self, skeleton: str) -> list[Option]:
        """A sample that follows the weights, which therefore count for less within it."""
        every, luck = self.options(skeleton), Luck(self._seed, self.task.task_id, skeleton)
        appeal = np.log([option.weight for option in every]) + luck.gumbel("shared", len(every))
        taken, shared = Counter[str](), []
        for index in np.argsort(-appeal, kind="stable"):
            option = every[index]
            taken[option.verdict] += 1
            if taken[option.verdict] <= SHARED_MISTAKES.get(option.verdict, 1):
                shared.append(replace(option, weight=option.weight**0.5))
        return shared
