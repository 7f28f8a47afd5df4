"""Commands that read and write other files."""

from pathlib import Path
from typing import Annotated

import typer

import cohortsim

app = typer.Typer()


OutputFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `simulate` or `evaluate`.")]
NewTasks = Annotated[bool, typer.Option("--new-tasks", help="Of an evaluation: its results on new tasks.")]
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


@app.command()
def export(
    folder: OutputFolder,
    out: Annotated[Path, typer.Option(metavar="PATH", help="A .csv; or a .zip or a folder, for ProgSnap2.")],
    format: Annotated[
        str | None, typer.Option(metavar="csv|progsnap2", help="By default it follows from --out.")
    ] = None,
    new_tasks: NewTasks = False,
    overwrite: Overwrite = False,
) -> None:
    """Write results as a spreadsheet, or as a ProgSnap2 data set."""
    from cohortsim.cli import files_display, terminal

    with terminal.command():
        done = cohortsim.export(folder, out, format=format, new_tasks=new_tasks, overwrite=overwrite)
    files_display.say(f"Wrote {done.rows:,} results as {done.format}, to {done.path}")


@app.command()
def explain(
    folder: OutputFolder,
    student: str,
    task: str,
    full: Annotated[bool, typer.Option("--full", help="Every record, candidate program and prompt.")] = False,
    json: Annotated[bool, typer.Option("--json", help="All of it, as JSON.")] = False,
    new_tasks: NewTasks = False,
) -> None:
    """Show the whole chain behind one result, from the log."""
    from cohortsim.cli import explanation, terminal

    with terminal.command():
        chain = cohortsim.explain(folder, student, task, new_tasks=new_tasks)
    if json:
        print(chain.model_dump_json(indent=2, ensure_ascii=True))
    else:
        explanation.show(chain, full)


@app.command()
def replay(
    folder: OutputFolder,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="By default, the same folder.")] = None,
    student: Annotated[
        str | None, typer.Option(metavar="ID", help="Whose concept graph the report draws.")
    ] = None,
) -> None:
    """Rebuild results, summary and report from the log, with no model and no sandbox."""
    from cohortsim.cli import files_display, terminal

    with terminal.command():
        cohortsim.replay(folder, out, student=student)
    files_display.say(f"Rebuilt the results, the summary and {(out or folder) / 'report.html'}")
