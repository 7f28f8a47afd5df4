"""Settings, from arguments or from COHORTSIM_* environment variables."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from cohortsim.errors import InputError

Preset = Literal["fast", "hybrid", "paper"]
# The paper's eight, by its own names.
Role = Literal["desc", "node", "edge", "local", "global", "pred", "refine", "value"]
DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _model_spec(spec: str) -> str:
    if spec == "local":
        return f"local:{DEFAULT_LOCAL_MODEL}"
    if not re.fullmatch(r"(openai|local):\S.*", spec):
        raise ValueError("name a model as openai:NAME, local, or local:REPO_OR_FILE")
    return spec


ModelSpec = Annotated[str, AfterValidator(_model_spec)]


class FromEnvironment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COHORTSIM_", env_ignore_empty=True, frozen=True)

    @classmethod
    def read(cls, **given: Any) -> Self:
        """A complaint names the option or the variable, and never its value."""
        try:
            return cls(**given)
        except SettingsError as error:
            raise InputError(str(error)) from None
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ")
            if not fault["loc"]:
                raise InputError(cause) from None
            name = str(fault["loc"][0])
            source = name.replace("_", "-") if name in given else f"COHORTSIM_{name.upper()}"
            raise InputError(f"{source}: {cause}") from None


class Settings(FromEnvironment):
    preset: Preset | None = None
    model: ModelSpec | None = None
    role_models: dict[Role, ModelSpec] = {}
    # Scores an evaluation's Con1 and Con2.
    judge_model: ModelSpec | None = None

    # The paper's M, p, L, B and delta.
    past_records: PositiveInt = 40
    top_concepts: int = Field(default=5, ge=1, le=100)
    rounds: int = Field(default=3, ge=1, le=100)
    beam_width: int = Field(default=2, ge=1, le=100)
    threshold: float = Field(default=0.9, gt=0, le=1)

    # These never change a result.
    max_tokens: PositiveInt | None = None
    model_concurrency: PositiveInt = 16
    model_timeout: PositiveFloat = 180
    workers: PositiveInt = Field(default_factory=_usable_cores)
    batch_size: PositiveInt | None = None
    cache_dir: Path = Field(default_factory=lambda: Path.home() / ".cache" / "cohortsim")
    qdrant_url: str | None = None
    qdrant_key: SecretStr | None = None
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "warning"
    log_json: bool = False

    @property
    def chosen_preset(self) -> Preset:
        return self.preset or ("hybrid" if self.model else "fast")

    @property
    def cast(self) -> dict[str, str]:
        """The model that plays each role."""
        if not self.model or self.chosen_preset == "fast":
            return {}
        return {role: self.role_models.get(role, self.model) for role in get_args(Role)}

    @classmethod
    def of(cls, base: "Settings | None" = None, **changes: object) -> "Settings":
        """`base`, or the environment's settings, with every change that is not None."""
        given: dict[str, Any] = (base.model_dump() if base else {}) | {
            k: v for k, v in changes.items() if v is not None
        }
        settings = (type(base) if base else cls).read(**given)
        if not settings.model and (settings.chosen_preset != "fast" or settings.role_models):
            raise InputError("the hybrid and paper presets need --model, such as `local` or `openai:NAME`")
        return settings
