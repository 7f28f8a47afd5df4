"""One run's materials and authors, each worked out once, and the styling of a skeleton."""

from dataclasses import replace
from functools import lru_cache

from cohortsim.course.model import Course
from cohortsim.course.verdicts import Verdict
from cohortsim.events.envelope import Scope
from cohortsim.events.facts import Facts
from cohortsim.judging.checks import benches, compile_only_benches
from cohortsim.languages import LANGUAGES
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import tidy
from cohortsim.refinement.authors import Author
from cohortsim.refinement.beam import Brief, Draft
from cohortsim.refinement.luck import Luck
from cohortsim.refinement.mistakes import in_words
from cohortsim.refinement.naming import choose_names, renamed
from cohortsim.refinement.phrasing import reworded
from cohortsim.refinement.shelf import Shelf
from cohortsim.refinement.shortlist import Shortlist
from cohortsim.refinement.structures import fingerprint
from cohortsim.v1.course_pb2 import Task
from cohortsim.v1.events_pb2 import PrototypeBuilt, RunStarted, TasksChecked
from cohortsim.v1.material_events_pb2 import MaterialsGathered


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

    def can_verify(self, brief: Brief) -> bool:
        return brief.task.task_id in self.benches

    def author(self, brief: Brief) -> Author:
        return self._author(brief.task.language, brief.attempt.student_id, brief.attempt.history)

    def prototype(self, brief: Brief) -> PrototypeBuilt:
        if not brief.attempt.history:
            return PrototypeBuilt(mastery=brief.attempt.mapping.concepts)
        return self._facts.need(PrototypeBuilt, self._snapshot, brief.attempt.history)

    def shelf(self, task: Task) -> Shelf:
        if task.task_id not in self._shelves:
            suspect = self._checks[task.task_id].reference_suspect
            self._shelves[task.task_id] = Shelf(task, self._materials, self.seed, suspect)
        return self._shelves[task.task_id]

    def luck(self, brief: Brief) -> Luck:
        """The same for each retry."""
        return Luck(self.seed, brief.attempt.student_id, brief.attempt.task_id)

    def finish(self, brief: Brief, place: int, draft: Draft) -> Draft:
        """Give a draft's skeleton the student's wording, names and layout; never a text handed in."""
        author, shelf, luck = self.author(brief), self.shelf(brief.task), self.luck(brief)
        language, slots, harmless = shelf.language, shelf.structures[place].slots, shelf.phrasings(author)[1]
        worded = reworded(language, draft.program, harmless)
        laid_out = author.layout.apply(language, worded, luck.salt)
        avoid = shelf.dictated
        for _ in range(5):
            ranked = (
                shelf.shortlist(place).sampled(author.tastes)
                if author.tastes
                else Shortlist.of(slots, author.names, self._materials.names).likeliest(
                    author.leanings, luck, shelf.crowding
                )
            )
            names = choose_names(language, draft.program, slots, ranked, avoid)
            code = renamed(laid_out, names)
            if fingerprint(code) not in shelf.handed_in or not names:
                break
            avoid |= {names[min(names, key=lambda number: worded.count(f"V{number}_") or len(worded))]}
        behavior = draft.behavior
        if draft.basis and not behavior:
            behavior = in_words(reworded(language, draft.basis, harmless), worded)
        faithful = not shelf.reads_source and _is_faithful(language, draft.program, draft.intended)
        program = draft.program if faithful else code
        return replace(draft, code=code, program=program, behavior=renamed(behavior, names))

    def _study(self, language: str, student_id: str, history: str) -> Author:
        if not history:
            return Author.drawn(LANGUAGES[language], self._materials, Luck(self.seed, student_id))
        return Author.of(
            LANGUAGES[language], self._facts.history(self._snapshot, history), self._course, self._materials
        )


@lru_cache(maxsize=20_000)
def _is_faithful(language: Language, skeleton: str, intended: str) -> bool:
    """Whether every styling of a skeleton must get the skeleton's own verdict. None mends a syntax error."""
    is_settled = intended == Verdict.COMPILE_ERROR or tidy(language, skeleton) == skeleton
    return is_settled and not language.style_sensitive.search(skeleton)
