"""Commands and their options. Imports wait until a command runs, so that `--help` is quick."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

import typer

import cohortsim
from cohortsim.cli import cac, curriculum, files, remote
from cohortsim.cli.curriculum import Ability, WeakOn
from cohortsim.process import tune

app = typer.Typer(
    help="Simulate a programming class from its submission history.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # A pretty traceback could print students' work.
    rich_markup_mode=None,
)
app.add_typer(files.app)
app.add_typer(cac.app, name="cac")
app.add_typer(curriculum.app, name="curriculum")
app.add_typer(remote.app)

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
Preset = Annotated[
    str | None,
    typer.Option(
        metavar="fast|hybrid|paper", help="Who plays each role. By default hybrid with --model, else fast."
    ),
]
Model = Annotated[str | None, typer.Option(metavar="SPEC", help="openai:NAME, local, or local:REPO_OR_FILE.")]
RoleModels = Annotated[
    list[str] | None, typer.Option(metavar="ROLE=SPEC", help="Another model for one role. Repeatable.")
]
MaxTokens = Annotated[
    int | None, typer.Option(metavar="N", help="Stop before paying for more tokens than this.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only estimate the model calls and tokens.")]

Server = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Let these services do the work.")]

T = TypeVar("T")


class ModelOptions(NamedTuple):
    preset: str | None
    model: str | None
    role_models: list[str] | None
    max_tokens: int | None
    dry_run: bool
    judge_model: str | None = None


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
    learners: Annotated[
        int | None, typer.Option(metavar="N", help="Draw N synthetic learners, who attempt every task once.")
    ] = None,
    ability: Ability = 0.0,
    weak_on: WeakOn = None,
    tasks: Annotated[str | None, typer.Option(metavar="A,B", help="Only these tasks or groups.")] = None,
    outcomes_only: OutcomesOnly = False,
    seed: Seed = 0,
    preset: Preset = None,
    model: Model = None,
    role_model: RoleModels = None,
    max_tokens: MaxTokens = None,
    dry_run: DryRun = False,
    server: Server = None,
) -> None:
    """Predict students' first attempts, and write the programs that they would hand in."""
    from cohortsim.cli import display

    names = None if tasks is None else [name.strip() for name in tasks.strip(", ").split(",")]
    models = ModelOptions(preset, model, role_model, max_tokens, dry_run)
    options = {
        "targets": targets,
        "learners": learners,
        "ability": ability,
        "weak_on": weak_on or (),
        "tasks": names,
        "outcomes_only": outcomes_only,
        "seed": seed,
        "server": server,
    }
    if simulation := _run(cohortsim.simulate, course, out, models, options):
        display.simulation(simulation)


@app.command()
def evaluate(
    course: CourseFolder,
    out: Out,
    outcomes_only: OutcomesOnly = False,
    students: Annotated[int | None, typer.Option(metavar="N", help="Test only the first N students.")] = None,
    experiment: Annotated[
        str | None,
        typer.Option(
            metavar="methods|ablations|history|beam|records",
            help="Repeat one of the paper's experiments with --model. `methods` is its Table 2.",
        ),
    ] = None,
    judge_model: Annotated[
        str | None, typer.Option(metavar="SPEC", help="The model that scores Con1 and Con2.")
    ] = None,
    seed: Seed = 0,
    preset: Preset = None,
    model: Model = None,
    role_model: RoleModels = None,
    max_tokens: MaxTokens = None,
    dry_run: DryRun = False,
    server: Server = None,
) -> None:
    """Measure the simulation against held-out real attempts, beside simple baselines."""
    from cohortsim.cli import display

    models = ModelOptions(preset, model, role_model, max_tokens, dry_run, judge_model)
    options = {"students": students, "seed": seed}
    if experiment is None:
        if evaluation := _run(
            cohortsim.evaluate,
            course,
            out,
            models,
            {**options, "outcomes_only": outcomes_only, "server": server},
        ):
            display.evaluation(evaluation, out)
    elif outcomes_only or server or preset not in (None, "paper"):
        raise typer.BadParameter(
            "an experiment runs the whole `paper` preset, embedded", param_hint="--experiment"
        )
    elif table := _run(cohortsim.experiment, course, out, models, {**options, "name": experiment}):
        display.experiment(table, out)


def _run(
    command: Callable[..., T], course: Path, out: Path, models: ModelOptions, options: Mapping[str, object]
) -> T | None:
    """A dry run prints its estimate and returns nothing."""
    from cohortsim.cli import display, terminal

    with terminal.command(exports=not models.dry_run) as progress:
        roles = dict(pair.partition("=")[::2] for pair in models.role_models or ())
        settings = cohortsim.Settings.of(
            preset=models.preset,
            model=models.model,
            role_models=roles or None,
            max_tokens=models.max_tokens,
            judge_model=models.judge_model,
        )
        if not models.dry_run:
            return command(course, out, settings=settings, progress=progress, **options)
        estimate = cohortsim.dry_run(command, course, out, settings=settings, progress=progress, **options)
    display.estimate(estimate)
    return None


def main() -> None:
    tune()
    app(prog_name="cohortsim")
