"""What a student's own programs say about how they write and err."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from cohortsim.course.model import Course, first_attempts
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import Skeleton, fixed_names, skeleton
from cohortsim.refinement.layout import Layout
from cohortsim.refinement.materials import phrases, symptoms_in
from cohortsim.refinement.mining import mine_history
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.material_events_pb2 import MaterialsGathered

RECENT_TASKS = 20


@dataclass(frozen=True)
class Author:
    layout: Layout
    # For each of the language's habits, the form that they prefer, if any.
    habits: tuple[int | None, ...]
    # By role, the share of their programs in which each name plays it; only names that they reuse.
    names: dict[str, dict[str, float]]
    # How much more than the class they use each turn of phrase.
    leanings: dict[str, float]
    # How often they have made each mistake.
    mistakes: Counter[str]

    @classmethod
    def of(
        cls, language: Language, history: Sequence[Submission], course: Course, materials: MaterialsGathered
    ) -> Self:
        own = [
            s for s in first_attempts(history).values() if course.tasks[s.task_id].language == language.name
        ]
        recent = own[-RECENT_TASKS:]
        shapes = {
            first.task_id: shape
            for first in recent
            if (shape := skeleton(language, first.code, fixed_names(course.tasks[first.task_id])))
        }
        mined = {(failure.task_id, mistake.id) for failure, mistake in mine_history(history, course.tasks)}
        return cls(
            layout=Layout.of(language, [first.code for first in recent]),
            habits=_habits(language, list(shapes.values())),
            names=_names(list(shapes.values())),
            leanings=_leanings(shapes, materials),
            mistakes=symptoms_in(history, course) + Counter(name for _, name in mined),
        )


def _habits(language: Language, shapes: Sequence[Skeleton]) -> tuple[int | None, ...]:
    preferred = []
    for index in range(len(language.habits)):
        totals = [
            sum(form) for form in zip(*(_uses(language, shape.text)[index] for shape in shapes), strict=True)
        ]
        preferred.append(totals.index(max(totals)) if any(totals) else None)
    return tuple(preferred)


@lru_cache(maxsize=20_000)
def _uses(language: Language, skeleton_text: str) -> list[list[int]]:
    return [habit.uses(language.parse(skeleton_text)) for habit in language.habits]


def _names(shapes: Sequence[Skeleton]) -> dict[str, dict[str, float]]:
    reuse = Counter(name for shape in shapes for name in shape.names)
    by_role: dict[str, Counter[str]] = defaultdict(Counter)
    for shape in shapes:
        for role, name in zip(shape.roles, shape.names, strict=True):
            by_role[role][name] += 1
    return {
        role: {name: count / (counts.total() + 1) for name, count in counts.items() if reuse[name] > 1}
        for role, counts in by_role.items()
    }


def _leanings(shapes: dict[str, Skeleton], materials: MaterialsGathered) -> dict[str, float]:
    surplus: dict[str, float] = defaultdict(float)
    chances: Counter[str] = Counter()
    for task_id, shape in shapes.items():
        usual, used = dict(materials.tasks[task_id].phrases), phrases(shape.text)
        for phrase in used | usual.keys():
            surplus[phrase] += (phrase in used) - usual.get(phrase, 0.0)
            chances[phrase] += 1
    return {phrase: total / (chances[phrase] + 1) for phrase, total in surplus.items()}
