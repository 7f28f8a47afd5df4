"""Estimates what a command would ask of its models, by rehearsing it on a copy of its log."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cohortsim.course.model import Course
from cohortsim.course.reader import read_course
from cohortsim.embedded.runtime import Rehearsal
from cohortsim.events.envelope import Scope, opened
from cohortsim.events.sqlite import SqliteLog
from cohortsim.graph.extraction import extract, foremost
from cohortsim.models.prompts import Prompt
from cohortsim.report.usage import Usage, usage_by_role
from cohortsim.report.written import LOG
from cohortsim.settings import Settings
from cohortsim.telemetry.genai import ModelCall
from cohortsim.v1.events_pb2 import ModelCalled

SENTENCE = "A sentence that stands in for the model's own, and is about as long as that would be. "


def dry_run(
    command: Callable[..., object], course: str | Path | Course, out: str | Path, **options: Any
) -> dict[str, Usage]:
    """The calls and tokens, by role, that `simulate` or `evaluate` would pay for. No model is called.

    Replies that `out` holds cost nothing. No stand-in ever satisfies a search, so it errs high.
    """
    options.pop("server", None)  # A rehearsal must never reach one.
    course = course if isinstance(course, Course) else read_course(course)
    settings = Settings.of(
        options.pop("settings", None), **{k: options.pop(k, None) for k in ("preset", "model")}
    )
    rehearsal = Rehearsal(
        **settings.model_dump(exclude={"max_tokens"}), max_tokens=None, connect=lambda _: StandIn()
    )
    with TemporaryDirectory(prefix="cohortsim-") as scratch:
        if (real := Path(out, LOG)).exists():
            with (
                closing(sqlite3.connect(real)) as source,
                closing(sqlite3.connect(Path(scratch, LOG))) as copy,
            ):
                source.backup(copy)
        paid = _calls(Path(scratch, LOG), course)
        command(course, scratch, **options | {"settings": rehearsal, "max_tokens": None})
        return usage_by_role(_calls(Path(scratch, LOG), course)[len(paid) :])


def _calls(path: Path, course: Course) -> list[ModelCalled]:
    with closing(SqliteLog(path)) as log:
        return [opened(event, ModelCalled) for event in log.read(ModelCalled, Scope(course.name))]


class StandIn:
    """Gives replies of a likely length. They are thrown away with the rehearsal."""

    async def complete(
        self, request: Mapping[str, Any], prompt: Prompt, call: ModelCall, before_sending: Callable[[], None]
    ) -> ModelCalled:
        values = prompt.values
        task, record = values.get("task"), values.get("record") or next(iter(values.get("records", ())), None)
        code = (
            values.get("current")
            or (task and task.reference_solution)
            or (record and record.code)
            or SENTENCE
        )
        concepts = values.get("choices") or foremost(
            [], extract(task.language, code).concepts if task else ()
        )
        concepts = concepts[: 4 if prompt.shape.template == "analyse" else None] or ["programming"]
        fields = {
            "description": SENTENCE * 3,
            "summary": SENTENCE,
            "behavior": SENTENCE * 2,
            "concepts": concepts,
            "edges": [
                {"source": name, "relation": "Used_for", "target": concepts[0]} for name in concepts[::2]
            ],
            "bad": concepts[:1] if record and record.failed else [],
            "correct": False,
            "code": f"{code}\n{prompt.seed}",
            "edits": [{"line": 0, "wrong": SENTENCE[:40]}],
            "score": 0,
            "reasoning": SENTENCE * 4,
            "consistency": 1,
        }
        content = json.dumps({name: fields[name] for name in prompt.shape.model_fields})
        return ModelCalled(
            content=content, prompt_tokens=prompt.typical_tokens(), completion_tokens=len(content) // 3
        )
