"""Figures, drawn by matplotlib as SVG. Margins are fixed, because measuring text is most of its work."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Any
from warnings import catch_warnings

from cohortsim.report.html.page import Chart, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INK, GREY, FAINT = "#1c2430", "#6b7584", "#e3e6eb"
# Okabe and Ito's, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", GREY, INK)
WIDTH, INCHES_A_LETTER = 10.0, 0.082
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "cohortsim",
    "text.parse_math": False,
    "font.size": 10,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#c5cad3",
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}


@dataclass
class Canvas:
    axes: "Axes"
    half: bool

    def chart(self, caption: str) -> Chart:
        figure: Any = self.axes.figure
        figure.savefig(
            image := BytesIO(), format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
        return Chart(f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}", caption, self.half)


@contextmanager
def canvas(
    height: float,
    left: float = 0.65,
    right: float = 0.2,
    top: float = 0.15,
    bottom: float = 0.55,
    half: bool = False,
) -> Iterator[Canvas]:
    """The plot's own height, and its margins, in inches."""
    import matplotlib  # Half a second, which only those who draw should pay.
    from matplotlib.figure import Figure

    width, whole = WIDTH / (1 + half), height + top + bottom
    # The browser draws the text, so a letter that matplotlib's font lacks is no fault.
    with matplotlib.rc_context(STYLE), catch_warnings(action="ignore"):
        bounds = left / width, bottom / whole, 1 - (left + right) / width, height / whole
        yield Canvas(Figure((width, whole)).add_axes(bounds), half)


def label(text: str, most: int = 30) -> str:
    """Ids often differ only at their ends, so the middle is what is left out."""
    text = " ".join(printable(text).split())
    return text if len(text) <= most else f"{text[: most - 9]}…{text[-8:]}"


def room_for(labels: list[str]) -> float:
    return 0.25 + INCHES_A_LETTER * max(map(len, labels), default=0)
