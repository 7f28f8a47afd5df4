"""A knowledge base: its memories, and their keys in a vector store."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cohortsim.cac.memories import Memory
from cohortsim.models.ports import Embedder, Vectors, VectorStore

# How far what is noted in working memory pulls retrieval away from the problem itself.
NOTES = 0.25
GOAL_SHARE = 0.35
# The store and this module round differently, so it is asked for a few more than are needed.
MARGIN = 8


class Cue(NamedTuple):
    """The agent's state, as a query."""

    goal: str
    problem: str
    notes: tuple[str, ...] = ()


class Match(NamedTuple):
    """They sort nearest first, and then oldest first."""

    distance: float
    place: int
    goal: float
    condition: float


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6), dtype=np.float32)


class KnowledgeBase:
    """It only grows. With `either_key`, as in the paper, a memory is as near as the nearer of its keys."""

    def __init__(
        self, embedder: Embedder, open_store: Callable[[int], VectorStore], either_key: bool
    ) -> None:
        self.memories: list[Memory] = []
        self.ids: set[str] = set()
        self.embedder, self.either_key = embedder, either_key
        self._open_store = open_store
        self._store: VectorStore | None = None
        self.query = lru_cache(maxsize=1 << 15)(self._query)
        # What was found for a cue, and how many memories there were then.
        self._found: Callable[[Cue, int], list[tuple[list[Match], int]]] = lru_cache(1 << 15)(lambda *_: [])

    def add(self, memories: Sequence[Memory]) -> None:
        if memories:
            keys = self.keys(memories).reshape(len(memories), -1)
            self._store = self._store or self._open_store(keys.shape[1])
            self._store.add(keys)
            self.memories += memories
            self.ids.update(memory.id for memory in memories)

    def emptied(self) -> "KnowledgeBase":
        return KnowledgeBase(self.embedder, self._open_store, self.either_key)

    def close(self) -> None:
        if self._store:
            self._store.close()

    def keys(self, memories: Sequence[Memory]) -> Vectors:
        """By memory, then goal or condition."""
        vectors = self.embedder.embed([key for memory in memories for key in memory.keys])
        return vectors.reshape(len(memories), 2, -1)

    def nearest(self, cue: Cue, count: int) -> list[Match]:
        """A cue that was asked before is compared only with the memories added since."""
        found, total = self._found(cue, count), len(self.memories)
        if found and total - found[0][1] < 4 * count:
            matches, places = found[0][0], list(range(found[0][1], total))
        else:
            matches, places = [], self._search(cue, count + MARGIN)
        if places:
            matches = sorted(matches + self.matches(cue, [self.memories[n] for n in places], places))[:count]
        found[:] = [(matches, total)]
        return matches

    def matches(self, cue: Cue, memories: Sequence[Memory], places: Sequence[int]) -> list[Match]:
        both = np.einsum("mkd,kd->mk", self.keys(memories), self.query(cue), dtype=np.float64)
        distances = (-self.nearness(both)).round(6).tolist()
        return [
            Match(d, n, *pair) for d, n, pair in zip(distances, places, both.round(6).tolist(), strict=True)
        ]

    def nearness(self, both: Vectors) -> Vectors:
        """From rows of two similarities: of the goal, and of the condition."""
        return np.asarray(both.max(axis=-1) if self.either_key else both @ [GOAL_SHARE, 1 - GOAL_SHARE])

    def _search(self, cue: Cue, count: int) -> list[int]:
        if not self._store:
            return []
        shares = np.eye(2) if self.either_key else np.array([[GOAL_SHARE, 1 - GOAL_SHARE]])
        probes = (shares[..., None] * self.query(cue)).reshape(len(shares), -1).astype(np.float32)
        return sorted({place for probe in probes for place in self._store.nearest(probe, count)})

    def _query(self, cue: Cue) -> Vectors:
        goal, state, *notes = self.embedder.embed([cue.goal, cue.problem, *cue.notes])
        return np.stack([goal, unit(state + NOTES * np.mean(notes, axis=0)) if notes else state])
