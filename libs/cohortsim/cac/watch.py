"""Finds the earlier questions whose retrieval a new memory would change, without solving them all."""

from collections.abc import Sequence

import numpy as np

from cohortsim.cac.knowledge import Cue, KnowledgeBase
from cohortsim.cac.memories import Memory
from cohortsim.cac.retrieval import POOL

ROUNDING = 1e-4


class Watch:
    """It may name too many questions, and never too few."""

    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base
        self._rows: dict[tuple[int, Cue], int] = {}
        self._owners: list[int] = []
        # For each retrieval, how near a memory must be to compete in it.
        self._bars = np.zeros(0)
        self._queries = np.zeros((2, 0, 0), dtype=np.float32)

    def add(self, owner: int, cue: Cue) -> None:
        row = self._rows.setdefault((owner, cue), len(self._rows))
        if row == len(self._owners):
            query = self._base.query(cue)
            if row == len(self._bars):
                self._bars = np.pad(self._bars, (0, row + 1))
                room = (0, 0), (0, row + 1), (0, query.shape[1] - self._queries.shape[2])
                self._queries = np.pad(self._queries, room)
            self._queries[:, row] = query
            self._owners.append(owner)
        pool = self._base.nearest(cue, POOL)
        self._bars[row] = -pool[-1].distance - ROUNDING if len(pool) == POOL else -np.inf

    def disturbed_by(self, memories: Sequence[Memory]) -> list[int]:
        if not (count := len(self._owners)):
            return []
        both = self._queries[:, :count] @ self._base.keys(memories).transpose(1, 2, 0)
        competes = self._base.nearness(both.transpose(1, 2, 0)).max(axis=1) >= self._bars[:count]
        return sorted({self._owners[row] for row in np.flatnonzero(competes)})
