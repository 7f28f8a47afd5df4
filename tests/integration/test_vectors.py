"""In this process, and on a Qdrant server too whenever COHORTSIM_TEST_QDRANT_URL names one."""

import os

import numpy as np
import pytest

from cohortsim import Settings
from cohortsim.models.qdrant import QdrantIndex


@pytest.mark.parametrize("url", {None, os.getenv("COHORTSIM_TEST_QDRANT_URL") or None})
@pytest.mark.parametrize("seed", range(3))
def test_items_are_ranked_by_cosine_with_ties_to_the_first(url, seed):
    vectors = np.random.default_rng(seed).normal(size=(25, 384)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    items, queries = vectors[[*range(20), 0]], vectors[20:]
    expected = np.argsort(-(queries[:, None] * items).sum(axis=2).round(5), axis=1, kind="stable")
    assert QdrantIndex(Settings(qdrant_url=url)).rank(items, queries) == expected.tolist()
