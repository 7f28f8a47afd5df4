"""What comes to mind, and how it resists the fan effect (section 6.2)."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cohortsim.cac.knowledge import Cue, KnowledgeBase, Match
from cohortsim.cac.memories import Memory
from cohortsim.cac.words import stems
from cohortsim.v1.cac_events_pb2 import CacRecall

# How many of the nearest memories compete.
POOL = 32


class Recalled(NamedTuple):
    memory: Memory
    activation: float
    goal_match: float

    def message(self, weight: float | None = None) -> CacRecall:
        memory = self.memory
        return CacRecall(
            memory_id=memory.id,
            text=memory.text,
            kind=memory.kind,
            component=memory.skill,
            weight=round(self.activation if weight is None else weight, 4),
        )


class Selectivity(NamedTuple):
    # The least similarity that each of the two keys must reach.
    floor: float = 0.15
    # The gain from having all of a memory's words in the state.
    lexical: float = 0.1
    # The loss for each e-fold of memories that hang on one goal, as in ACT-R.
    fan: float = 0.03
    # One text takes one place, however many keys lead to it.
    distinct: bool = True


PLAIN = Selectivity(floor=-1, lexical=0, fan=0, distinct=False)


@dataclass(frozen=True)
class Mind:
    """A knowledge base as one agent has it: perhaps with memories on trial, or with some forgotten."""

    base: KnowledgeBase
    selectivity: Selectivity
    on_trial: Sequence[Memory] = ()
    lacks: Callable[[Memory], bool] | None = None

    def recall(self, cue: Cue, count: int) -> list[Recalled]:
        floor, lexical, fan, distinct = self.selectivity
        pool = [(self._memory(m.place), m) for m in self._pool(cue) if min(m.goal, m.condition) >= floor]
        words = stems(cue.problem) | stems(cue.goal)
        crowds = Counter(memory.keys[0] for memory, _ in pool)
        ranked = []
        for memory, match in pool:
            own = stems(memory.text)
            gain = lexical * len(own & words) / (len(own) or 1) - fan * math.log(crowds[memory.keys[0]])
            ranked.append(Recalled(memory, gain - match.distance, match.goal))
        ranked.sort(key=lambda recalled: -recalled.activation)
        return (one_per_text(ranked) if distinct else ranked)[:count]

    def _pool(self, cue: Cue) -> list[Match]:
        depth, size = POOL, len(self.base.memories)
        while True:
            matches = self.base.nearest(cue, depth)
            if self.lacks:
                matches = [match for match in matches if not self.lacks(self._memory(match.place))]
            if len(matches) >= POOL or depth >= size:
                break
            depth *= 4
        if self.on_trial:
            places = range(size, size + len(self.on_trial))
            matches = sorted(matches + self.base.matches(cue, self.on_trial, places))
        return matches[:POOL]

    def _memory(self, place: int) -> Memory:
        size = len(self.base.memories)
        return self.base.memories[place] if place < size else self.on_trial[place - size]


def one_per_text(ranked: Sequence[Recalled]) -> list[Recalled]:
    first: dict[str, Recalled] = {}
    for recalled in ranked:
        first.setdefault(recalled.memory.text, recalled)
    return list(first.values())
