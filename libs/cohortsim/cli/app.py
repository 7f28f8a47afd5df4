"""Commands and their options. Imports wait until a command runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

import typer

import cohortsim

app = typer.Typer(
    help="Simulate a programming class from its submission history.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # A pretty traceback could print students' work.
    rich_markup_mode=None,
)

CourseFolder = Annotated[
    Path, typer.Argument(metavar="COURSE", help="A folder with tasks.jsonl and submissions.jsonl.")
]
Out = Annotated[
    Path,
    typer.Option(metavar="DIR", help="Where the log and the results go. The same command again resumes."),
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same results.")]
OutcomesOnly = Annotated[
    bool, typer.Option("--outcomes-only", help="Predict verdicts, but write and run no code.")
]


@app.command()
def demo(out: Out = Path("cohortsim-demo")) -> None:
    """Simulate a small synthetic Python course, and show one student's mistake."""
    from cohortsim.cli import display, terminal

    with terminal.command() as progress:
        shown = cohortsim.demo(out, progress=progress)
    display.demo(shown)


@app.command()
def simulate(
    course: CourseFolder,
    out: Out,
    targets: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV", help="Columns student_id and task_id. By default, every task not yet attempted."
        ),
    ] = None,
    tasks: Annotated[str | None, typer.Option(metavar="A,B", help="Only these tasks or groups.")] = None,
    outcomes_only: OutcomesOnly = False,
    seed: Seed = 0,
) -> None:
    """Predict students' first attempts, and write the programs that they would hand in."""
    from cohortsim.cli import display, terminal

    names = None if tasks is None else [name.strip() for name in tasks.strip(", ").split(",")]
    with terminal.command() as progress:
        simulation = cohortsim.simulate(
            course,
            out,
            targets=targets,
            tasks=names,
            outcomes_only=outcomes_only,
            seed=seed,
            progress=progress,
        )
    display.simulation(simulation)


@app.command()
def evaluate(course: CourseFolder, out: Out, outcomes_only: OutcomesOnly = False, seed: Seed = 0) -> None:
    """Measure the simulation against held-out real attempts, beside simple baselines."""
    from cohortsim.cli import display, terminal

    with terminal.command() as progress:
        evaluation = cohortsim.evaluate(
            course, out, outcomes_only=outcomes_only, seed=seed, progress=progress
        )
    display.evaluation(evaluation, out)


def main() -> None:
    app(prog_name="cohortsim")
