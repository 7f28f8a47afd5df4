"""The `curriculum` commands' summaries for the terminal."""

from pathlib import Path
from typing import TYPE_CHECKING

from cohortsim.cli.display import _table
from cohortsim.cli.terminal import printable, stderr, stdout

if TYPE_CHECKING:
    from cohortsim.curriculum.comparison import Comparison, Mean
    from cohortsim.curriculum.load import LoadReport


def comparison(done: "Comparison", folder: Path) -> None:
    for title, group, winner in (
        (f"All {done.learners:,} learners, with {done.attempts} attempts each", "overall", done.winner),
        ("The weakest quarter", "weakest_quarter", done.winner_for_weakest_quarter),
    ):
        rows = (
            [
                name,
                _mean(of.gain, 100),
                _mean(of.mastered, 100),
                _mean(of.attempts_to_mastery, 1),
                _mean(of.drop_out, 100),
            ]
            for name, of in ((policy.name, getattr(policy, group)) for policy in done.policies)
        )
        _table(title, ["policy", "gain, points", "mastered, %", "attempts to it", "drop-out, %"], rows)
        stdout.print(printable(f"Best gain: {winner}.\n") if winner else "No policy clearly gains most.\n")
    for word, fitted in (("Fitted", True), ("Assumed", False)):
        named = [f"{name} {rate.value:.3g}" for name, rate in done.rates.items() if rate.fitted == fitted]
        stdout.print(f"{word}: {', '.join(named) or 'nothing'}.")
    if done.winner_survives is not None:
        upsets = [
            f"{s.best[0]} is better at {s.rate} {s.value:g}" for s in done.sweep if done.winner not in s.best
        ]
        verdict = (
            f"does not survive the sweep: {'; '.join(upsets)}"
            if upsets
            else f"survives all {len(done.sweep)} changes of an assumed rate"
        )
        stdout.print(printable(f"\nThe winner {verdict}."))
    stdout.print(f"Every figure, with learning curves: {folder / 'summary.json'}", soft_wrap=True)


def load(report: "LoadReport", folder: Path) -> None:
    rows = (
        [name, *(f"{figure:,.0f}" for figure in endpoint.model_dump().values())]
        for name, endpoint in (report.endpoints | {"total": report.total}).items()
    )
    headings = ["", "requests", "errors", "time-outs", "p50 ms", "p95 ms", "p99 ms"]
    _table(f"{report.learners:,} learners, held for {report.held_seconds} s", headings, rows)
    _table("Errors", ["cause", "count"], ([cause, f"{count:,}"] for cause, count in report.errors.items()))
    stdout.print(
        f"Attempts a second: {report.achieved_rate:,.1f} achieved, of {report.requested_rate:,.1f} requested."
    )
    stdout.print(f"With Locust's own report: {folder}", soft_wrap=True)
    if report.driver_saturated:
        stderr.print(
            "warning: Locust ran short of CPU, so these figures may understate the service; add --workers",
            style="yellow",
        )
    for breach in report.breaches:
        stderr.print(f"failed: {breach}", style="red")


def _mean(mean: "Mean", scale: int) -> str:
    low, high = mean.interval
    return f"{scale * mean.value:.1f} ± {scale * (high - low) / 2:.1f}"
