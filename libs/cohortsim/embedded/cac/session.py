"""What every `cac` function needs: its options, an output folder with a log, and an agent's parts."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from cohortsim.cac.inputs import CacSettings, usable
from cohortsim.cac.journal import Journal
from cohortsim.cac.stage import CacStage
from cohortsim.cac.wiring import cac_stage
from cohortsim.course.files import write_whole
from cohortsim.course.questions import Question, read_questions
from cohortsim.embedded.runtime import _off_loop
from cohortsim.errors import InputError
from cohortsim.events.facts import Facts
from cohortsim.events.sqlite import SqliteLog
from cohortsim.models.gateway import Gateway
from cohortsim.models.limits import Budget
from cohortsim.models.providers import Providers
from cohortsim.report.outputs import output_folder
from cohortsim.report.written import LOG
from cohortsim.settings import Settings

Place = str | Path
DEFAULTS = CacSettings()

T = TypeVar("T")


@dataclass(frozen=True)
class Session:
    folder: Path
    log: SqliteLog
    facts: Facts
    journal: Journal
    stage: CacStage

    def write_rows(self, name: str, rows: Iterable[BaseModel]) -> None:
        write_whole(self.folder / name, (row.model_dump_json() for row in rows))

    def write_summary(self, name: str, summary: BaseModel) -> None:
        write_whole(self.folder / name, [summary.model_dump_json(indent=2)])


@asynccontextmanager
async def session(kb: Place, out: Place, max_tokens: int | None) -> AsyncIterator[Session]:
    settings = Settings.of(preset="fast", role_models={}, max_tokens=max_tokens)
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(output_folder(out))
        facts = Facts(log := stack.enter_context(closing(SqliteLog(folder / LOG))))
        gateway = Gateway(facts, Providers(settings, stack).connect, Budget(settings.max_tokens))
        stage = stack.enter_context(closing(cac_stage(facts, settings, gateway)))
        yield Session(folder, log, facts, Journal(facts, Path(kb)), stage)


def question_bank(path: Place, answered: bool = True) -> list[Question]:
    return usable(read_questions(Path(path)).values(), path, answered)


def refuse_to_overwrite(written: Path, *inputs: Place | None) -> None:
    for path in inputs:
        if path and Path(path).resolve() == written.resolve():
            raise InputError(f"{path}: the results would overwrite it; choose another output folder")


def finish(work: Coroutine[Any, Any, T]) -> T:
    return _off_loop(partial(asyncio.run, work))
