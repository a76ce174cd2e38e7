"""The top of the Tune page: the formula, the scores and the heat map."""

import math
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from kbvec.evaluation.benchmarks.items import Benchmark, Questions, fingerprints
from kbvec.evaluation.outcome import Outcome, judge
from kbvec.evaluation.tuning import score_grid
from kbvec.explore.figures.palette import stage_name
from kbvec.explore.figures.static import nearest_cell, shading
from kbvec.layers.blend import Blend
from kbvec.layers.blended import BlendedVectors
from kbvec.layers.weights import Weights
from kbvec.model.stages import Model
from kbvec.ui.common import address
from kbvec.ui.common.text import Html, join, number, score_text, stage_chip, table, tag
from kbvec.ui.common.view import SYMBOLS, View
from kbvec.ui.common.widgets import bar, clickable, heading
from kbvec.vectors.store import Vectors


def formula(view: View) -> None:
    """Layer II's formula with the visitor's weights in it, and what they amount to."""
    weights = view.weights

    def weight(name: str) -> Html:
        return tag("span.weight", f"{getattr(weights, name):g}", tag("small", SYMBOLS[name]))

    def vector(index: str, letter: str = "v") -> Html:
        return tag("span", tag("i", letter), tag("sub", index))

    above = tag(
        "span", weight("alpha"), "Σ", vector("strong"), tag("span", "+"), "Σ", vector("common")
    )
    below = tag("span", weight("alpha"), "·", tag("i", "n"), "+", tag("i", "m"))
    terms = [vector("new"), "=", weight("gamma"), tag("span.fraction", above, below)]
    terms += ["+", weight("beta"), vector("layer I")]
    if view.model.layer3 is not None:
        terms += ["+", weight("delta"), vector("layer III", "d")]
    ratio = f"{weights.gamma / weights.beta:.3g}" if weights.beta else "∞"
    note = (
        "A word has n strong and m common related words. Cosines ignore length, so layer II "
        f"depends only on α and on γ/β, now {ratio}: doubling both β and γ changes nothing."
    )
    st.html(tag("div.kb-formula", tag("div.terms", terms, role="math"), tag("p.kb-note", note)))


def score_cards(model: Model, stages: dict[str, Vectors], benchmarks: list[Benchmark]) -> Html:
    """For each benchmark, each stage's score and its change from the stage before."""
    cards = []
    for benchmark in benchmarks:
        listed = list(stages.values())
        rows, counts = zip(
            *(
                (_row if isinstance(now, BlendedVectors) else _stored_row)(now, before, benchmark)
                for now, before in zip(listed, [None, *listed], strict=False)
            ),
            strict=True,
        )
        measure = "Answered correctly" if isinstance(benchmark, Questions) else "Spearman's ρ"
        covered = " to ".join(dict.fromkeys(f"{count:,}" for count in counts))
        note = f"{measure} · {covered} of {len(benchmark.items):,} covered"
        if tuned := _tuned_on(model, benchmark):
            note += f" · tuned on {tuned:,}"
        body = tag("table.kb", tag("tbody", *rows))
        cards.append(tag("div.kb-card", tag("b", benchmark.name), tag("small", note), body))
    note = (
        "Small figures are 95% intervals. A change is from the stage before, on the items that "
        "both cover; it is grey if its interval includes zero."
    )
    return join(tag("div.kb-grid.kb-scores", cards, style="--least:20rem"), tag("p.kb-note", note))


def _row(vectors: Vectors, before: Vectors | None, benchmark: Benchmark) -> tuple[Html, int]:
    """A stage's row, and how many items it covers."""
    outcome, stage = judge(vectors, benchmark), vectors.stage
    change = tag("td") if before is None else _change(outcome, judge(before, benchmark))
    return tag("tr", tag("td", stage_chip(stage)), _score(outcome, stage), change), outcome.covered


_stored_row = lru_cache(maxsize=64)(_row)


@lru_cache(maxsize=32)
def _tuned_on(model: Model, benchmark: Benchmark) -> int:
    return int(np.isin(fingerprints(benchmark), model.tuned_items).sum())


def _span(benchmark: Benchmark, low: float, high: float) -> Html:
    scale, form = (100, ".1f") if isinstance(benchmark, Questions) else (1, ".3f")
    text = f"{number(scale * low, form)} to {number(scale * high, form)}"
    return tag("small", None if math.isnan(low) else text)


def _score(outcome: Outcome, stage: str) -> Html:
    score = tag("b", score_text(outcome.benchmark, outcome.score))
    return join(
        tag("td.wide", bar(outcome.score, stage, outcome.interval)),
        tag("td.number", score, _span(outcome.benchmark, *outcome.interval)),
    )


def _change(outcome: Outcome, before: Outcome) -> Html:
    change = outcome.minus(before)
    tone = "good" if change.low > 0 else "bad" if change.high < 0 else "muted"
    text = tag(f"span.{tone}", score_text(outcome.benchmark, change.difference, signed=True))
    return tag("td.number", text, _span(outcome.benchmark, change.low, change.high))


@lru_cache(maxsize=32)
def _grid(blend: Blend, benchmark: Benchmark, delta: float) -> pd.DataFrame:
    return score_grid(BlendedVectors(blend, Weights(delta=delta)), benchmark)


def heat_map(vectors: Vectors, benchmark: Benchmark) -> None:
    """The score over α and γ/β, as a table of buttons that set the sliders."""
    assert isinstance(vectors, BlendedVectors)
    weights = vectors.weights
    grid = _grid(vectors.blend, benchmark, weights.delta if vectors.stage == "layer3" else 0)
    scores, shades, current = grid.to_numpy(), shading(grid), nearest_cell(grid, weights)
    alphas, ratios = grid.index.tolist(), grid.columns.tolist()

    def cell(row: int, column: int) -> Html:
        button = tag(
            "button.current" if (row, column) == current else "button",
            score_text(benchmark, scores[row, column]).rstrip("%"),
            data_pick=f"{alphas[row]} {ratios[column]}",
            title=f"α = {alphas[row]:g}, γ/β = {ratios[column]:g}",
            style=f"--shade:{6 + 66 * shades[row, column]:.0f}%",
        )
        return tag("td", button)

    def choose(picked: str) -> None:
        alpha, _, ratio = picked.partition(" ")
        address.put(alpha=float(alpha), beta=1.0, gamma=float(ratio))

    rows = [
        tag("tr", tag("th", f"α {alphas[row]:g}"), [cell(row, c) for c in range(len(ratios))])
        for row in reversed(range(len(alphas)))
    ]
    note = f"{benchmark.name}, {stage_name(vectors.stage)}. Click a cell to set the sliders."
    cells = tag(f"div.kb-heat.{vectors.stage}", table(["γ/β", *(f"{r:g}" for r in ratios)], rows))
    key = tag("p.kb-note", "The outlined cell is the nearest to the sliders. Every cell has β = 1.")
    clickable(join(heading("Score over α and γ/β", note), cells, key), "heat", choose)
