"""The page of a comparison of policies."""

from collections.abc import Callable

from cohortsim.curriculum.comparison import Comparison, Mean, Point, Results
from cohortsim.report.html.charts import Curve, Spans, curves
from cohortsim.report.html.comparisons import intervals
from cohortsim.report.html.page import Chart, Marked, Page, Section, Table
from cohortsim.report.html.sections import cost, spoken

SURVIVAL = {
    True: "No other policy clearly beats the winner when any one assumed rate is changed.",
    False: "The winner depends on an assumed rate: another policy clearly beats it in a marked row.",
    None: "Each row repeats the comparison with one assumed rate changed.",
}


def comparison_page(done: Comparison) -> Page:
    figures = {
        "learners": f"{done.learners:,}",
        "attempts each, at most": f"{done.attempts:,}",
        "best for everyone": done.winner or "a tie",
        "best for the weakest quarter": done.winner_for_weakest_quarter or "a tie",
    }
    assumed = sum(not rate.fitted for rate in done.rates.values())
    warning = (
        f"These gains are simulated and unverified. {assumed} of the {len(done.rates)} rates behind them are"
        " assumed, and not fitted to this course's history."
    )
    learning = [
        _curves(done, lambda point: point.score, "expected mark", "Everyone."),
        _curves(done, lambda point: point.weakest_quarter_score, "expected mark", "The weakest quarter."),
        _curves(done, lambda point: point.active, "still working", "The rest have finished or dropped out."),
    ]
    sections = [
        _gains(done),
        Section(
            "Learning curves", "The mark expected on a test of every task, as practice goes on.", learning
        ),
        _assumptions(done),
        cost({}),
    ]
    subtitle = f"Sequencing policies, compared on the same synthetic learners with seed {done.seed}."
    return Page(done.course, subtitle, figures, sections, [warning])


def _gains(done: Comparison) -> Section:
    names = [policy.name for policy in done.policies]
    groups = {
        "everyone": [policy.overall for policy in done.policies],
        "the weakest quarter": [policy.weakest_quarter for policy in done.policies],
    }
    spans = [
        Spans(
            group,
            [100 * r.gain.value for r in own],
            [(100 * r.gain.interval[0], 100 * r.gain.interval[1]) for r in own],
        )
        for group, own in groups.items()
    ]
    caption = "The 95% intervals cover the learners' luck, and not doubt about the model."
    headings = ["policy", "gain", "against the best", "attempts to mastery", "mastered", "dropped out"]
    tables = [Table(headings, [*map(_row, names, own)], f"For {group}") for group, own in groups.items()]
    intro = (
        f"Best first. Gain is in marks out of 100, and mastery means an expected mark of {done.mastery:.0%}."
    )
    return Section(
        "Which policy teaches most", intro, [intervals(names, spans, "gain in marks", caption), *tables]
    )


def _row(name: str, results: Results) -> list[str]:
    return [
        name,
        _marks(results.gain),
        _marks(results.gain_against_best) if any(results.gain_against_best.interval) else "",
        f"{results.attempts_to_mastery.value:.1f}",
        f"{results.mastered.value:.0%}",
        f"{results.drop_out.value:.0%}",
    ]


def _marks(mean: Mean) -> str:
    return f"{100 * mean.value:+.1f} ± {50 * (mean.interval[1] - mean.interval[0]):.1f}"


def _curves(done: Comparison, measure: Callable[[Point], float], axis: str, caption: str) -> Chart:
    lines = {
        p.name: Curve([point.attempts for point in p.curve], [*map(measure, p.curve)]) for p in done.policies
    }
    return curves(lines, "attempts", axis, caption)


def _assumptions(done: Comparison) -> Section:
    names = [policy.name for policy in done.policies]
    sweep: list[list[str | Marked]] = [
        [
            f"{spoken(scenario.rate)} = {scenario.value:.3g}",
            Marked(
                ", ".join(scenario.best),
                ["new winner"] * bool(done.winner and done.winner not in scenario.best),
            ),
            *(f"{100 * scenario.gains[name]:+.1f}" for name in names),
        ]
        for scenario in done.sweep
    ]
    rates = [
        (Marked(spoken(name), ["assumed"] * (not rate.fitted)), f"{rate.value:.3g}")
        for name, rate in done.rates.items()
    ]
    tables = [
        Table(["change", "unbeaten", *names], sweep, words=2),
        Table(["rate", "value"], rates, "Every rate", True),
    ]
    intro = SURVIVAL[done.winner_survives] if sweep else "No assumed rate was varied."
    return Section("What the result rests on", intro, tables)
