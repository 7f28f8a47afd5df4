"""What a retry takes from the program before it."""

from collections.abc import Sequence
from operator import attrgetter

from rapidfuzz.distance import Indel

from cohortsim.course.verdicts import fulfils
from cohortsim.refinement.authors import Author
from cohortsim.refinement.beam import Draft
from cohortsim.refinement.luck import Luck
from cohortsim.refinement.shelf import Shelf
from cohortsim.v1.events_pb2 import Attempt, Solution

# How often a retry that fails in the same way is the same program: 11% and 15% in two real classes.
UNCHANGED = 0.13


def source_of(earlier: Solution, shelf: Shelf, author: Author, solutions: Sequence[int]) -> int:
    """The structure that it was written from: one of these solutions, or any lapse."""
    sources = [(place, shelf.habitual(author, place)) for place in (*solutions, *shelf.lapses)]
    sources += [(place, shelf.lapsed(author, place)) for place in shelf.lapses]
    return min(sources, key=lambda source: Indel.distance(source[1], earlier.program))[0]


def mistake_in(earlier: Solution) -> str:
    return max(earlier.beam, key=attrgetter("score")).mistake if earlier.beam else ""


def unchanged(attempt: Attempt, luck: Luck) -> list[Draft]:
    """The earlier program, if it is handed in again."""
    last = attempt.earlier
    if not (last.code and fulfils(last.intended, attempt.prediction.verdict)):
        return []
    same = Draft(last.code, last.program, last.intended, mistake_in(last), last.behavior, (*last.concepts,))
    return [same] if luck.uniform(f"unchanged {attempt.retry}", 1)[0] < UNCHANGED else []
