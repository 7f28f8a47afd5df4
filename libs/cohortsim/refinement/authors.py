"""What a student's own programs say about how they write and err."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from cohortsim.course.model import Course, first_attempts
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import Skeleton, fixed_names, skeleton
from cohortsim.refinement.layout import Layout
from cohortsim.refinement.likeness import phrases
from cohortsim.refinement.luck import Luck
from cohortsim.refinement.manners import FADING, RECENT_TASKS, drawn_manner, layout_of, manner_of
from cohortsim.refinement.materials import symptoms_in
from cohortsim.refinement.mining import mine_history
from cohortsim.v1.course_pb2 import Submission
from cohortsim.v1.material_events_pb2 import MaterialsGathered

# Shrinks a leaning that rests on few tasks.
DOUBT = 0.5


@dataclass(frozen=True)
class Author:
    layout: Layout
    # For each of the language's habits, the form that they prefer.
    habits: tuple[int, ...]
    # By role, the share of their programs in which each name plays it; only names that they reuse.
    names: dict[str, dict[str, float]] = field(default_factory=dict)
    # How much more than the class they use each turn of phrase, and each name.
    leanings: dict[str, float] = field(default_factory=dict)
    # How often they have made each mistake.
    mistakes: Counter[str] = field(default_factory=Counter)
    # A synthetic learner has these in place of a record: a liking for each name, phrase and mistake.
    tastes: Luck | None = None

    @classmethod
    def drawn(cls, language: Language, materials: MaterialsGathered, tastes: Luck) -> Self:
        manner = drawn_manner(language, [m for m in materials.manners if m.language == language.name], tastes)
        return cls(layout_of(language, manner), tuple(manner.habits), tastes=tastes)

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
        manner = manner_of(language, [first.code for first in recent])
        return cls(
            layout=layout_of(language, manner),
            habits=tuple(manner.habits),
            names=_names(list(shapes.values())),
            leanings=_leanings(shapes, materials),
            mistakes=symptoms_in(history, course) + Counter(name for _, name in mined),
        )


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
    """Roughly the log-odds by which they differ: the surplus of uses, over its variance."""
    surplus: dict[str, float] = defaultdict(float)
    variance: dict[str, float] = defaultdict(float)
    for age, (task_id, shape) in enumerate(reversed(shapes.items())):
        task, used = materials.tasks[task_id], phrases(shape.text) | {*shape.names}
        for phrase, share in chain(task.phrases.items(), task.names.items()):
            surplus[phrase] += FADING**age * ((phrase in used) - share)
            variance[phrase] += FADING**age * share * (1 - share)
    return {phrase: total / (variance[phrase] + DOUBT) for phrase, total in surplus.items()}
