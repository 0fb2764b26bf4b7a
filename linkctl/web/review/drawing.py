"""Two neighbourhoods side by side. Matched neighbours share a row, and a hub's further ones are counted in a bundle."""

import unicodedata
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import Any

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from linkctl.model.explanation import AccountRef, Link, PairExplanation
from linkctl.web.charts import BLUE, GREEN, GREY, INK, MUTED, ORANGE, chart
from linkctl.web.page import percent

PURPLE = "#8250b5"
ROWS = 15
SIZE = 9.6, 4.6  # inches; always the same, so that the page keeps still from one pair to the next
FEWEST_ROWS = 12  # fewer leave a margin above and below
GAP = 1.25  # rows between two groups, for a heading
LABEL_WIDTH = 26  # in narrow characters
# Across the left half, from 0 at its edge to 0.5 in the middle. The right half is its mirror image.
CENTRE, COLUMN, LABEL = 0.025, 0.19, 0.203


@dataclass(frozen=True)
class Bundle:
    count: int


Cell = AccountRef | Bundle | None


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]  # left and right
    link: Link | None = None


@dataclass(frozen=True)
class Group:
    title: str
    colour: str
    rows: list[Row]
    joined: bool = False


def neighbourhoods(why: PairExplanation, address: Callable[[AccountRef], str]) -> Markup | None:
    """SVG in which each neighbour leads to its `address`. None when neither account has one."""
    groups = _groups(why)
    if not groups:
        return None
    height = sum(len(group.rows) + GAP for group in groups)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")  # the browser does
        svg = chart(lambda axes: _draw(axes, groups, height, address), SIZE)
    return Markup(str(svg).replace(' target="_blank">', ">"))  # matplotlib's links would open a new tab


def _groups(why: PairExplanation) -> list[Group]:
    a, b = why.neighbours_a, why.neighbours_b
    missing, unmatched = (a.missing_count, b.missing_count), (a.unmatched_count, b.unmatched_count)
    rows = _share_rows([a.supporting_count, max(missing), max(unmatched)])
    shown = _cut([link.a for link in a.supporting], a.supporting_count, rows[0])
    matched = [
        Row((cell, cell)) if isinstance(cell, Bundle) else Row((link.a, link.b), link)
        for cell, link in zip(shown, a.supporting, strict=False)
    ]
    elsewhere = [_cut([link.a for link in side.missing], side.missing_count, rows[1]) for side in (a, b)]
    unknown = [_cut(side.unmatched, side.unmatched_count, rows[2]) for side in (a, b)]
    groups = [
        Group(f"{a.supporting_count:,} matched, and next to both", GREEN, matched, joined=True),
        Group("linked, but next to only one", ORANGE, [Row(cells) for cells in zip_longest(*elsewhere)]),
        Group("not linked", GREY, [Row(cells) for cells in zip_longest(*unknown)]),
    ]
    return [group for group in groups if group.rows]


def _share_rows(wanted: list[int]) -> list[int]:
    """Deal out the rows in turns, in which the matched neighbours get two."""
    given = [0] * len(wanted)
    for group in (0, 0, 1, 2) * ROWS:
        if given[group] < wanted[group] and sum(given) < ROWS:
            given[group] += 1
    return given


def _cut(accounts: list[AccountRef], count: int, rows: int) -> list[Cell]:
    return [*accounts] if count <= rows else [*accounts[: rows - 1], Bundle(count - rows + 1)]


def _draw(axes: Axes, groups: list[Group], height: float, address: Callable[[AccountRef], str]) -> None:
    spare = max(FEWEST_ROWS - height, 0) / 2
    axes.set(xlim=(0, 1), ylim=(height + spare, -spare), in_layout=False, position=(0, 0, 1, 1))
    axes.set_axis_off()
    middle, y = (height + GAP - 0.5) / 2, -0.5
    for group in groups:
        y += GAP
        colour = MUTED if group.colour == GREY else group.colour
        axes.text(0.5, y + 0.1, group.title, color=colour, size=8.5, weight="bold", ha="center", va="center")
        for row in group.rows:
            y += 1
            if group.joined:
                _join(axes, row, y)
            for side, cell in enumerate(row.cells):
                if cell:
                    _neighbour(axes, cell, side, (middle, y), group.colour, address)
        y -= 0.1
    axes.scatter([CENTRE, 1 - CENTRE], [middle] * 2, s=420, c=[BLUE, PURPLE], edgecolors="white", lw=2, zorder=5)


def _join(axes: Axes, row: Row, y: float) -> None:
    """Solid for a known pair, and dashed with its probability for an inferred one."""
    inferred = row.link is not None and row.link.origin == "inferred"
    axes.plot(
        [LABEL, 1 - LABEL], [y, y], color=GREEN, lw=1.2 if row.link else 4, alpha=0.7, ls="--" if inferred else "-"
    )
    if row.link:
        how = {"seed": "seed", "review": "confirmed"}.get(row.link.origin, "inferred")
        _label(axes, 0.5, y, percent(row.link.probability) if row.link.probability else how, "center", GREEN, size=8)


def _neighbour(
    axes: Axes,
    cell: AccountRef | Bundle,
    side: int,
    heights: tuple[float, float],
    colour: str,
    address: Callable[[AccountRef], str],
) -> None:
    centre, bend, column, label = (1 - x if side else x for x in (CENTRE, (CENTRE + COLUMN) / 2, COLUMN, LABEL))
    (middle, y), many, align = heights, isinstance(cell, Bundle), "right" if side else "left"
    curve = Path([(centre, middle), (bend, middle), (bend, y), (column, y)], [Path.MOVETO, *[Path.CURVE4] * 3])
    axes.add_artist(PathPatch(curve, fill=False, edgecolor=colour, lw=4 if many else 1.1, alpha=0.55))
    axes.plot(column, y, "o", color=colour, markersize=12 if many else 8, markeredgecolor="white", zorder=4)
    if isinstance(cell, Bundle):
        _label(axes, label, y, f"{cell.count:,} more", align, MUTED, style="italic")
    else:
        _label(axes, label, y, _shortened(cell.name or cell.id), align, INK, url=address(cell))


def _label(axes: Axes, x: float, y: float, text: str, align: str, colour: str, **style: Any) -> None:
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 2.5}
    axes.text(x, y, text, ha=align, va="center_baseline", color=colour, bbox=backing, **style)


def _shortened(text: str) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text[: 2 * LABEL_WIDTH])
    widths = accumulate(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
    fitting = sum(width <= LABEL_WIDTH for width in widths)
    return text if fitting == len(text) else f"{text[: fitting - 1]}\N{HORIZONTAL ELLIPSIS}"
