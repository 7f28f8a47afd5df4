"""The `curriculum` commands."""

from pathlib import Path
from typing import Annotated

import typer

import cohortsim

app = typer.Typer(help="Try curricula on synthetic learners who learn.", no_args_is_help=True)

Course = Annotated[
    Path, typer.Argument(metavar="COURSE", help="A folder with tasks.jsonl, or with questions.jsonl.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")]
Ability = Annotated[
    float,
    typer.Option(metavar="SD", help="Shift the learners' ability: -1 is a weaker cohort, 1 a stronger."),
]
WeakOn = Annotated[
    list[str] | None, typer.Option(metavar="CONCEPT", help="Make them weak on this. Repeatable.")
]
Assume = Annotated[
    list[str] | None, typer.Option(metavar="RATE=X", help="Set a rate, such as forgetting=0.01. Repeatable.")
]
Header = Annotated[
    list[str] | None, typer.Option(metavar="'NAME: VALUE'", help="Send this to the service. Repeatable.")
]
Authors = Annotated[
    int, typer.Option(metavar="N", help="How many learners' programs to write ahead, for all to share.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same learners.")]


@app.command()
def compare(
    course: Course,
    out: Out,
    policy: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="fixed, random, mastery, target-difficulty, module:function or a service's URL."
            " Repeatable. By default the first four.",
        ),
    ] = None,
    learners: Annotated[
        int | None, typer.Option(metavar="N", help="By default 2,000, or 200 with a service.")
    ] = None,
    attempts: Annotated[
        int | None, typer.Option(metavar="N", help="Submissions for each learner. By default three a task.")
    ] = None,
    mastery: Annotated[
        float, typer.Option(metavar="SHARE", help="How much of the course counts as mastery.")
    ] = 0.6,
    ability: Ability = 0.0,
    weak_on: WeakOn = None,
    assume: Assume = None,
    sweep: Annotated[
        bool, typer.Option(help="Compare again with each assumed rate lower and higher.")
    ] = True,
    header: Header = None,
    seed: Seed = 0,
) -> None:
    """Find which sequencing policy teaches best, and for whom."""
    from cohortsim.cli import curriculum_display, terminal

    with terminal.command() as progress:
        done = cohortsim.compare(
            course,
            out,
            policies=policy,
            learners=learners,
            attempts=attempts,
            mastery=mastery,
            ability=ability,
            weak_on=weak_on or (),
            rates=_rates(assume),
            sweep=sweep,
            headers=header or (),
            seed=seed,
            progress=progress,
        )
    curriculum_display.comparison(done, out)


@app.command()
def drive(
    course: Course,
    out: Out,
    url: Annotated[str, typer.Option("--url", metavar="URL", help="Your service. There is no default.")],
    locust_options: Annotated[
        list[str] | None, typer.Argument(metavar="[-- LOCUST_OPTIONS]", help="Passed on to Locust.")
    ] = None,
    learners: Annotated[int, typer.Option(metavar="N", help="How many at once.")] = 100,
    seconds: Annotated[float, typer.Option(help="How long to hold them, after the ramp.")] = 60,
    rate: Annotated[
        float | None, typer.Option(help="Attempts a second, in all. By default learners think in real time.")
    ] = None,
    spawn_rate: Annotated[float, typer.Option(help="Learners started a second.")] = 100,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for a reply.")] = 10,
    workers: Annotated[
        int, typer.Option(metavar="N", help="Share the learners between N Locust workers.")
    ] = 0,
    header: Header = None,
    max_error_rate: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit with 1 if more requests fail.")
    ] = None,
    max_p95_ms: Annotated[
        float | None, typer.Option(metavar="MS", help="Exit with 1 if the 95th percentile is slower.")
    ] = None,
    min_achieved: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit with 1 if less of the rate is achieved.")
    ] = None,
    authors: Authors = 5,
    ability: Ability = 0.0,
    weak_on: WeakOn = None,
    assume: Assume = None,
    seed: Seed = 0,
) -> None:
    """Load-test your adaptive service over HTTP, with Locust."""
    from cohortsim.cli import curriculum_display, terminal

    with terminal.command() as progress:
        report = cohortsim.drive(
            course,
            out,
            url=url,
            learners=learners,
            seconds=seconds,
            rate=rate,
            spawn_rate=spawn_rate,
            timeout=timeout,
            workers=workers,
            headers=header or (),
            max_error_rate=max_error_rate,
            max_p95_ms=max_p95_ms,
            min_achieved=min_achieved,
            locust_options=locust_options or (),
            authors=authors,
            ability=ability,
            weak_on=weak_on or (),
            rates=_rates(assume),
            seed=seed,
            progress=progress,
        )
    curriculum_display.load(report, out)
    raise typer.Exit(1 if report.breaches else 0)


@app.command()
def prepare(
    course: Course,
    out: Out,
    authors: Authors = 5,
    ability: Ability = 0.0,
    weak_on: WeakOn = None,
    assume: Assume = None,
    seed: Seed = 0,
) -> None:
    """Write learners and their programs ahead, for your own locustfile."""
    from cohortsim.cli import terminal

    with terminal.command() as progress:
        cohortsim.prepare(
            course,
            out,
            authors=authors,
            ability=ability,
            weak_on=weak_on or (),
            rates=_rates(assume),
            seed=seed,
            progress=progress,
        )
    terminal.stdout.print(f"Prepared: {out / 'cohort.json'}", soft_wrap=True)


@app.command()
def example(
    course: Course,
    port: Annotated[int, typer.Option(help="On 127.0.0.1. By default any free one.")] = 0,
    fail: Annotated[
        float, typer.Option(metavar="SHARE", help="Answer this share of requests with HTTP 500.")
    ] = 0.0,
    stall: Annotated[
        float, typer.Option(metavar="SHARE", help="Keep this share waiting for a minute.")
    ] = 0.0,
) -> None:
    """Serve a small adaptive service, to try the other commands on."""
    from cohortsim.cli import terminal

    with terminal.command(bars=False):
        cohortsim.serve_example(course, port=port, fail=fail, stall=stall, ready=typer.echo)


def _rates(assumed: list[str] | None) -> dict[str, float]:
    try:
        return {name: float(value) for name, _, value in (pair.partition("=") for pair in assumed or ())}
    except ValueError:
        raise cohortsim.InputError("--assume: write each as RATE=NUMBER, such as forgetting=0.01") from None
