"""Charts in one style, as SVG to put inside a page."""

import io
from collections.abc import Callable

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

# Told apart with any common colour blindness.
BLUE, ORANGE, GREEN, PALE_BLUE, GREY, INK = "#1f63a8", "#d9730d", "#1a9076", "#9cc3e6", "#c3c9d1", "#1c2430"
SERIES = (BLUE, ORANGE, GREEN, "#b5559a", "#56a9dd", "#a08a00", "#6b7480", INK)
MUTED = "#566171"
HALF, THIRD = (4.9, 3.4), (3.2, 2.9)  # inches, for two and three charts to a row

STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "linkctl",  # the same chart is the same bytes
    "text.parse_math": False,  # a $ in a user's text is a dollar sign
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#e7eaee",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "xtick.major.pad": 6,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.5,
}


def chart(draw: Callable[[Axes], None], size: tuple[float, float] = HALF) -> Markup:
    """Let `draw` fill one pair of axes. Whatever it labels goes in a legend above them."""
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=size, layout="constrained")
        axes = figure.add_subplot()
        draw(axes)
        if labels := axes.get_legend_handles_labels()[1]:
            figure.legend(loc="outside upper left", ncols=4 if len(labels) <= 4 else 3)
        svg = io.StringIO()
        figure.savefig(
            svg, format="svg", transparent=True, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
        )
    return Markup(svg.getvalue()[svg.getvalue().index("<svg") :])


def in_percent(axes: Axes, which: str = "y", whole: bool = True) -> None:
    """Show the x or y axis, or "xy", as shares: from 0 to 100% if `whole`."""
    for name in which:
        getattr(axes, f"{name}axis").set_major_formatter(PercentFormatter(1, decimals=0))
        if whole:
            axes.set(**{f"{name}lim": (0, 1.03)})
