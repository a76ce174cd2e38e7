"""A table of results on the page: as a figure, as numbers, and as files to save."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from kbvec.evaluation.benchmarks.items import Benchmark, Questions
from kbvec.explore import score_plot, static_score_plot, to_svg
from kbvec.explore.figures.palette import stage_name
from kbvec.explore.figures.scores import row_color
from kbvec.export.results import FORMATS
from kbvec.ui.common.text import Html, score_text, table, tag
from kbvec.ui.common.widgets import download

_FILES = {"CSV": ".csv", "JSON": ".json", "LaTeX": ".tex"}


def row_chip(row: str) -> Html:
    """A row's name after a dot in its colour."""
    style = f"--stage:{row_color(row)};white-space:normal"
    return tag("span.kb-stage", stage_name(row), style=style)


def interval_text(benchmark: Benchmark, low: float, high: float, *, signed: bool = False) -> str:
    if math.isnan(low):
        return "no interval"
    return " to ".join(score_text(benchmark, end, signed=signed) for end in (low, high))


def _cell(benchmark: Benchmark, score: dict[str, Any]) -> Html:
    notes = [interval_text(benchmark, score["low"], score["high"])]
    notes.append(f"covers {score['covered']:,} of {score['total']:,}")
    shown = score_text(benchmark, score["score"])
    if (alone := score_text(benchmark, score.get("own_score", score["score"]))) != shown:
        notes.append(f"alone {alone}")
    tuned = score.get("tuned_on")
    return tag(
        "td.number",
        tag("b", shown),
        [tag("small", note) for note in notes],
        tag("small", tag("span.bad", f"tuned on {tuned:,} of these items")) if tuned else None,
        style="vertical-align:top",
    )


def score_table(scores: pd.DataFrame, benchmarks: Sequence[Benchmark], by: str) -> Html:
    """A line for each row, and a column for each value of `by`."""
    named = {benchmark.name: benchmark for benchmark in benchmarks}
    share = f"width:{78 / max(1, scores[by].nunique()):.0f}%"
    heads, lines = {}, dict[str, dict[str, Html]]()
    for score in scores.to_dict("records"):
        benchmark = named[score["benchmark"]]
        measure = "correct" if isinstance(benchmark, Questions) else "Spearman's ρ"
        if "common" in score:
            measure += f" on {score['common']:,} common"
        heads[score[by]] = tag("th.number", score[by], tag("small", measure), style=share)
        lines.setdefault(score.get("row") or score["stage"], {})[score[by]] = _cell(
            benchmark, score
        )
    rows = [
        tag("tr", tag("td", row_chip(row)), [cells.get(head, tag("td")) for head in heads])
        for row, cells in lines.items()
    ]
    return table(["", *heads.values()], rows)


def _file(scores: pd.DataFrame, ending: str) -> bytes:
    return FORMATS[ending](scores).encode("utf-8-sig" if ending == ".csv" else "utf-8")


def downloads(scores: pd.DataFrame, name: str) -> Any:
    """A line of buttons that save the table, and to which more can be added."""
    line = st.container(horizontal=True)
    with line:
        for label, ending in _FILES.items():
            st.download_button(
                label,
                partial(_file, scores, ending),
                name + ending,
                icon=":material/download:",
                on_click="ignore",
                key=name + ending,
            )
    return line


def show_scores(
    scores: pd.DataFrame,
    benchmarks: Sequence[Benchmark],
    name: str,
    width: int,
    by: str = "benchmark",
) -> None:
    """Scores with intervals, split by the column `by`. `name` names the downloads."""
    percent = [each.name for each in benchmarks if isinstance(each, Questions)]
    st.plotly_chart(
        score_plot(scores, by, percent=percent, width=width),
        config={"displayModeBar": False},
        alt="Each row's score and its 95% interval; the table below has the numbers",
        key=f"{name}-plot",
    )
    st.html(score_table(scores, benchmarks, by))
    with downloads(scores, name):
        figure = partial(static_score_plot, scores, by, percent=percent)
        download("Figure", lambda: to_svg(figure()), f"{name}.svg")
