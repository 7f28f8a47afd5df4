"""What every command does around its work: logs, traces, progress bars and errors."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import NoReturn

import typer
from rich import progress as rich_progress
from rich.console import Console

from cohortsim.errors import CohortsimError, InputError
from cohortsim.events.consumer import Progress, no_progress
from cohortsim.settings import Settings
from cohortsim.telemetry.export import exporting
from cohortsim.telemetry.logs import log_to_stderr

STEPS = {
    "graph": "Building prototypes",
    "mapping": "Mapping concepts",
    "prediction": "Predicting outcomes",
    "refinement": "Writing programs",
    "judging": "Running tests",
    "policies": "Comparing policies",
    "load": "Driving the service",
    "compiling": "Compiling",
    "solving": "Solving",
    "auditing": "Auditing",
    "answering": "Simulating students",
    "server": "Simulating",
    "splits": "Evaluating",
}

# Users' text is never read as markup.
stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)


def printable(text: str) -> str:
    """Users' text, without the control characters that would drive the terminal."""
    plain = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)
    return plain.encode(stdout.encoding, errors="replace").decode(stdout.encoding)


@contextmanager
def command(exports: bool = True, bars: bool = True) -> Iterator[Progress]:
    try:
        settings = Settings.of(preset="fast", role_models={})
        log_to_stderr(settings.log_level, settings.log_json)
        with (
            exporting() if exports else nullcontext(),
            _progress_bars() if bars else nullcontext(no_progress) as progress,
        ):
            yield progress
    except (CohortsimError, OSError, sqlite3.OperationalError) as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1)


def _fail(message: str, status: int) -> NoReturn:
    stderr.print(f"error: {printable(message)}", style="red")
    raise typer.Exit(status)


@contextmanager
def _progress_bars() -> Iterator[Progress]:
    columns = (
        rich_progress.SpinnerColumn(),
        "{task.description}",
        rich_progress.BarColumn(),
        rich_progress.MofNCompleteColumn(),
    )
    with rich_progress.Progress(
        *columns, console=stderr, transient=True, disable=not stderr.is_terminal
    ) as shown:
        rows: dict[str, rich_progress.TaskID] = {}

        def report(step: str, done: int, total: int) -> None:
            stage = step.partition(".")[0]
            if stage not in rows:
                rows[stage] = shown.add_task(STEPS[stage])
            shown.update(rows[stage], completed=done, total=total)

        yield report
