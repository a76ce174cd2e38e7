"""Rows of results with their 95% intervals, from `evaluate`, `compare`, `audit` or `rerun`."""

import math
import textwrap
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from kbvec.evaluation.audits.leakage import LOOK_UP
from kbvec.evaluation.benchmarks.standard import IQ_STYLE, IQ_STYLE_DEV, IQ_SYNONYM
from kbvec.explore.figures.interactive import WASH, Spec, plain_text, plotly_figure
from kbvec.explore.figures.palette import FAINT, GOOD, ROLE_MARKS, STAGE_COLORS, stage_name
from kbvec.explore.figures.static import PAGE_WIDTH, blank_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure as StaticFigure
    from plotly.graph_objects import Figure

_QUESTIONS = (IQ_STYLE, IQ_STYLE_DEV, IQ_SYNONYM)
_LONGEST_NAME = 30


class _Panel(NamedTuple):
    """`scores` has `row`, `score`, `low`, `high`, and each row's `place` from the top."""

    title: str
    scores: pd.DataFrame
    percent: bool
    span: tuple[float, float]


def row_color(row: str) -> str:
    """A stage's own colour, green for look-up alone, and one more for all other rows."""
    return (STAGE_COLORS | {LOOK_UP: GOOD}).get(row, ROLE_MARKS["keyword"].color)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _panels(
    table: pd.DataFrame, by: str, percent: Collection[str]
) -> tuple[list[str], list[_Panel]]:
    """The rows' labels, and the panels. Those in the same unit share a scale."""
    table = table.assign(row=table["row" if "row" in table else "stage"])
    rows = list(table["row"].unique())
    table = table.assign(place=table["row"].map(rows.index), share=table["benchmark"].isin(percent))
    titles = table[by].astype(str)
    if by != "benchmark" and table["benchmark"].nunique() > 1:
        titles = table["benchmark"] + ": " + titles
    panels = []
    for title, part in table.groupby(titles, sort=False):
        share = bool(part["share"].iloc[0])
        ends = table.loc[table["share"] == share, ["low", "score", "high"]].stack().dropna()
        low, high = (ends.min(), ends.max()) if len(ends) else (0, 1)
        margin = max(0.07 * (high - low), 0.01)
        scores = part.dropna(subset="score")
        panels.append(_Panel(title, scores, share, (low - margin, high + margin)))
    return [_short(stage_name(row)) for row in rows], panels


def _grid(count: int, most: float) -> tuple[int, int]:
    """Lines and columns for `count` panels, spread evenly with at most `most` on a line."""
    lines = math.ceil(count / max(1, int(most)))
    return lines, math.ceil(count / lines)


def score_plot(
    table: pd.DataFrame,
    by: str = "benchmark",
    *,
    percent: Collection[str] = _QUESTIONS,
    width: int = 900,
) -> "Figure":
    """A dot and an interval for each row, in a panel for each value of the column `by`.

    `percent` names the benchmarks whose scores are shares. Panels wrap to fit `width` pixels.
    """
    labels, panels = _panels(table, by, percent)
    left = 16 + 7 * max(map(len, labels))
    lines, columns = _grid(len(panels), (width - left) / 115)
    gap = 20 / max(width - left, 115)
    across_each = max(width - left, 115) / columns
    wrapped = [textwrap.wrap(p.title, int(across_each / 7), break_on_hyphens=False) for p in panels]
    above = 12 + 16 * max(map(len, wrapped))
    line = above + 27 * len(labels) + 34
    data: list[Spec] = []
    layout: Spec = {}
    titles: list[Spec] = []
    for number, panel in enumerate(panels):
        down, across = divmod(number, columns)
        suffix = str(number + 1) if number else ""
        top = 1 - (down + above / line) / lines
        form = ".1%" if panel.percent else ".3f"
        layout[f"xaxis{suffix}"] = {
            "domain": [across / columns, (across + 1) / columns - gap * (across < columns - 1)],
            "anchor": f"y{suffix}",
            "range": list(panel.span),
            "tickformat": "~%" if panel.percent else "~f",
            "nticks": min(8, int(across_each / 32)),
            "tickangle": 0,
            "showgrid": True,
            "zeroline": False,
            "fixedrange": True,
        }
        layout[f"yaxis{suffix}"] = {
            "domain": [1 - (down + 1 - 34 / line) / lines, top],
            "anchor": f"x{suffix}",
            "range": [len(labels) - 0.5, -0.5],
            "tickvals": list(range(len(labels))),
            "ticktext": [plain_text(label) for label in labels],
            "showticklabels": not across,
            "ticklabelstandoff": 6,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        }
        title = "<br>".join(map(plain_text, wrapped[number]))
        titles.append(
            {"text": f"<b>{title}</b>", "showarrow": False, "align": "left"}
            | {"x": across / columns, "xref": "paper", "xanchor": "left"}
            | {"y": top, "yref": "paper", "yanchor": "bottom", "yshift": 3}
        )
        for score in panel.scores.itertuples():
            color, bounds = row_color(score.row), f"{score.low:{form}} to {score.high:{form}}"
            shared: Spec = {"type": "scatter", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
            symbol = "circle" if score.row in STAGE_COLORS else "diamond"
            data += [
                shared
                | {"mode": "lines", "x": [score.low, score.high], "y": [score.place] * 2}
                | {"line": {"color": color, "width": 2.5}, "hoverinfo": "skip"},
                shared
                | {"mode": "markers", "x": [score.score], "y": [score.place], "hoverinfo": "text"}
                | {"marker": {"color": color, "size": 10, "symbol": symbol}}
                | {"hovertext": f"{score.score:{form}} (95%: {bounds})"},
            ]
    frame: Spec = {"height": lines * line, "margin": {"l": left, "r": 0, "t": 0, "b": 0, "pad": 0}}
    frame |= {"annotations": titles, "showlegend": False, "plot_bgcolor": WASH}
    return plotly_figure(data, layout | frame)


def static_score_plot(
    table: pd.DataFrame,
    by: str = "benchmark",
    *,
    percent: Collection[str] = _QUESTIONS,
    width: float = PAGE_WIDTH,
) -> "StaticFigure":
    """`score_plot` in Matplotlib, `width` inches wide with 7-point labels."""
    from matplotlib.ticker import MaxNLocator

    labels, panels = _panels(table, by, percent)
    lines, columns = _grid(len(panels), (width - 1) / 1.5)
    figure = blank_figure(width, lines * (0.19 * len(labels) + 0.5), layout="constrained")
    for number, panel in enumerate(panels):
        axes = figure.add_subplot(lines, columns, number + 1)
        for score in panel.scores.itertuples():
            color, marker = row_color(score.row), "o" if score.row in STAGE_COLORS else "D"
            axes.plot([score.low, score.high], [score.place] * 2, color=color, linewidth=1.4)
            axes.plot(score.score, score.place, marker, color=color, markersize=4)
        axes.set(facecolor=(FAINT, 0.12), xlim=panel.span, ylim=(len(labels) - 0.5, -0.5))
        title = textwrap.fill(panel.title, int(16 * (width - 1) / columns), break_on_hyphens=False)
        axes.set_title(title, loc="left", size=7.5, weight="bold", parse_math=False)
        axes.set_yticks(range(len(labels)), labels, parse_math=False)
        axes.tick_params(labelsize=7, length=0, labelleft=number % columns == 0)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if panel.percent:
            axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        axes.grid(axis="x", color=FAINT, alpha=0.35, linewidth=0.5)
        axes.spines[:].set_visible(False)
    return figure
