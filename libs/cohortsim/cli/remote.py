"""Commands that manage a server, or what it has stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import cohortsim

runs = typer.Typer(help="Upload a course to a server, and list or cancel its runs.", no_args_is_help=True)
letters = typer.Typer(help="Inspect and retry the events that a server gave up on.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(runs, name="runs")
app.add_typer(letters, name="dead-letters")

LOCAL = "127.0.0.1:50051"
Server = Annotated[str, typer.Option(metavar="HOST:PORT")]
Course = Annotated[str, typer.Option(metavar="NAME", help="Only this course.")]


@runs.command()
def upload(
    course: Annotated[Path, typer.Argument(help="Its folder's name is its name.")], server: Server = LOCAL
) -> None:
    """Make a course the current one of its name, for live submissions and direct calls."""
    with _client(server) as client:
        print(f"Published snapshot {client.upload(course)}")


@runs.command("list")
def list_runs(course: Course = "", server: Server = LOCAL) -> None:
    """Show the latest hundred runs."""
    from cohortsim.cli import display

    with _client(server) as client:
        display.runs(client.runs(course))


@runs.command()
def cancel(course: str, run: str, server: Server = LOCAL) -> None:
    """Stop a run, and its queued model calls."""
    from cohortsim.cli import display

    with _client(server) as client:
        display.runs([client.cancel(course, run)])


@letters.command("list")
def list_letters(course: Course = "", server: Server = LOCAL) -> None:
    """Show the dead letters that have not been retried."""
    from cohortsim.cli import display

    with _client(server) as client:
        display.dead_letters(client.dead_letters(course))


@letters.command()
def retry(
    ids: Annotated[list[str] | None, typer.Argument()] = None, course: Course = "", server: Server = LOCAL
) -> None:
    """Send these dead letters again, or all of them."""
    with _client(server) as client:
        print(f"Retried {client.retry(course, ids or ())}")


@app.command()
def forget(
    course: Annotated[str, typer.Argument(help="The name of a course's folder, or of a knowledge base.")],
    student: Annotated[str | None, typer.Option(metavar="ID")] = None,
    whole_course: Annotated[bool, typer.Option("--whole-course")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="An output folder.")] = None,
    server: Annotated[str | None, typer.Option(metavar="HOST:PORT")] = None,
) -> None:
    """Erase a student or a course, with everything derived from them. It cannot be undone."""
    from cohortsim.cli import terminal

    with terminal.command(bars=False):
        count = cohortsim.forget(
            course, student_id=student, whole_course=whole_course, out=out, server=server
        )
    print(f"Erased {count:,} events. Edit the course's own files too, or a run brings them back.")


@contextmanager
def _client(server: str) -> Iterator["cohortsim.Client"]:
    from cohortsim.cli import terminal

    with terminal.command(bars=False), cohortsim.Client(server) as client:
        yield client
