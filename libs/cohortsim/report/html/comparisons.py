"""Charts of quantities that are not shares of one whole."""

from collections.abc import Mapping, Sequence

from cohortsim.report.html.canvas import COLOURS, canvas, label, room_for
from cohortsim.report.html.charts import Spans
from cohortsim.report.html.page import Chart


def counts(counted: Mapping[str, int], axis: str, caption: str) -> Chart:
    names = [label(name, 22) for name in counted]
    with canvas(0.3 * len(names) + 0.1, left=room_for(names), right=0.5, half=True) as drawn:
        axes = drawn.axes
        axes.bar_label(
            axes.barh(range(len(names)), [*counted.values()], 0.7, color=COLOURS[0]), padding=3, fmt="{:,.0f}"
        )
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel=axis, ylim=(len(names) - 0.4, -0.6))
        axes.locator_params("x", integer=True, nbins=5)
        return drawn.chart(caption)


def intervals(rows: Sequence[str], groups: Sequence[Spans], axis: str, caption: str) -> Chart:
    """Each row has a point and its interval for every group."""
    names = [*map(label, rows)]
    with canvas(0.2 * (1 + len(groups)) * len(rows), left=room_for(names), top=0.35) as drawn:
        axes = drawn.axes
        for number, (group, colour) in enumerate(zip(groups, COLOURS, strict=False)):
            at = [row + 0.3 * (number - (len(groups) - 1) / 2) for row in range(len(rows))]
            axes.hlines(at, *zip(*group.intervals, strict=True), color=colour, linewidth=2)
            axes.plot(group.values, at, "o", color=colour, markersize=5, label=group.name)
        axes.set_yticks(range(len(rows)), names)
        axes.set(xlabel=axis, ylim=(len(rows) - 0.5, -0.5))
        axes.grid(axis="x")
        axes.figure.legend(loc="upper center", ncols=len(groups), borderaxespad=0)
        return drawn.chart(caption)
