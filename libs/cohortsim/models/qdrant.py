"""Vector search in Qdrant, in this process or on a server. Collections are rebuilt from the log."""

from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

from cohortsim.models.ports import Vectors
from cohortsim.settings import Settings

if TYPE_CHECKING:
    from qdrant_client import QdrantClient

# Keeps a request under a server's size limit.
BATCH = 512


class Collection:
    def __init__(self, client: "QdrantClient", size: int, is_remote: bool) -> None:
        from qdrant_client import models

        self._client, self._name, self._count = client, f"cohortsim-{uuid4().hex}", 0
        self._exact = models.SearchParams(exact=True) if is_remote else None
        client.create_collection(self._name, models.VectorParams(size=size, distance=models.Distance.DOT))

    def add(self, vectors: Vectors) -> None:
        from qdrant_client import models

        for start in range(0, len(vectors), BATCH):
            batch = vectors[start : start + BATCH].tolist()
            ids = list(range(self._count, self._count + len(batch)))
            self._client.upsert(self._name, models.Batch(ids=list(ids), vectors=batch))
            self._count += len(batch)

    def nearest(self, query: Vectors, count: int) -> list[int]:
        hits = self._client.query_points(
            self._name, query, limit=count, with_payload=False, search_params=self._exact
        ).points
        return [int(str(hit.id)) for hit in sorted(hits, key=lambda hit: (-round(hit.score, 5), hit.id))]

    def close(self) -> None:
        self._client.delete_collection(self._name)


class QdrantIndex:
    def __init__(self, settings: Settings) -> None:
        self._url, self._key = settings.qdrant_url, settings.qdrant_key

    def collection(self, size: int) -> Collection:
        return Collection(self._client, size, bool(self._url))

    def rank(self, items: Vectors, queries: Vectors) -> list[list[int]]:
        with closing(self.collection(items.shape[1])) as collection:
            collection.add(items)
            return [collection.nearest(query, len(items)) for query in queries]

    @cached_property
    def _client(self) -> "QdrantClient":
        from qdrant_client import QdrantClient  # Slow to import, and a resumed run never needs it.

        if self._url:
            return QdrantClient(url=self._url, api_key=self._key.get_secret_value() if self._key else None)
        return QdrantClient(":memory:")
