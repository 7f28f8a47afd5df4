"""Converts a Llama-style model from safetensors to a quantised GGUF file, without torch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  It teaches numpy bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from cohortsim.errors import InputError

# llama.cpp's name for each way of splitting text that is supported here.
PRE_TOKENIZERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}
# Narrower models lose too much at four bits.
FOUR_BIT_WIDTH = 2048


def convert(folder: Path, target: Path) -> None:
    config, tokenizer, pre_tokenizer = _describe(folder)
    heads, layers, width = config["num_attention_heads"], config["num_hidden_layers"], config["hidden_size"]
    key_heads = config.get("num_key_value_heads", heads)
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_theta", 10_000))

    control = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    vocabulary = {index: token for token, index in tokenizer["model"]["vocab"].items()} | control
    indices = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([vocabulary.get(index, f"[unused {index}]") for index in indices])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if i in control else gguf.TokenType.NORMAL for i in indices]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for source, weights in _tensors(folder):
        if not (name := names.get_name(source, try_suffixes=(".weight", ".bias"))):
            continue
        if "attn_q." in name or "attn_k." in name:
            weights = _interleave_halves(weights, heads if "attn_q." in name else key_heads)
        kind = gguf.GGMLQuantizationType.F32
        if weights.ndim == 2:
            coarse = width >= FOUR_BIT_WIDTH and name.startswith("blk.")
            kind = gguf.GGMLQuantizationType.Q4_0 if coarse else gguf.GGMLQuantizationType.Q8_0
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe(folder: Path) -> tuple[dict[str, Any], dict[str, Any], str]:
    files = [folder / "config.json", folder / "tokenizer.json"]
    if all(file.exists() for file in files):
        config, tokenizer = (json.loads(file.read_text(encoding="utf-8")) for file in files)
        splitter = tokenizer.get("pre_tokenizer") or {}
        steps = tuple(step.get("type", "") for step in splitter.get("pretokenizers", [splitter]))
        if config.get("model_type") == "llama" and not config.get("rope_scaling") and steps in PRE_TOKENIZERS:
            return config, tokenizer, PRE_TOKENIZERS[steps]
    raise InputError(
        "only models of the SmolLM family can be converted; name a GGUF file or repository instead"
    )


def _tensors(folder: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    for shard in sorted(folder.glob("model*.safetensors")):
        with safe_open(shard, "numpy") as tensors:
            for name in sorted(tensors.keys()):
                yield name, tensors.get_tensor(name).astype(np.float32)


def _interleave_halves(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Rotary embeddings pair a head's two halves in safetensors, and neighbouring rows in llama.cpp."""
    return weights.reshape(heads, 2, -1, *weights.shape[1:]).swapaxes(1, 2).reshape(weights.shape)
