"""Counter-based randomness: a draw depends on what it is for, never on when it is made."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from cohortsim.digests import digest

Keys = NDArray[np.uint64]
Floats = NDArray[np.float64]


def keys(names: Iterable[str]) -> Keys:
    return np.fromiter(map(_key, names), np.uint64)


def uniform(seed: int, purpose: str, *counters: Keys) -> Floats:
    """Numbers in (0, 1), one for each element of the broadcast counters."""
    state = keys([f"{seed} {purpose}"])
    for counter in counters:
        state = _splitmix(state ^ counter)
    return ((state >> np.uint64(12)).view(np.int64) + 0.5) * 2.0**-52


def normal(seed: int, purpose: str, *counters: Keys) -> Floats:
    return np.asarray(ndtri(uniform(seed, purpose, *counters)))


@lru_cache(maxsize=4096)
def _key(name: str) -> int:
    return int(digest(name)[:16], 16)


def _splitmix(state: Keys) -> Keys:
    """In place."""
    state += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        state ^= state >> np.uint64(shift)
        state *= np.uint64(factor)
    state ^= state >> np.uint64(31)
    return state
