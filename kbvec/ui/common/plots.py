"""The two plots that follow the sliders, as plain SVG.

Streamlit builds a Plotly chart anew whenever it changes, with an element for each point, which
takes several times as long as the rest of a page. Here all points of one kind are a single path.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from kbvec.evaluation.benchmarks.items import Pairs
from kbvec.evaluation.outcome import Outcome
from kbvec.explore import WordMap
from kbvec.explore.figures.labels import GAP, Frame, arrange, label_stage
from kbvec.explore.figures.palette import ROLE_MARKS, STAGE_COLORS
from kbvec.ui.common.text import Html, join, number, stage_chip, tag
from kbvec.ui.common.widgets import mount

FONT = 12
_AXIS_ROOM = 44
_SPACING = 12
# What to draw from each point, by Plotly's name for it, and the width of the stroke.
_SHAPES = {
    "diamond": ("m0-5 5 5-5 5-5-5z", 2),
    "square-open": ("m-3-3h6v6h-6z", 1.3),
    "x": ("m-3-3 6 6m0-6-6 6", 2.4),
}


@cache
def _script() -> str:
    return Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def _pixels(points: np.ndarray, frame: Frame) -> np.ndarray:
    """From data coordinates to the panel's, where y runs downwards."""
    return ((points - [frame.low[0], frame.high[1]]) * frame.scale * [1, -1]).round(1)


def _stamps(points: np.ndarray, shape: str = "h0") -> str:
    """A path that draws `shape` at each point. With round caps, the default is a dot."""
    return "".join(f"M{x} {y}{shape}" for x, y in points.tolist())


def _lines(starts: np.ndarray, ends: np.ndarray) -> str:
    return "".join("M{} {}L{} {}".format(*line) for line in np.hstack([starts, ends]).tolist())


def _marks(points: np.ndarray, role: str) -> Html:
    mark = ROLE_MARKS[role]
    shape, width = _SHAPES.get(mark.symbol, ("h0", mark.size))
    fill = "none" if mark.symbol.endswith("open") else mark.color
    return tag("path", d=_stamps(points, shape), stroke=mark.color, stroke_width=width, fill=fill)


def _ticks(low: float, high: float) -> list[float]:
    """Up to seven round numbers from `low` to `high`."""
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 6.5)
    return [step * i for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _axes(frame: Frame, titles: Sequence[str]) -> list[Html]:
    width, height = frame.size.tolist()
    parts = [
        tag("text.axis", titles[0], x=width / 2, y=height + 34),
        tag("text.axis", titles[1], x=-height / 2, y=-35, transform="rotate(-90)"),
    ]
    for axis in (0, 1):
        for value in _ticks(frame.low[axis], frame.high[axis]):
            at = _pixels(np.array([value, value]), frame)[axis]
            parts.append(tag("path.rule", d=f"M0 {at}h{width}" if axis else f"M{at} 0v{height}"))
            x, y = (-15, at) if axis else (at, height + 12)
            parts.append(tag("text.tick", number(value, ".4g"), x=x, y=y))
    return parts


def _panel(frame: Frame, content: object, titles: Sequence[str] | None, described: str) -> Html:
    width, height = frame.size.tolist()
    room = _AXIS_ROOM if titles else 0
    ground = tag("rect.ground", width=width, height=height, rx=6)
    box = f"{-room} 0 {width + room} {height + room}"
    drawn = join(ground, _axes(frame, titles) if titles else None, content)
    picture = tag("svg", drawn, viewBox=box, role="img", aria_label=described)
    return tag("div.kb-panel", picture, tag("div.kb-tip", tag("span"), hidden=""))


def rating_plot(outcome: Outcome, stage: str) -> None:
    """Each pair's human rating against its cosine, with its words on hover."""
    pairs, scored = outcome.benchmark, np.flatnonzero(outcome.scored)
    assert isinstance(pairs, Pairs)
    ratings, cosines = pairs.ratings, outcome.cosines[scored]
    margin = 0.04 * (np.ptp(ratings) or 1)
    # A steady axis lets the eye see the points move when a slider does.
    low = [ratings.min() - margin, min(-0.25, math.floor(4 * cosines.min(initial=0)) / 4)]
    frame = Frame(np.array(low), np.array([ratings.max() + margin, 1.05]), np.array([470, 268]))
    points = _pixels(np.column_stack([ratings[scored], cosines]), frame)
    # Dots in one path do not darken each other, so a few paths show where they crowd.
    style = {"stroke": STAGE_COLORS[stage], "stroke_width": 4.5, "opacity": 0.55}
    dots = [tag("path.dots", d=_stamps(points[start::4]), **style) for start in range(4)]
    names = [
        f"{pairs.items[i].first} – {pairs.items[i].second}: {pairs.items[i].rating:g}, {cosine:.2f}"
        for i, cosine in zip(scored.tolist(), cosines.tolist(), strict=True)
    ]
    markup = _panel(frame, dots, ("Human rating", "Cosine"), "Human rating against cosine")
    data = {"markup": markup, "names": names, "panels": [points.ravel().tolist()]}
    mount("kb_plot", _script(), "ratings", data)


def _labels(word_map: WordMap, stage: int, frame: Frame, marked: list[int]) -> list[Html]:
    points, texts, leads = _pixels(word_map.layouts[stage], frame), [], ""
    labels = label_stage(word_map, stage, frame, FONT, marked=marked)
    anchors = _pixels(np.array([label.anchor for label in labels]).reshape(-1, 2), frame)
    for label, (x, y) in zip(labels, anchors.tolist(), strict=True):
        across, up = label.side
        x, y = round(x + across * GAP * FONT, 1), round(y - up * GAP * FONT, 1)
        if label.moved:
            leads += "M{} {}L{} {}".format(*points[label.point].tolist(), x, y)
        kind = ("text", "text.start", "text.end")[across]
        if label.bold:
            kind += ".bold"
        texts.append(tag(kind, word_map.words[label.point], x=x, y=y - up * FONT / 2))
    return [tag("path.lead", d=leads), *texts]


def _words(word_map: WordMap, points: np.ndarray, edges: bool, marked: list[int]) -> list[Html]:
    roles, lines, marks = np.array(word_map.roles), [], []
    for role, mark in reversed(ROLE_MARKS.items()):
        if edges and (ends := word_map.linked(role)).size:
            lines.append(tag(f"path.edge.{role}", d=_lines(*points[ends]), stroke=mark.color))
        if role in word_map.roles:
            marks.append(_marks(points[roles == role], role))
    return [*lines, tag("path.marked", d=_stamps(points[marked])), tag("g.marks", marks)]


def map_plot(
    word_map: WordMap,
    width: int,
    *,
    edges: bool,
    marked: list[str],
    on_pick: Callable[[list[int]], None],
) -> None:
    """One panel a stage, on shared axes. A click or lasso gives `on_pick` the words' positions."""
    columns, frame = arrange(word_map, width, FONT, _SPACING, _AXIS_ROOM)
    chosen = [word_map.words.index(word) for word in marked]
    panels, places = [], []
    for i, stage in enumerate(word_map.stages):
        points = _pixels(word_map.layouts[i], frame)
        drawn = [_labels(word_map, i, frame, chosen), _words(word_map, points, edges, chosen)]
        picture = _panel(frame, [drawn, tag("path.lasso")], word_map.axes, f"The words at {stage}")
        panels.append(tag("div", tag("b", stage_chip(stage)), picture))
        places.append(points.ravel().tolist())
    legend = [
        tag("span", tag("svg", _marks(np.zeros((1, 2)), role), viewBox="-8 -8 16 16"), role)
        for role in ROLE_MARKS
        if role in word_map.roles
    ]
    grid = tag("div.kb-panels", panels, style=f"--columns:{columns};gap:{_SPACING}px")
    markup = join(grid, tag("div.kb-row.kb-legend", legend))
    data = {"markup": markup, "names": word_map.words, "panels": places}
    mount("kb_plot", _script(), "map", data, lambda text: on_pick(list(map(int, text.split()))))
