"""Bars, curves and maps of shares from 0 to 1."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from cohortsim.draws import Floats
from cohortsim.report.html.canvas import COLOURS, GREY, INK, canvas, label, room_for
from cohortsim.report.html.page import Chart, Marked

PERCENT, WARNING = "{x:.0%}", "#a04a00"
MASTERY_COLOURS, LEAST_MASTERY = "RdYlBu", 0.3
MOST_NAMED_ROWS = 40


class Curve(NamedTuple):
    x: Sequence[float]
    y: Sequence[float]
    # The ends of an interval at each point.
    low: Sequence[float] = ()
    high: Sequence[float] = ()


class Spans(NamedTuple):
    """A point in each row, with its interval."""

    name: str
    values: Sequence[float]
    intervals: Sequence[tuple[float, float]]


def bars(
    rows: Sequence[str],
    parts: Mapping[str, Sequence[float]],
    axis: str,
    caption: str,
    spans: Spans | None = None,
    colours: Sequence[str] = COLOURS,
    notes: Sequence[Marked] = (),
) -> Chart:
    """A row's parts are laid end to end. Its note is written beside it."""
    names, ends, at = [*map(label, rows)], np.zeros(len(rows)), np.arange(len(rows))
    beside = [", ".join([note.text, *note.marks]) for note in notes]
    with canvas(
        0.27 * len(rows) + 0.1, left=room_for(names), right=0.1 + 0.85 * room_for(beside), top=0.35
    ) as drawn:
        axes = drawn.axes
        for (name, shares), colour in zip(parts.items(), cycle(colours)):
            axes.barh(at, shares, 0.7, ends, color=colour, label=name)
            ends = ends + shares
        if spans:
            axes.hlines(at, *zip(*spans.intervals, strict=True), color=INK, linewidth=1.2)
            axes.plot(
                spans.values, at, "o", color=INK, markeredgecolor="white", label=spans.name, clip_on=False
            )
        for row, (note, text) in enumerate(zip(notes, beside, strict=True)):
            axes.text(1.015, row, text, va="center", size=9, color=WARNING if note.marks else GREY)
        axes.set(xlim=(0, 1), ylim=(len(rows) - 0.4, -0.6), xlabel=axis)
        axes.set_yticks(at, names)
        axes.xaxis.set_major_formatter(PERCENT)
        axes.grid(axis="x")
        axes.figure.legend(loc="upper center", ncols=6, borderaxespad=0, columnspacing=1.2, handlelength=1.2)
        return drawn.chart(caption)


def curves(
    lines: Mapping[str, Curve], x: str, y: str, caption: str, diagonal: bool = False, shares: bool = True
) -> Chart:
    """With `diagonal`, x is a share too, and points on the diagonal are perfect. Otherwise it counts."""
    with canvas(2.8, left=0.8, right=0.3, top=0.15 + 0.21 * -(-len(lines) // 2), half=True) as drawn:
        axes = drawn.axes
        handles = []
        for line, colour in zip(lines.values(), cycle(COLOURS)):
            marker = "o" if len(line.x) <= 15 else ""
            handles += axes.plot(line.x, line.y, marker=marker, markersize=4, color=colour, clip_on=False)
            if len(line.low):
                axes.fill_between(line.x, line.low, line.high, color=colour, alpha=0.15, linewidth=0)
        if diagonal:
            axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1, zorder=1)
            axes.set(xlim=(0, 1), ylim=(0, 1))
            axes.xaxis.set_major_formatter(PERCENT)
        else:
            low, high = axes.get_ylim()
            axes.set_ylim((max(0, low - 0.05), min(1, high + 0.05)) if shares else (0, max(high, 1)))
            axes.locator_params("x", integer=True, min_n_ticks=1, nbins=7)
        axes.locator_params("y", integer=not shares, nbins=6, steps=[1, 2, 5, 10])
        axes.yaxis.set_major_formatter(PERCENT if shares else "{x:,.0f}")
        axes.set(xlabel=x, ylabel=y)
        axes.grid()
        names = [label(name, 48 // min(len(lines), 2)) for name in lines]
        axes.figure.legend(handles, names, loc="upper center", ncols=2, borderaxespad=0)
        return drawn.chart(caption)


def heatmap(rows: Sequence[str], columns: Sequence[str], levels: Floats, measure: str, caption: str) -> Chart:
    """Concepts run down, so that their names can be read. A column is named if there is room."""
    down, across = (
        [*map(label, rows)],
        [label(name, 16) for name in columns] * (len(columns) <= MOST_NAMED_ROWS),
    )
    margins = {"left": room_for(down), "right": 1.0, "bottom": room_for(across) + 0.3}
    with canvas(max(0.23 * len(rows), 1.2), **margins, half=False) as drawn:
        axes = drawn.axes
        image = axes.imshow(
            levels, MASTERY_COLOURS, vmin=LEAST_MASTERY, vmax=1, aspect="auto", interpolation="none"
        )
        axes.set_yticks(range(len(down)), down, size=9)
        axes.set_xticks(range(len(across)), across, rotation=90, size=9)
        axes.set(facecolor="#b4b4b4", xlabel="students, weakest first")
        axes.spines[:].set_visible(False)
        scale = axes.figure.colorbar(
            image, axes.inset_axes((1.02, 0, 0.018, 1)), format=PERCENT, label=measure
        )
        scale.ax.spines[:].set_visible(False)
        return drawn.chart(caption)
