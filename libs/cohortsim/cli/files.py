"""Commands that read and write other files."""

from pathlib import Path
from typing import Annotated

import typer

import cohortsim

app = typer.Typer()


Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that have other content.")]


@app.command("import")
def import_course(
    path: Annotated[Path, typer.Argument(help="A file, a folder or a zip in another format.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The course folder to write.")],
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="progsnap2, submissions, tasks, cpack, wu2025, datashop, questions, gift, aiken or moodle."
            " By default it is recognised.",
        ),
    ] = None,
    tasks: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A table of tasks, or a folder with a folder for each."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADING", help="Which column holds a field. Repeatable."),
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="NAME", help="For tasks that state none. By default it is guessed.")
    ] = None,
    pass_mark: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="The lowest that is correct. By default, full marks."),
    ] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="What 01/02/2024 means.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Turn data in another format into a course, or into questions and responses."""
    from cohortsim.cli import files_display, terminal

    pairs = [pair.partition("=") for pair in column or ()]
    if not all(heading for _, _, heading in pairs):
        raise typer.BadParameter("write it as FIELD=HEADING, such as code=Answer", param_hint="--column")
    with terminal.command():
        imported = cohortsim.import_course(
            path,
            out,
            format=format,
            tasks_from=tasks,
            columns={name.strip().lower(): heading for name, _, heading in pairs},
            language=language,
            pass_mark=pass_mark,
            day_first=day_first,
            overwrite=overwrite,
        )
    files_display.imported(imported)
