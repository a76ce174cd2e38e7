"""Matplotlib figures for papers and for notebooks that are read without running them."""

import io
import math
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from kbvec.explore.figures.labels import GAP, Frame, arrange, label_stage, shared_frame
from kbvec.explore.figures.palette import FAINT, ROLE_MARKS, stage_colors, stage_name
from kbvec.explore.maps import WordMap
from kbvec.layers.weights import Weights

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMN_WIDTH = 3.3
PAGE_WIDTH = 7.0
_PAGE_HEIGHT = 8.0
_FONT = 7
_saving = Lock()


def blank_figure(width: float, height: float, **options: Any) -> "Figure":
    from matplotlib.figure import Figure

    class ShownFigure(Figure):
        """A notebook shows it even though pyplot, which is not safe in a server, never saw it."""

        def _repr_png_(self) -> bytes:
            picture = io.BytesIO()
            self.savefig(picture, format="png")
            return picture.getvalue()

    return ShownFigure((width, height), dpi=140, **options)


def static_map(word_map: WordMap, *, edges: bool = False, width: float = PAGE_WIDTH) -> "Figure":
    """One panel a stage, `width` inches wide with 7-point labels. 3.3 fits a paper's column."""
    pad = 28 if word_map.axes else 0
    columns, frame = arrange(word_map, 72 * width - 4, _FONT, 4, pad)
    rows = math.ceil(len(word_map.stages) / columns)
    panel_height = min(frame.size[1], max(72 * _PAGE_HEIGHT / rows - pad - 16, 100))
    frame = shared_frame(word_map.layouts, frame.size[0], panel_height, word_map.stretch)
    cell_width, cell_height = frame.size + np.array([pad + 4, pad + 16])
    size = np.array([72 * width, rows * cell_height + 18])
    figure = blank_figure(*size / 72)
    for i, color in enumerate(stage_colors(word_map.stages)):
        corner = (
            i % columns * cell_width + 2 + pad,
            size[1] - (i // columns + 1) * cell_height + pad,
        )
        axes = figure.add_axes((*corner / size, *frame.size / size))
        title = stage_name(word_map.stages[i])
        axes.set_title(title, loc="left", size=_FONT + 1.5, weight="bold", pad=4, parse_math=False)
        _draw_frame(axes, word_map, frame, color)
        _draw_words(axes, word_map, i, frame, edges)
    handles, names = figure.axes[0].get_legend_handles_labels()
    spacing = {"handlelength": 1, "handletextpad": 0.2, "columnspacing": 0.8, "borderaxespad": 0.1}
    figure.legend(
        handles,
        names,
        loc="lower center",
        ncols=len(names),
        fontsize=_FONT,
        frameon=False,
        **spacing,
    )
    return figure


def _draw_frame(axes: Any, word_map: WordMap, frame: Frame, color: str) -> None:
    axes.set(xlim=(frame.low[0], frame.high[0]), ylim=(frame.low[1], frame.high[1]))
    axes.spines[:].set(color="#C9CDD4", linewidth=0.5)
    axes.spines["top"].set(color=color, linewidth=1.6, zorder=3)
    if word_map.axes is None:
        axes.set(xticks=[], yticks=[])
        return
    axes.locator_params(nbins=4)
    axes.tick_params(labelsize=_FONT - 1, length=2, width=0.5, pad=1)
    for axis, title in zip((axes.xaxis, axes.yaxis), word_map.axes, strict=True):
        axis.set_label_text(title, size=_FONT, parse_math=False)
        axis.labelpad = 1


def _draw_words(axes: Any, word_map: WordMap, stage: int, frame: Frame, edges: bool) -> None:
    layout = word_map.layouts[stage]
    for head, tail, role in word_map.links if edges else []:
        line = {"color": ROLE_MARKS[role].color, "linestyle": ":" if role == "common" else "-"}
        axes.plot(*layout[[head, tail]].T, linewidth=0.4, alpha=0.5, zorder=1, **line)
    roles = np.array(word_map.roles)
    for rank, (role, mark) in enumerate(ROLE_MARKS.items()):
        if (roles == role).any():
            hollow = mark.symbol.endswith("open")
            style = {"color": mark.color, "markersize": 0.42 * mark.size, "zorder": 20 - rank}
            style |= {"fillstyle": "none" if hollow else "full", "markeredgewidth": 0.6 * hollow}
            axes.plot(*layout[roles == role].T, mark.marker, label=role, **style)
    # Matplotlib's own typeface runs a tenth wider than a browser's.
    for label in label_stage(word_map, stage, frame, 1.1 * _FONT):
        across, up = label.side
        spot = label.anchor + np.array(label.side) * GAP * _FONT / frame.scale
        if label.moved:
            axes.plot(*np.array([layout[label.point], spot]).T, color=FAINT, linewidth=0.3)
        axes.text(
            *spot,
            word_map.words[label.point],
            ha=("center", "left", "right")[across],
            va=("center", "bottom", "top")[up],
            size=_FONT,
            weight="bold" if label.bold else "normal",
            color=ROLE_MARKS["keyword"].color if label.bold else "black",
            parse_math=False,
            zorder=30,
        )


def static_heat_map(
    grid: pd.DataFrame, current: Weights | None = None, *, stage: str = "layer2", title: str = ""
) -> "Figure":
    """`score_grid`'s table in the stage's colour, with the cell nearest to `current` outlined."""
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.patches import Rectangle

    figure = blank_figure(5.2, 2.9, layout="constrained")
    axes = figure.add_subplot()
    shades = LinearSegmentedColormap.from_list(stage, ["white", *stage_colors([stage])])
    axes.imshow(shading(grid), cmap=shades, vmin=0, vmax=1.15, origin="lower", aspect="auto")
    for (row, column), score in np.ndenumerate(grid.to_numpy()):
        axes.text(column, row, f"{score:.3f}", ha="center", va="center", size=_FONT)
    axes.set_xticks(range(grid.shape[1]), [f"{ratio:g}" for ratio in grid.columns])
    axes.set_yticks(range(grid.shape[0]), [f"{alpha:g}" for alpha in grid.index])
    axes.set(xlabel="γ / β", ylabel="α")
    axes.set_title(title, loc="left", size=10, parse_math=False)
    axes.tick_params(length=0, labelsize=_FONT + 1)
    axes.spines[:].set_visible(False)
    if current is not None:
        row, column = nearest_cell(grid, current)
        axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, clip_on=False))
    return figure


def shading(grid: pd.DataFrame) -> np.ndarray:
    """From 0 for the lowest score to 1 for the highest, cubed so that the best ones stand apart."""
    scores = grid.to_numpy()
    filled = np.nan_to_num(scores, nan=np.nanmin(scores, initial=1))
    return ((filled - filled.min()) / (np.ptp(filled) or 1)) ** 3


def nearest_cell(grid: pd.DataFrame, weights: Weights) -> tuple[int, int]:
    """The row and column of `score_grid`'s table that are closest to these weights."""
    ratio = weights.gamma / weights.beta if weights.beta else grid.columns.max()
    row = np.abs(grid.index.to_numpy() - weights.alpha).argmin()
    return int(row), int(np.abs(grid.columns.to_numpy() - ratio).argmin())


def to_svg(figure: "Figure") -> str:
    """The figure as SVG whose labels are text that can be searched and edited."""
    from matplotlib import rc_context

    written = io.StringIO()
    with _saving, rc_context({"svg.fonttype": "none", "svg.hashsalt": "kbvec"}):
        figure.savefig(written, format="svg", metadata={"Date": None})
    return written.getvalue()
