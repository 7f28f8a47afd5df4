"""Fills a skeleton's slots with the names that this student would choose."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import chain, count

import numpy as np
from tree_sitter import Node

from cohortsim.languages.language import Language
from cohortsim.languages.skeletons import NAME, SLOT
from cohortsim.languages.trees import text, walk
from cohortsim.refinement.luck import Luck, keyed
from cohortsim.v1.material_events_pb2 import Shares, Slot

# How much each source counts, against the class's share of a name for that role on that task.
DONOR, OWN, OWN_IN_ANY_ROLE = 0.35, 0.7, 0.15
IN_STOCK = 0.02
LOCAL_SCOPES = ("compound_statement", "parameter_list")
STOCK = {
    "constant": ("MAX", "SIZE", "DIM"),
    "function": ("helper", "solve", "compute"),
    "array": ("values", "v", "s"),
    "character": ("c", "ch"),
    "counter": ("i", "j", "k"),
    "item": ("x", "item"),
    "input": ("n", "m", "num"),
    "result": ("result", "res"),
    "total": ("total", "acc"),
    "count": ("count", "k"),
}


def choose_names(
    language: Language,
    skeleton: str,
    slots: Sequence[Slot],
    own: Mapping[str, Mapping[str, float]],
    usual: Mapping[str, Shares],
    dictated: Set[str],
    avoid: Set[str] = frozenset(),
    tastes: Luck | None = None,
) -> dict[int, str]:
    """A distinct name for each slot, none of which means anything else in this program."""
    numbers, other_names, outermost = _contents(language, skeleton)
    described = {
        number: slots[number] if number < len(slots) else Slot(role="variable 1") for number in numbers
    }
    familiar = {name for names in own.values() for name in names}
    scores: dict[tuple[int, str], float] = defaultdict(float)
    for number, slot in described.items():
        # Two programs' "second variable" may mean different things, so its donor's name matters most.
        trust = 0.3 if slot.role.startswith(("variable", "constant", "function")) else 1.0
        for name, share in (usual[slot.role].shares if slot.role in usual else {}).items():
            scores[number, name] += trust * (share + OWN_IN_ANY_ROLE * (name in familiar))
        if slot.name:
            scores[number, slot.name] += DONOR
        if not slot.role.startswith("parameter"):  # Tasks usually name those.
            for name, share in own.get(slot.role, {}).items():
                scores[number, name] += trust * OWN * share
    if tastes:
        for number, slot in described.items():
            for name in _stock(slot, 0):
                scores[number, name] += IN_STOCK
        likings = 1 / -np.log(tastes.uniform("name", keyed(tuple(name for _, name in scores))))
        scores = {pair: score * liking for (pair, score), liking in zip(scores.items(), likings, strict=True)}

    chosen: dict[int, str] = {}
    taken = {*other_names, *dictated, *avoid}
    stock = (
        (number, name)
        for number, slot in described.items()
        for name in _stock(slot, len(taken) + len(numbers))
    )
    for number, name in chain(sorted(scores, key=lambda pair: (-scores[pair], pair)), stock):
        if len(chosen) == len(numbers):
            break
        if number in outermost and language.library.fullmatch(name):
            continue
        if number not in chosen and name not in taken and is_usable(language, name):
            chosen[number] = name
            taken.add(name)
    return chosen


@lru_cache(maxsize=20_000)
def is_usable(language: Language, name: str) -> bool:
    return name.isascii() and name.isidentifier() and not language.reserved.fullmatch(name)


def renamed(code: str, names: Mapping[int, str]) -> str:
    return SLOT.sub(lambda slot: names.get(int(slot[1]), "x"), code)


def _stock(slot: Slot, spare: int) -> Iterator[str]:
    names = STOCK.get(slot.role.split()[0], ("aux", "temp", "value"))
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
