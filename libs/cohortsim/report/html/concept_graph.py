"""One student's concepts, from syntax up to algorithms, and the relations between them."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from cohortsim.report.html.canvas import COLOURS, GREY, INK, canvas, label
from cohortsim.report.html.charts import LEAST_MASTERY, MASTERY_COLOURS
from cohortsim.report.html.page import Chart
from cohortsim.v1.events_pb2 import Edge, PrototypeBuilt

MOST_CONCEPTS, MOST_EDGES, MOST_IN_A_COLUMN = 24, 32, 8
LEVELS = ("syntax", "structure", "algorithm")
RELATIONS = {
    "Prerequisite_of": ("comes before", COLOURS[0]),
    "Used_for": ("is used for", "#b4bac4"),
    "Hyponym_of": ("is a kind of", COLOURS[2]),
    "Part_of": ("is part of", COLOURS[3]),
}
HALF_BOX = 0.3


def concept_graph(prototype: PrototypeBuilt, levels: Mapping[str, str]) -> Chart:
    from matplotlib import colormaps

    by_evidence = sorted(prototype.mastery, key=lambda state: (-state.bad, -state.good, state.concept))
    mastery = {state.concept: state.level for state in by_evidence[:MOST_CONCEPTS]}
    edges = [
        e for e in prototype.edges if e.source in mastery and e.target in mastery and e.relation in RELATIONS
    ]
    edges = sorted(
        edges, key=lambda edge: (edge.relation == "Used_for", mastery[edge.source] + mastery[edge.target])
    )[:MOST_EDGES]
    columns = _columns(list(mastery), edges, levels)
    rows = max(map(len, columns))
    places = {
        name: (x, (at + 0.5) * rows / len(column))
        for x, column in enumerate(columns)
        for at, name in enumerate(column)
    }
    # An edge that passes a column is hard to follow, so it is drawn only for a concept that has no other.
    short = [edge for edge in edges if abs(places[edge.source][0] - places[edge.target][0]) < 2]
    joined = {name for edge in short for name in (edge.source, edge.target)}
    edges = [edge for edge in edges if edge in short or not {edge.source, edge.target} <= joined]
    with canvas(0.55 * rows, left=0.1, right=0.1, top=0.35, bottom=0.1) as drawn:
        axes = drawn.axes
        for edge in edges:
            (x, y), (to_x, to_y) = places[edge.source], places[edge.target]
            side = HALF_BOX if to_x >= x else -HALF_BOX
            # A straight edge past a column would seem to leave a box in it.
            bend = (
                0.07 * (abs(to_x - x) > 1)
                if to_x != x
                else (0.9 if to_y < y else -0.9) / (1 + abs(to_y - y) / 2)
            )
            arrow = {
                "arrowstyle": "-|>",
                "color": RELATIONS[edge.relation][1],
                "connectionstyle": f"arc3,rad={bend}",
            }
            axes.annotate(
                "", (to_x + (side if to_x == x else -side), to_y), (x + side, y), arrowprops=arrow, zorder=1
            )
        shades = [max(0, level - LEAST_MASTERY) / (1 - LEAST_MASTERY) for level in mastery.values()]
        xs, ys = zip(*(places[name] for name in mastery), strict=True)
        fills = colormaps[MASTERY_COLOURS](shades)
        axes.barh(
            ys,
            2 * HALF_BOX,
            0.72,
            [x - HALF_BOX for x in xs],
            color=fills,
            edgecolor=GREY,
            linewidth=0.5,
            zorder=2,
        )
        for (name, level), shade in zip(mastery.items(), shades, strict=True):
            ink = INK if 0.2 < shade < 0.8 else "white"
            text = f"{label(name, 88 // len(columns))}\n{level:.0%}"
            axes.text(*places[name], text, ha="center", va="center", size=8.5, color=ink, zorder=3)
        for words, colour in (
            RELATIONS[name] for name in RELATIONS if any(e.relation == name for e in edges)
        ):
            axes.plot([], [], color=colour, label=words)
        axes.figure.legend(loc="upper center", ncols=4, borderaxespad=0)
        axes.set(xlim=(-0.4, len(columns) - 0.45), ylim=(rows, 0))
        axes.set_axis_off()
        shown = f"{len(mastery)} of their {len(prototype.mastery)} concepts, simplest on the left"
        return drawn.chart(f"{shown}, and {len(edges)} of the relations between them.")


def _columns(names: list[str], edges: Sequence[Edge], levels: Mapping[str, str]) -> list[list[str]]:
    """Simplest on the left. Each concept is then moved towards its neighbours, so that few edges cross."""
    ranks = {level: at for at, level in enumerate(LEVELS)}
    needs = {name: sum(edge.target == name for edge in edges) for name in names}
    names = sorted(names, key=lambda name: (ranks.get(levels.get(name, ""), 1), needs[name]))
    count = max(-(-len(names) // MOST_IN_A_COLUMN), min(4, len(names) // 2))
    columns = [names[at * len(names) // count : (at + 1) * len(names) // count] for at in range(count)]
    near = {
        n: [n, *(e.target if e.source == n else e.source for e in edges if n in (e.source, e.target))]
        for n in names
    }
    for column in columns * 4:
        heights = {name: (at + 0.5) / len(each) for each in columns for at, name in enumerate(each)}
        pulls = {name: fmean(heights[other] for other in near[name]) for name in column}
        column.sort(key=pulls.__getitem__)
    return columns
