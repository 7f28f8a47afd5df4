"""A student's layout and habits: read from their programs, or drawn from their class's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from cohortsim.course.model import Course, first_attempts
from cohortsim.digests import digest
from cohortsim.languages import LANGUAGES
from cohortsim.languages.language import Language
from cohortsim.languages.printer import INDENT
from cohortsim.languages.skeletons import tidy
from cohortsim.refinement.layout import Layout
from cohortsim.refinement.luck import Luck
from cohortsim.v1.material_events_pb2 import Gaps, Manner

RECENT_TASKS = 20
MOST_MANNERS = 200
NO_PREFERENCE = -1
# How much a program counts against the next, and the share of uses that makes a form a habit.
FADING, DECIDED = 0.8, 0.6
# Assumed where there is no class to learn from. They count for as much as two students.
INDENTS, SPACING_RATE, PRIOR_STUDENTS = (INDENT, INDENT, INDENT, "\t", "  "), 0.25, 2
# The share of a drawn learner's traits that each come from a donor of their own.
STRAY = 0.25


def manner_of(language: Language, programs: Sequence[str]) -> Manner:
    layout = Layout.of(language, programs)
    uses = [_uses(language, code) for code in programs]
    habits = []
    for index in range(len(language.habits)):
        counts = np.array([used[index] for used in uses] or [[0]])
        totals = FADING ** np.arange(len(counts))[::-1] @ np.sqrt(counts)
        habits.append(int(totals.argmax()) if totals.max() > DECIDED * totals.sum() else NO_PREFERENCE)
    spacings = [spacing in layout.spacings for spacing in language.spacings]
    gaps = {sort: Gaps(seen=seen) for sort, seen in layout.gaps.items()}
    return Manner(language=language.name, indent=layout.indent, spacings=spacings, habits=habits, gaps=gaps)


def manners_in(course: Course) -> Iterator[Manner]:
    for student in sorted(course.histories, key=digest)[:MOST_MANNERS]:
        programs = defaultdict(list)
        for first in first_attempts(course.histories[student]).values():
            programs[course.tasks[first.task_id].language].append(first.code)
        for name in sorted(programs.keys() & LANGUAGES.keys()):
            yield manner_of(LANGUAGES[name], programs[name][-RECENT_TASKS:])


def drawn_manner(language: Language, classmates: Sequence[Manner], luck: Luck) -> Manner:
    """Indent, spacings and habits each have a donor, so that traits which go together mostly stay so."""
    draws = iter(luck.uniform("manner", 3 * (4 + len(language.spacings) + len(language.habits))).tolist())

    def anyone() -> Manner | None:
        place = int(next(draws) * (len(classmates) + PRIOR_STUDENTS))
        return classmates[place] if place < len(classmates) else None

    def mostly(donor: Manner | None) -> Manner | None:
        return anyone() if next(draws) < STRAY else donor

    indenter, spacer, phraser = anyone(), anyone(), anyone()
    return Manner(
        language=language.name,
        indent=indenter.indent if indenter else INDENTS[int(next(draws) * len(INDENTS))],
        gaps=indenter.gaps if indenter else {},
        spacings=[
            donor.spacings[index] if (donor := mostly(spacer)) else next(draws) < SPACING_RATE
            for index in range(len(language.spacings))
        ],
        # A habit's first form is the usual one.
        habits=[
            donor.habits[index] if (donor := mostly(phraser)) else int(next(draws) ** 2 * len(habit.forms))
            for index, habit in enumerate(language.habits)
        ],
    )


def layout_of(language: Language, manner: Manner) -> Layout:
    gaps = {sort: gaps.seen[:] for sort, gaps in manner.gaps.items()}
    return Layout(manner.indent, tuple(compress(language.spacings, manner.spacings)), gaps)


@lru_cache(maxsize=20_000)
def _uses(language: Language, code: str) -> list[list[int]]:
    root = language.parse(tidy(language, code) or "")
    return [habit.uses(root) for habit in language.habits]
