"""The `cac` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from cohortsim.cac.inputs import CacSettings

app = typer.Typer(
    help="Compile knowledge bases for agents that know only what they are taught.", no_args_is_help=True
)

Questions = Annotated[
    Path, typer.Argument(metavar="QUESTIONS", help="Multiple-choice questions, as JSON Lines.")
]
Kb = Annotated[Path, typer.Option(metavar="FILE", help="The knowledge base: one memory a line.")]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the log and the results go.")]
Executor = Annotated[str, typer.Option(metavar="explicit|model", help="What makes the agent's decisions.")]
Model = Annotated[str | None, typer.Option(metavar="SPEC", help="openai:NAME, local, or local:REPO_OR_FILE.")]
Retrieval = Annotated[str, typer.Option(metavar="selective|plain", help="`plain` is the paper's.")]
MaxSteps = Annotated[int | None, typer.Option(metavar="N", help="A pass may take no more steps than this.")]
Subgoal = Annotated[str, typer.Option(metavar="TEXT", help="A pass must set this subgoal.")]
MaxTokens = Annotated[
    int | None, typer.Option(metavar="N", help="Stop before paying for more tokens than this.")
]
Server = Annotated[
    str | None, typer.Option(metavar="HOST:PORT", help="Let this command's service do the work.")
]


@app.command()
def example(out: Annotated[Path, typer.Option(metavar="DIR")] = Path("biology")) -> None:
    """Copy a small model-written question bank, its textbook and some misconceptions into a folder."""
    from cohortsim.cli import terminal
    from cohortsim.sample.bank import copy_sample_bank

    with terminal.command(bars=False):
        terminal.stdout.print(f"Wrote {', '.join(copy_sample_bank(out))} to {out}")


@app.command("compile")
def compile_(
    questions: Questions,
    kb: Kb,
    out: Out,
    textbook: Annotated[Path | None, typer.Option(metavar="FILE", help="Text, one passage a line.")] = None,
    executor: Executor = "explicit",
    teacher: Annotated[str, typer.Option(metavar="text|model", help="Who writes the memories.")] = "text",
    model: Model = None,
    teacher_model: Annotated[str | None, typer.Option(metavar="SPEC", help="If not --model.")] = None,
    retrieval: Retrieval = "selective",
    iterations: Annotated[int, typer.Option(metavar="N", help="The most proposals for one question.")] = 4,
    tool_calls: Annotated[int, typer.Option(metavar="N", help="The most probes before a proposal.")] = 3,
    max_steps: MaxSteps = None,
    subgoal: Subgoal = "",
    max_tokens: MaxTokens = None,
    server: Server = None,
) -> None:
    """Teach the agent each question, and append what it needed to the knowledge base."""
    from cohortsim.cli import cac_display, terminal
    from cohortsim.embedded.cac.compiling import cac_compile

    with terminal.command() as progress:
        settings = _settings(
            executor,
            model,
            retrieval,
            teacher=teacher,
            teacher_model=teacher_model,
            iterations=iterations,
            tool_calls=tool_calls,
            max_steps=max_steps,
            subgoal=subgoal,
        )
        summary = cac_compile(
            questions,
            kb,
            out,
            textbook=textbook,
            settings=settings,
            server=server,
            max_tokens=max_tokens,
            progress=progress,
        )
    cac_display.compiled(summary, kb, out)


@app.command()
def solve(
    questions: Questions,
    kb: Kb,
    out: Out,
    show: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Print this trace. Repeatable.")
    ] = None,
    executor: Executor = "explicit",
    model: Model = None,
    retrieval: Retrieval = "selective",
    max_tokens: MaxTokens = None,
    server: Server = None,
) -> None:
    """Answer questions from the knowledge base, and print the first trace."""
    from cohortsim.cli import cac_display, terminal
    from cohortsim.embedded.cac.solving import cac_solve

    with terminal.command() as progress:
        settings = _settings(executor, model, retrieval)
        solved = cac_solve(
            questions, kb, out, settings=settings, server=server, max_tokens=max_tokens, progress=progress
        )
    with terminal.command(exports=False, bars=False):
        cac_display.solved(solved, show or (), out)


@app.command()
def audit(
    questions: Questions,
    kb: Kb,
    out: Out,
    against: Annotated[str | None, typer.Option(metavar="explicit|SPEC", help="A second executor.")] = None,
    executor: Executor = "explicit",
    model: Model = None,
    retrieval: Retrieval = "selective",
    max_tokens: MaxTokens = None,
) -> None:
    """Test whether the answers depend on the memories, and list leaks, unused memories and reuse."""
    from cohortsim.cli import cac_display, terminal
    from cohortsim.embedded.cac.auditing import cac_audit

    with terminal.command() as progress:
        settings = _settings(executor, model, retrieval)
        found = cac_audit(
            questions, kb, out, settings=settings, against=against, max_tokens=max_tokens, progress=progress
        )
    cac_display.audited(found, out)


@app.command()
def simulate(
    questions: Questions,
    kb: Kb,
    out: Out,
    students: Annotated[Path | None, typer.Option(metavar="FILE", help="Each student's mastery.")] = None,
    responses: Annotated[Path | None, typer.Option(metavar="FILE", help="Fit mastery to these.")] = None,
    learners: Annotated[int | None, typer.Option(metavar="N", help="So many, all at --mastery.")] = None,
    mastery: Annotated[float, typer.Option(metavar="P", help="The chance of having a component.")] = 0.6,
    misconceptions: Annotated[
        float, typer.Option(metavar="P", help="The chance of holding a missing component's misconceptions.")
    ] = 0,
    seed: int = 0,
    executor: Executor = "explicit",
    model: Model = None,
    retrieval: Retrieval = "selective",
    max_tokens: MaxTokens = None,
) -> None:
    """Have students who know only some of the components answer the questions."""
    from cohortsim.cli import cac_display, terminal
    from cohortsim.embedded.cac.simulating import cac_simulate

    with terminal.command() as progress:
        summary = cac_simulate(
            questions,
            kb,
            out,
            students=students,
            responses=responses,
            learners=learners,
            mastery=mastery,
            misconceptions=misconceptions,
            seed=seed,
            settings=_settings(executor, model, retrieval),
            max_tokens=max_tokens,
            progress=progress,
        )
    cac_display.simulated(summary, out)


@app.command()
def mcp(
    questions: Questions,
    kb: Kb,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the log. By default beside --kb.")
    ] = None,
    executor: Executor = "explicit",
    model: Model = None,
    retrieval: Retrieval = "selective",
    max_steps: MaxSteps = None,
    subgoal: Subgoal = "",
    max_tokens: MaxTokens = None,
) -> None:
    """Serve the teacher's tools to an MCP client, on standard input and output."""
    from cohortsim.cli import terminal
    from cohortsim.embedded.cac.serving import cac_mcp

    with terminal.command(bars=False):
        settings = _settings(executor, model, retrieval, max_steps=max_steps, subgoal=subgoal)
        cac_mcp(questions, kb, out or Path(f"{kb}.log"), settings=settings, max_tokens=max_tokens)


def _settings(executor: str, model: str | None, retrieval: str, **more: object) -> "CacSettings":
    from cohortsim.cac.inputs import CacSettings
    from cohortsim.course.rows import checked

    return checked(CacSettings, {"executor": executor, "model": model, "retrieval": retrieval, **more})
