"""Commands that read and write other files."""

from pathlib import Path
from typing import Annotated

import typer

import cohortsim

app = typer.Typer()


@app.command("import")
def import_course(
    path: Annotated[Path, typer.Argument(help="A file or folder in another format.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The course folder to write.")],
    format: Annotated[str | None, typer.Option(metavar="NAME", help="By default it is recognised.")] = None,
) -> None:
    """Turn data in another format into a course."""
    from cohortsim.cli import display, terminal

    with terminal.command():
        imported = cohortsim.import_course(path, out, format=format)
    display.imported(imported)
