"""One run's materials and authors, each worked out once, and the styling of a skeleton."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from cohortsim.course.model import Course
from cohortsim.draws import Floats
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.judging.checks import benches, compile_only_benches
from cohortsim.languages import LANGUAGES
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import fixed_names, tidy
from cohortsim.languages.trees import edited
from cohortsim.refinement.authors import Author
from cohortsim.refinement.beam import Brief, Draft
from cohortsim.refinement.luck import Luck
from cohortsim.refinement.manners import NO_PREFERENCE
from cohortsim.refinement.materials import fingerprint, phrases
from cohortsim.refinement.mistakes import Option, options
from cohortsim.refinement.naming import choose_names, renamed
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import PrototypeBuilt, RunStarted, TasksChecked
from cohortsim.v1.material_events_pb2 import MaterialsGathered, Structure


@dataclass(frozen=True)
class Shelf:
    """A task's structures, ready to be ranked."""

    structures: list[Structure]
    centrality: Floats
    phrases: tuple[str, ...]
    # By structure and phrase: its share of that structure's phrases.
    phrasing: Floats
    dictated: frozenset[str]
    handed_in: frozenset[str]


class Workshop:
    def __init__(self, facts: Facts, scope: Scope) -> None:
        self.seed = facts.need(RunStarted, scope).seed
        self._facts, self._snapshot = facts, scope.whole_snapshot
        self._materials = facts.need(MaterialsGathered, self._snapshot)
        self._checks = facts.need(TasksChecked, scope).tasks
        self.benches = benches(dict(self._checks))
        self.compile_only_benches = compile_only_benches(dict(self._checks))
        self._course = Course(scope.course, facts.tasks(scope), {})
        self._shelves: dict[str, Shelf] = {}
        self._author = lru_cache(maxsize=512)(self._study)
        self._options = lru_cache(maxsize=8192)(self._find_options)

    def can_verify(self, brief: Brief) -> bool:
        return brief.task.task_id in self.benches

    def language(self, brief: Brief) -> Language:
        return LANGUAGES[brief.task.language]

    def author(self, brief: Brief) -> Author:
        return self._author(brief.task.language, brief.attempt.student_id, brief.attempt.history)

    def prototype(self, brief: Brief) -> PrototypeBuilt:
        if not brief.attempt.history:
            return PrototypeBuilt(mastery=brief.attempt.mapping.concepts)
        return self._facts.need(PrototypeBuilt, self._snapshot, brief.attempt.history)

    def options(self, brief: Brief, skeleton: str) -> list[Option]:
        return self._options(brief.task.task_id, skeleton)

    def habitual(self, brief: Brief, structure: Structure) -> str:
        """The structure as this student would phrase it: a new skeleton, executed in its own right."""
        return _rephrased(self.language(brief), structure.skeleton, self.author(brief).habits)

    def shelf(self, task: Task) -> Shelf:
        if task.task_id not in self._shelves:
            materials = self._materials.tasks[task.task_id]
            structures = list(materials.structures)
            if self._checks[task.task_id].reference_suspect:
                structures = [s for s in structures if not s.is_reference] or structures
            used = [phrases(structure.skeleton) for structure in structures]
            every = sorted(frozenset().union(*used))
            self._shelves[task.task_id] = Shelf(
                structures=structures,
                centrality=np.array([structure.centrality for structure in structures]),
                phrases=tuple(every),
                phrasing=np.array([[(phrase in own) / max(len(own), 1) for phrase in every] for own in used]),
                dictated=fixed_names(task),
                handed_in=frozenset(materials.texts),
            )
        return self._shelves[task.task_id]

    def finish(self, brief: Brief, structure: Structure, draft: Draft) -> Draft:
        """Give a draft's skeleton the student's names and layout, and never a text that was handed in."""
        language, author, shelf = self.language(brief), self.author(brief), self.shelf(brief.task)
        usual, skeleton = self._materials.tasks[brief.task.task_id].names, draft.program
        laid_out = author.layout.apply(language, skeleton)
        avoid: set[str] = set()
        for _ in range(5):
            names = choose_names(
                language, skeleton, structure.slots, author.names, usual, shelf.dictated, avoid, author.tastes
            )
            code = renamed(laid_out, names)
            if fingerprint(code) not in shelf.handed_in or not names:
                break
            avoid.add(names[max(names)])
        program = skeleton if _is_faithful(language, skeleton) else code
        return replace(draft, code=code, program=program, behavior=renamed(draft.behavior, names))

    def _study(self, language: str, student_id: str, history: str) -> Author:
        if not history:
            return Author.drawn(LANGUAGES[language], self._materials, Luck(self.seed, student_id))
        return Author.of(
            LANGUAGES[language], self._facts.history(self._snapshot, history), self._course, self._materials
        )

    def _find_options(self, task_id: str, skeleton: str) -> list[Option]:
        task = self._course.tasks[task_id]
        return options(LANGUAGES[task.language], task, skeleton, self._materials)


@lru_cache(maxsize=20_000)
def _rephrased(language: Language, skeleton: str, preferences: tuple[int, ...]) -> str:
    for habit, preferred in zip(language.habits, preferences, strict=True):
        if preferred != NO_PREFERENCE and (edits := habit.edits(language.parse(skeleton), preferred)):
            skeleton = tidy(language, edited(skeleton, edits)) or skeleton
    return skeleton


@lru_cache(maxsize=20_000)
def _is_faithful(language: Language, skeleton: str) -> bool:
    """Whether every styling of a skeleton must get the skeleton's own verdict."""
    return tidy(language, skeleton) == skeleton and not language.style_sensitive.search(skeleton)
