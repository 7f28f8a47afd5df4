"""How a student writes, as a vector. Students who write alike tend to do alike."""

import re
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from cohortsim.course.model import first_attempts
from cohortsim.v1.course_pb2 import Submission

SIZE = 1024
# Runs of punctuation keep their white space, and so the layout.
PIECE = re.compile(r"\w+|\W{1,4}")


def habits(history: Sequence[Submission]) -> list[float]:
    firsts, total = first_attempts(history).values(), np.zeros(SIZE)
    for first in firsts:
        hashes = np.fromiter(map(_hash, set(PIECE.findall(first.code))), np.int64)
        signed = np.bincount(hashes % SIZE, 2 * (hashes >> 31) - 1, SIZE)
        total += signed / max(float(np.linalg.norm(signed)), 1.0)
    return list((total / len(firsts)).tolist()) if firsts else []


@lru_cache(maxsize=50_000)
def _hash(piece: str) -> int:
    return crc32(piece.encode())
