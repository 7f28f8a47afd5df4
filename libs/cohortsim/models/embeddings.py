"""Sentence embeddings from MiniLM, on the CPU."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from cohortsim.errors import HaltError
from cohortsim.models.ports import Vectors
from cohortsim.telemetry.genai import model_call

if TYPE_CHECKING:
    from fastembed import TextEmbedding

MODEL = "Xenova/all-MiniLM-L6-v2"


class MiniLm:
    name = MODEL

    def __init__(self, cache_dir: Path) -> None:
        self._cache_dir = cache_dir
        self._known: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            with model_call("embeddings", "fastembed", MODEL, role="embedding") as call:
                call.paid(self._model.token_count(new))
                # One at a time: a quantised model scales its activations by the whole batch.
                vectors = np.array(list(self._model.embed(new, batch_size=1)), dtype=np.float32)
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[text] for text in texts], dtype=np.float32)

    def tokens(self, text: str) -> Vectors:
        with model_call("embeddings", "fastembed", MODEL, role="embedding") as call:
            # fastembed has no public way to a dense model's output before pooling.
            [vectors] = cast(Any, self._model.model).onnx_embed([text]).model_output
            call.paid(len(vectors))
        return np.asarray(vectors, dtype=np.float32)

    @cached_property
    def _model(self) -> "TextEmbedding":
        try:
            return _registered()(MODEL, cache_dir=str(self._cache_dir), threads=1)
        except (ValueError, OSError) as error:
            raise HaltError(
                f"could not load the embedding model {MODEL}; the first run downloads it (23 MB) from"
                f" huggingface.co into {self._cache_dir}"
            ) from error


@cache
def _registered() -> type["TextEmbedding"]:
    from fastembed import TextEmbedding  # Slow to import, and a resumed run never needs it.
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(
        MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), dim=384, model_file="onnx/model_quantized.onnx"
    )
    return TextEmbedding
