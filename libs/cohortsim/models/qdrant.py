"""Vector search in Qdrant, in this process or on a server. Collections are rebuilt from the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

from cohortsim.models.ports import Vectors
from cohortsim.settings import Settings

if TYPE_CHECKING:
    from qdrant_client import QdrantClient


class QdrantIndex:
    def __init__(self, settings: Settings) -> None:
        self._url, self._key = settings.qdrant_url, settings.qdrant_key

    def rank(self, items: Vectors, queries: Vectors) -> list[list[int]]:
        from qdrant_client import models

        exact = models.SearchParams(exact=True) if self._url else None
        with self._collection(items.shape[1]) as name:
            self._client.upsert(name, models.Batch(ids=list(range(len(items))), vectors=items.tolist()))
            requests = [
                models.QueryRequest(query=q.tolist(), limit=len(items), params=exact) for q in queries
            ]
            return [
                [
                    int(str(hit.id))
                    for hit in sorted(reply.points, key=lambda hit: (-round(hit.score, 5), hit.id))
                ]
                for reply in self._client.query_batch_points(name, requests)
            ]

    @contextmanager
    def _collection(self, size: int) -> Iterator[str]:
        from qdrant_client import models

        name = f"cohortsim-{uuid4().hex}"
        self._client.create_collection(name, models.VectorParams(size=size, distance=models.Distance.COSINE))
        try:
            yield name
        finally:
            self._client.delete_collection(name)

    @cached_property
    def _client(self) -> "QdrantClient":
        from qdrant_client import QdrantClient  # Slow to import, and a resumed run never needs it.

        if self._url:
            return QdrantClient(url=self._url, api_key=self._key.get_secret_value() if self._key else None)
        return QdrantClient(":memory:")
