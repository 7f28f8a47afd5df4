"""The page of a compilation."""

from collections import Counter
from collections.abc import Mapping

from cohortsim.cac.summary import CompileSummary
from cohortsim.report.html.charts import Curve, curves
from cohortsim.report.html.comparisons import counts
from cohortsim.report.html.page import Chart, Marked, Page, Section, Table, counted
from cohortsim.report.html.sections import cost, spoken

MOST_BARS = 12


def compilation_page(name: str, done: CompileSummary) -> Page:
    figures = {
        "questions": f"{done.questions:,}",
        "compiled": f"{done.compiled:,}",
        "still pass at the end": f"{done.still_pass:,}",
        f"memories, {done.memories_added:,} of them new": f"{done.memories:,}",
    }
    met = [point.questions for point in done.growth]
    growth = {
        "questions compiled": Curve(met, [point.compiled for point in done.growth]),
        "memories": Curve(met, [point.memories for point in done.growth]),
    }
    outcomes = {"already known": done.known, "taught": done.taught, "failed": len(done.failed)}
    learning = [
        curves(
            growth,
            "questions met",
            "so far",
            "Memories level off where earlier ones are reused.",
            shares=False,
        ),
        counts(outcomes, "questions", "A question is compiled once the agent answers it from its memories."),
    ]
    teaching = [
        *_counts(
            {counted(n, "iteration"): count for n, count in done.iterations.items()},
            "questions",
            "How long teaching took.",
        ),
        *_counts(_commonest(done.objections), "proposals", "Why the gate refused a proposal."),
        *_counts(_commonest(done.sources), "memories", "Where the new memories came from."),
    ]
    unsettled = [
        [Marked(question, [mark])]
        for mark, own in (("failed", done.failed), ("lapsed", done.lapsed))
        for question in own
    ]
    meanings = (
        "A failed question was never compiled. A lapsed one was, but fails on the finished knowledge base."
    )
    sections = [
        Section("Learning curve", "How the knowledge base grew, question by question.", learning),
        Section(
            "Teaching",
            f"Mean iterations for a question that was taught: {done.mean_iterations:.2f}.",
            teaching,
        ),
        Section(
            "Questions to look at",
            meanings if unsettled else "None: every question passes on the finished knowledge base.",
            [Table(["question"], unsettled, counted(len(unsettled), "question"), folded=len(unsettled) > 10)],
        ),
        cost(done.models),
    ]
    warning = "These are the questions that were taught. To test on others, use `cac solve` and `cac audit`."
    return Page(name, "A knowledge base, compiled from questions by cohortsim.", figures, sections, [warning])


def _commonest(tally: Mapping[str, int]) -> dict[str, int]:
    return {spoken(name): count for name, count in Counter(tally).most_common()}


def _counts(tally: Mapping[str, int], axis: str, caption: str) -> list[Chart]:
    return [counts(dict(list(tally.items())[:MOST_BARS]), axis, caption)] if tally else []
