"""Random draws that belong to one student, one attempt or one structure."""

from functools import lru_cache

import numpy as np

from cohortsim.draws import Floats, Keys, keys, uniform


class Luck:
    def __init__(self, seed: int, *owner: object) -> None:
        self._seed = seed
        self._owner = keys(["\n".join(map(str, owner))])

    @property
    def salt(self) -> int:
        """For draws too many and too slight to make one by one."""
        return (int(self._owner[0]) ^ self._seed) & 0xFFFFFFFF

    def uniform(self, purpose: str, things: Keys | int) -> Floats:
        """One draw for each of some named things, or for each place in a list."""
        counters = np.arange(things, dtype=np.uint64) if isinstance(things, int) else things
        return uniform(self._seed, purpose, self._owner, counters)

    def gumbel(self, purpose: str, things: Keys | int) -> Floats:
        """Added to log weights, these make the largest a sample that follows the weights."""
        return -np.log(-np.log(self.uniform(purpose, things)))


@lru_cache(maxsize=20_000)
def keyed(names: tuple[str, ...]) -> Keys:
    return keys(names)
