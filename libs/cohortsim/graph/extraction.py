"""Steps 1 and 2: the concepts in a program, and the relations between them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, zip_longest

from tree_sitter import Node

from cohortsim.languages import LANGUAGES
from cohortsim.languages.concepts import CONCEPTS, LEVELS, uses
from cohortsim.languages.trees import encloses

MAX_CONCEPTS = 15

# Source, relation, target.
Link = tuple[str, str, str]


@dataclass(frozen=True)
class Extract:
    concepts: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()


@lru_cache(maxsize=50_000)
def extract(language: str, code: str) -> Extract:
    if language not in LANGUAGES:
        return Extract()
    found = uses(LANGUAGES[language], LANGUAGES[language].parse(code))
    return Extract(tuple(found), tuple(sorted(set(_nesting(found)))))


def foremost(required: Iterable[str], optional: Iterable[str]) -> list[str]:
    """At most 15 concepts: the required ones, then the most particular of each level in turn."""
    offered = set(optional)
    by_level = [
        [c for c in reversed(CONCEPTS) if c in offered and CONCEPTS[c].level == level] for level in LEVELS
    ]
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_level)))
    return list(dict.fromkeys(chain(required, in_turn)))[:MAX_CONCEPTS]


def links(concepts: Sequence[str], seen: Iterable[Link]) -> Iterator[Link]:
    """One record's votes: what is known of its concepts, and how its code nests them."""
    for name in concepts:
        if known := CONCEPTS.get(name):
            yield from ((need, "Prerequisite_of", name) for need in known.needs if need in concepts)
            if known.is_a in concepts:
                yield name, "Hyponym_of", known.is_a
            if known.part_of in concepts:
                yield name, "Part_of", known.part_of
        else:  # The author's own concept is reached by way of the algorithms in the code.
            algorithms = (c for c in concepts if c in CONCEPTS and CONCEPTS[c].level == "algorithm")
            yield from ((algorithm, "Used_for", name) for algorithm in algorithms)
    yield from (link for link in seen if link[0] in concepts and link[2] in concepts)


def _nesting(found: Mapping[str, list[Node]]) -> Iterator[Link]:
    """A concept is used for the algorithm, or is part of the structure, that most closely surrounds it."""
    owners: dict[Node, list[str]] = {}
    for name, nodes in found.items():
        for node in nodes:
            owners.setdefault(node, []).append(name)
    around: list[Node] = []
    for node in sorted(owners, key=lambda node: (node.start_byte, -node.end_byte, -node.descendant_count)):
        while around and not encloses(around[-1], node):
            around.pop()
        for outer in owners[around[-1]] if around else ():
            if (level := CONCEPTS[outer].level) != "syntax":
                relation = "Used_for" if level == "algorithm" else "Part_of"
                yield from ((inner, relation, outer) for inner in owners[node] if _lower(inner, outer))
        around.append(node)


def _lower(inner: str, outer: str) -> bool:
    return LEVELS.index(CONCEPTS[inner].level) < LEVELS.index(CONCEPTS[outer].level)
