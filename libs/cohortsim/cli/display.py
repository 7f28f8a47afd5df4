"""Short summaries for the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.syntax import Syntax
from rich.table import Table

from cohortsim.cli.terminal import printable, stderr, stdout

if TYPE_CHECKING:
    from cohortsim.embedded.evaluate import Evaluation
    from cohortsim.embedded.experiment import Experiment
    from cohortsim.evaluation.judges import Consistency
    from cohortsim.evaluation.scores import Estimate, Scores
    from cohortsim.report.outputs import Simulation
    from cohortsim.report.usage import Usage
    from cohortsim.sample.tour import Demo
    from cohortsim.v1.services_pb2 import DeadLetter, RunStatus

MOST_TASKS = 15


def simulation(done: "Simulation") -> None:
    summary = done.summary
    _warn(summary.warnings)
    hardest = sorted(summary.tasks, key=lambda task: task.expected_pass_rate)[:MOST_TASKS]
    _table(
        f"Pass rates on the {MOST_TASKS} hardest tasks"
        if len(summary.tasks) > MOST_TASKS
        else "Pass rates, hardest task first",
        ["task", "attempts", "verified", "expected", "95% interval", "simulated"],
        (
            [
                task.task_id + (" (new)" if task.new else ""),
                str(task.attempts),
                str(task.verified),
                f"{task.expected_pass_rate:.0%}",
                "{:.0%} to {:.0%}".format(*task.interval),
                f"{task.simulated_pass_rate:.0%}",
            ]
            for task in hardest
        ),
    )
    _usage("Model calls", summary.models)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in summary.verdicts.items())
    stdout.print(f"{summary.attempts} attempts by {summary.students} students: {verdicts or 'none'}.")
    stdout.print(f"{summary.verified} verified by execution; {summary.missed} missed the sampled verdict.")
    stdout.print(f"Results: {done.folder / 'results.jsonl'}", soft_wrap=True)


def evaluation(done: "Evaluation", folder: Path) -> None:
    _warn(done.warnings)
    _scores("Known tasks", done.known_tasks)
    if done.new_tasks:
        _scores("New tasks", done.new_tasks)
    _usage("Model calls", done.models)
    stdout.print(f"Every figure, with its interval: {folder / 'summary.json'}", soft_wrap=True)


def experiment(done: "Experiment", folder: Path) -> None:
    _warn(done.warnings)
    rows = [list(cells) for _, cells in groupby(done.cells, key=lambda cell: cell.row)]
    _table(
        f"{done.model} on {done.targets} attempts, judged by {done.judge}",
        ["", "Acc", "Con1", *(f"Con2 {cell.column}".strip() for cell in rows[0])],
        (
            [
                cells[0].row,
                _short(cells[0].accuracy),
                _rating(cells[0].con1),
                *(_rating(c.con2) for c in cells),
            ]
            for cells in rows
        ),
    )
    _usage("Model calls", done.models)
    stdout.print(f"With ROUGE-L and BLEU-4: {folder / f'experiment-{done.name}.json'}", soft_wrap=True)


def runs(statuses: Sequence["RunStatus"]) -> None:
    from cohortsim.v1.services_pb2 import RunState

    for status in statuses:
        state = RunState.Name(status.state).removeprefix("RUN_STATE_").lower()
        when = f"{status.requested.ToDatetime():%Y-%m-%d %H:%M}"
        _line(status.course, status.run, when, state, f"{status.done}/{status.attempts}", *status.causes)
    if not statuses:
        stdout.print("No runs.")


def dead_letters(letters: Sequence["DeadLetter"]) -> None:
    for letter in letters:
        _line(
            letter.id,
            f"{letter.time.ToDatetime():%Y-%m-%d %H:%M}",
            letter.course,
            letter.handler,
            letter.cause,
        )
    if not letters:
        stdout.print("No dead letters.")


def estimate(roles: Mapping[str, "Usage"]) -> None:
    _usage("Estimated model calls, if every search takes all its rounds", roles)
    stdout.print("No model was called." if roles else "This would call no model.")


def demo(shown: "Demo") -> None:
    stdout.print("The sample course is model-written and synthetic: no real student is in it.\n")
    simulation(shown.simulation)
    prototype, failure = shown.prototype, shown.failure
    by_level = sorted(prototype.mastery, key=lambda state: state.level)
    stdout.rule(f"The prototype of student {prototype.student_id}")
    _table(
        f"{len(prototype.records)} records, {len(by_level)} concepts, {len(prototype.edges)} edges",
        ["weakest and strongest concepts", "mastery"],
        ([state.concept, state.summary] for state in [*by_level[:4], *by_level[-2:]]),
        figures=False,
    )
    stdout.print(f"Next task: {failure.task_id}, with a {failure.p_correct:.0%} chance of passing.")
    stdout.print(f"Predicted mistake: {failure.behavior}\n")
    stdout.print(Syntax(failure.code or "", "python", theme="ansi_dark", line_numbers=True))
    ran = f"Executed: {failure.verdict}, failing {', '.join(failure.failed_tests)}."
    stdout.print(f"\n{ran if failure.verified else failure.note}")


def _usage(title: str, roles: Mapping[str, "Usage"]) -> None:
    counts = {
        role: (usage.calls, usage.prompt_tokens, usage.completion_tokens) for role, usage in roles.items()
    }
    totals = {"total": tuple(map(sum, zip(*counts.values(), strict=True)))} if counts else {}
    rows = ([role, *(f"{count:,}" for count in row)] for role, row in (counts | totals).items())
    _table(title, ["role", "calls", "prompt tokens", "completion tokens"], rows)


def _scores(setting: str, scores: "Scores") -> None:
    stdout.rule(f"{setting}: {scores.targets} first attempts, {scores.verified} verified")
    _estimates("Pass or fail", scores.outcomes)
    _estimates("Programs", scores.programs)
    if scores.con1:
        stdout.print(f"Con1 {_rating(scores.con1)}, Con2 {_rating(scores.con2)}\n")
    mix = scores.verdict_mix
    _table(
        f"Verdict mix: distance {_figure(mix.distance, interval=True)}",
        ["", *mix.real],
        (
            [name, *(f"{share:.0%}" for share in shares.values())]
            for name, shares in (("simulated", mix.simulated), ("real", mix.real))
        ),
    )
    _table(
        "Pass rate by ability quartile, weakest first",
        ["", *(f"Q{number}" for number, _ in enumerate(scores.ability_quartiles, 1))],
        [
            ["simulated", *(f"{quartile.simulated_pass_rate:.0%}" for quartile in scores.ability_quartiles)],
            ["real", *(f"{quartile.real_pass_rate:.0%}" for quartile in scores.ability_quartiles)],
        ],
    )


def _estimates(title: str, methods: Mapping[str, Mapping[str, "Estimate"]]) -> None:
    """Only the first method, ours, shows its intervals."""
    rows = (
        [name.replace("_", " "), *(_figure(estimate, interval=place == 0) for estimate in figures.values())]
        for place, (name, figures) in enumerate(methods.items())
    )
    _table(title, ["", *(metric.replace("_", " ") for metric in next(iter(methods.values()), ()))], rows)


def _figure(estimate: "Estimate", interval: bool) -> str:
    if estimate.value is None or estimate.interval is None:
        return "n/a"
    return f"{estimate.value:.3f}" + (" {:.2f}-{:.2f}".format(*estimate.interval) if interval else "")


def _rating(judged: "Consistency | None") -> str:
    return _short(judged and judged.value) + (
        f" ({judged.unrated} unrated)" if judged and judged.unrated else ""
    )


def _short(value: object) -> str:
    return "-" if value is None else f"{value:.2f}"


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], figures: bool = True) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="right" if place and figures else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    if table.row_count:
        stdout.print(title, style="bold")
        stdout.print(table)
        stdout.print()


def _line(*cells: str) -> None:
    """Never wrapped, so that an id can be copied."""
    stdout.print(printable("  ".join(cell or "-" for cell in cells)), soft_wrap=True)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        stderr.print(f"warning: {printable(warning)}", style="yellow")
