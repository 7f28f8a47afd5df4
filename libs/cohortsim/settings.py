"""Settings, from arguments or from COHORTSIM_* environment variables."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COHORTSIM_", env_ignore_empty=True, frozen=True)

    # The paper's p, L, B and delta.
    top_concepts: int = Field(default=5, ge=1, le=100)
    rounds: int = Field(default=3, ge=1, le=100)
    beam_width: int = Field(default=2, ge=1, le=100)
    threshold: float = Field(default=0.9, gt=0, le=1)

    # These never change a result.
    workers: PositiveInt = Field(default_factory=_usable_cores)
    batch_size: PositiveInt = 200
    cache_dir: Path = Field(default_factory=lambda: Path.home() / ".cache" / "cohortsim")
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "warning"
    log_json: bool = False
