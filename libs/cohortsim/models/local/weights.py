"""Finds a GGUF file for a model: on disk, in a repository, or by converting one."""

from pathlib import Path

from filelock import FileLock
from huggingface_hub import hf_hub_download, list_repo_files, snapshot_download

from cohortsim.errors import InputError
from cohortsim.models.local.convert import convert
from cohortsim.telemetry.logs import logger

SOURCES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model*.safetensors"]
QUANTISATIONS = ("q4_k_m", "q4_0", "q8_0")


def gguf_file(source: str, cache_dir: Path) -> Path:
    if source.lower().endswith(".gguf"):
        if not (file := Path(source).expanduser()).is_file():
            raise InputError(f"{source}: no such file")
        return file
    converted = cache_dir / f"{source.replace('/', '--')}.gguf"
    cache_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{converted}.lock"):
        if converted.exists():
            return converted
        if ready := _published(source):
            return Path(hf_hub_download(source, ready))
        logger().warning("preparing a model; the first time takes a few minutes", model=source)
        partial = converted.with_suffix(".partial")
        convert(Path(snapshot_download(source, allow_patterns=SOURCES)), partial)
        return partial.replace(converted)


def _published(repository: str) -> str | None:
    try:
        files = sorted(list_repo_files(repository))
    except Exception as error:
        raise InputError(f"could not find {repository} on huggingface.co ({type(error).__name__})") from error
    return next((f for kind in QUANTISATIONS for f in files if f.lower().endswith(f"{kind}.gguf")), None)
