"""Fills a skeleton's slots with the names that this student would choose."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import chain, count

from tree_sitter import Node

from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import NAME, SLOT
from cohortsim.languages.trees import text, walk
from cohortsim.refinement.likeness import DISTINCT_ROLES
from cohortsim.refinement.shortlist import stock
from cohortsim.v1.material_events_pb2 import Slot

LOCAL_SCOPES = ("compound_statement", "parameter_list")


def choose_names(
    language: Language,
    skeleton: str,
    slots: Sequence[Slot],
    ranked: Sequence[tuple[int, str]],
    dictated: Set[str],
) -> dict[int, str]:
    """A distinct name for each slot, none of which means anything else in this program."""
    used, other_names, outermost = _contents(language, skeleton)
    # A slot that a mistake removed keeps its name, so that the others do too.
    numbers = sorted({*used, *range(len(slots))})
    chosen: dict[int, str] = {}
    taken = {*other_names, *dictated}
    # A variable that a mistake added takes a name that was passed over.
    passed_over = (
        (number, name)
        for number in numbers[len(slots) :]
        for slot, name in ranked
        if not slots[slot].role.startswith(DISTINCT_ROLES)
    )
    spare = (
        (number, name)
        for number in numbers
        for name in _stock(
            slots[number].role if number < len(slots) else "variable", len(taken) + len(numbers)
        )
    )
    for number, name in chain(ranked, passed_over, spare):
        if len(chosen) == len(numbers):
            break
        if number in chosen or name in taken or (number in outermost and language.library.fullmatch(name)):
            continue
        if is_usable(language, name):
            chosen[number] = name
            taken.add(name)
    return chosen


@lru_cache(maxsize=20_000)
def is_usable(language: Language, name: str) -> bool:
    return name.isascii() and name.isidentifier() and not language.reserved.fullmatch(name)


def renamed(code: str, names: Mapping[int, str]) -> str:
    return SLOT.sub(lambda slot: names.get(int(slot[1]), "x"), code)


def _stock(role: str, spare: int) -> Iterator[str]:
    names = stock(role)
    return chain(names, (f"{names[0]}{number}" for number, _ in zip(count(2), range(spare))))


@lru_cache(maxsize=20_000)
def _contents(language: Language, skeleton: str) -> tuple[list[int], frozenset[str], frozenset[int]]:
    """The skeleton's slots, the names that it spells out, and the slots that are used outside any block."""
    spelled = (
        node for node in walk(language.parse(skeleton)) if node.type.endswith(("identifier", "preproc_arg"))
    )
    names = frozenset(name for node in spelled for name in NAME.findall(text(node)))
    return (
        sorted(set(map(int, SLOT.findall(skeleton)))),
        names,
        frozenset(_outermost(language.parse(skeleton))),
    )


def _outermost(root: Node) -> Iterator[int]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type not in LOCAL_SCOPES:
            pending += node.children
        if not node.children and (slot := SLOT.fullmatch(text(node))):
            yield int(slot[1])
