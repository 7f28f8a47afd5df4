"""Rephrases a skeleton with a student's habits."""

from collections.abc import Sequence
from functools import lru_cache

from cohortsim.languages.catalogue import Habit
from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import tidy
from cohortsim.languages.trees import Edit, edited
from cohortsim.refinement.manners import NO_PREFERENCE

# Habits, each with the form that is preferred.
Phrasing = tuple[tuple[Habit, int], ...]


@lru_cache(maxsize=4096)
def phrasings(language: Language, flags: str, preferences: Sequence[int]) -> tuple[Phrasing, Phrasing]:
    """Those that make a new skeleton, to be executed, and those that cannot change a verdict."""
    held = [pair for pair in zip(language.habits, preferences, strict=True) if pair[1] != NO_PREFERENCE]
    executed = tuple(pair for pair in held if pair[0].harmless_unless.search(flags))
    return executed, tuple(pair for pair in held if pair not in executed)


@lru_cache(maxsize=20_000)
def restructured(language: Language, skeleton: str, phrasing: Phrasing) -> str:
    for habit, form in phrasing:
        if edits := habit.edits(language.parse(skeleton), form):
            skeleton = tidy(language, edited(skeleton, edits)) or skeleton
    return skeleton


def reworded(language: Language, skeleton: str, phrasing: Phrasing) -> str:
    """For harmless habits, which need no new layout, and so also suit a program with a syntax error."""
    return edited(skeleton, (edit for held in phrasing for edit in _edits(language, skeleton, *held)))


@lru_cache(maxsize=50_000)
def _edits(language: Language, skeleton: str, habit: Habit, form: int) -> list[Edit]:
    return habit.edits(language.parse(skeleton), form)
