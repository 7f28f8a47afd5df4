"""What stages need of embeddings and vector search."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text, whatever else is in the batch."""


class VectorIndex(Protocol):
    def rank(self, items: Vectors, queries: Vectors) -> list[list[int]]:
        """For each query, every item's index, nearest first. Ties go to the lower index."""


class TokenEmbedder(Embedder, Protocol):
    def tokens(self, text: str) -> Vectors:
        """Each token's vector in its context, with the start and end marks. `embed` gives their direction."""


class VectorStore(Protocol):
    """A collection that grows. A vector's number is its place in it."""

    def add(self, vectors: Vectors) -> None: ...

    def nearest(self, query: Vectors, count: int) -> list[int]:
        """Those with the greatest dot product."""

    def close(self) -> None: ...
