"""Compares skeletons with a class's first attempts."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from cohortsim.languages.skeletons import SLOT, Skeleton
from cohortsim.languages.trees import tokens

# A name of one of these kinds never stands for a name of another.
DISTINCT_ROLES = ("constant", "function", "parameter")
# What a name's vote is worth when it plays the same role, and another.
FULL_VOTE, OTHER_ROLE = 2, 1


def centralities(shapes: Sequence[Skeleton], peers: Sequence[Skeleton]) -> list[float]:
    """Mean likeness to the peers. A name counts fully only where it plays the same role."""
    if not (shapes and peers):
        return [0.0] * len(shapes)
    views = [
        cdist([*map(view, shapes)], [*map(view, peers)], scorer=Indel.normalized_similarity)
        for view in (_by_role, lambda shape: _nameless(shape.text))
    ]
    return list(np.mean(views, axis=(0, 2), dtype=np.float64))


def name_votes(shape: Skeleton, peers: Sequence[Skeleton]) -> list[Counter[str]]:
    """For each slot, the names that stand opposite it when each peer is aligned with the shape."""
    votes: list[Counter[str]] = [Counter() for _ in shape.names]
    ours = places(shape.text)
    for peer in peers:
        theirs = places(peer.text)
        for i, j, size in Indel.editops(_nameless(shape.text), _nameless(peer.text)).as_matching_blocks():
            for slot, other in zip(ours[i : i + size], theirs[j : j + size], strict=True):
                if slot is not None and other is not None:
                    votes[slot][peer.names[other]] += _worth(shape.roles[slot], peer.roles[other])
    return [+counts for counts in votes]


@lru_cache(maxsize=20_000)
def phrases(skeleton_text: str) -> frozenset[str]:
    """Pairs of neighbouring tokens, with all names alike."""
    return frozenset(map(" ".join, pairwise(_nameless(skeleton_text))))


@lru_cache(maxsize=2000)
def places(skeleton_text: str) -> list[int | None]:
    """For each token, its slot."""
    return [int(slot[1]) if (slot := SLOT.fullmatch(token)) else None for token in tokens(skeleton_text)]


@lru_cache(maxsize=4096)
def _worth(role: str, other: str) -> int:
    kinds = {role.split()[0], other.split()[0]}
    return FULL_VOTE if len(kinds) == 1 else OTHER_ROLE * kinds.isdisjoint(DISTINCT_ROLES)


@lru_cache(maxsize=2000)
def _nameless(skeleton_text: str) -> list[str]:
    return tokens(SLOT.sub("V", skeleton_text))


def _by_role(shape: Skeleton) -> list[str]:
    return tokens(SLOT.sub(lambda slot: shape.roles[int(slot[1])].replace(" ", "_"), shape.text))
