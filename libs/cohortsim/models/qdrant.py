"""Vector search in Qdrant's local mode. Collections live in memory and are rebuilt from the log."""

from contextlib import closing

from cohortsim.models.ports import Vectors


class QdrantIndex:
    def rank(self, collection: str, items: Vectors, queries: Vectors) -> list[list[int]]:
        from qdrant_client import QdrantClient, models  # Slow to import, and a resumed run never needs it.

        with closing(QdrantClient(":memory:")) as client:
            shape = models.VectorParams(size=items.shape[1], distance=models.Distance.COSINE)
            client.create_collection(collection, shape)
            client.upsert(collection, models.Batch(ids=list(range(len(items))), vectors=items.tolist()))
            requests = [models.QueryRequest(query=query.tolist(), limit=len(items)) for query in queries]
            return [
                [
                    int(str(hit.id))
                    for hit in sorted(reply.points, key=lambda hit: (-round(hit.score, 5), hit.id))
                ]
                for reply in client.query_batch_points(collection, requests)
            ]
