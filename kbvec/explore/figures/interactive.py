"""Plotly figures. Their text takes the theme's colour, and words in them stay text."""

import math
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Pairs
from kbvec.evaluation.outcome import Outcome
from kbvec.explore.figures.labels import Frame, arrange, label_stage, shared_frame
from kbvec.explore.figures.palette import FAINT, ROLE_MARKS, stage_colors, stage_name
from kbvec.explore.maps import WordMap
from kbvec.vectors.algebra import unit

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Spec = dict[str, Any]
_FONT = 12
_CLEAR = "rgba(0,0,0,0)"
_RULE = "rgba(128,136,150,0.3)"
WASH = "rgba(128,136,150,0.08)"
_TITLE, _LEGEND, _GAP, _AXIS_ROOM = 30, 34, 12, 48
# Plotly labels every second or third step of a narrow slider, and the stages must be among them.
_STEPS_A_STAGE = 6
_ACCENT = ROLE_MARKS["keyword"].color


def plain_text(text: str) -> str:
    """Plotly reads tags in text, and formulas between dollar signs."""
    return escape(text, quote=False).replace("$", "&#36;")


def plotly_figure(data: list[Spec], layout: Spec, frames: Sequence[Spec] = ()) -> "Figure":
    from plotly.graph_objects import Figure

    shared: Spec = {"hovermode": "closest", "paper_bgcolor": _CLEAR, "plot_bgcolor": _CLEAR}
    shared["modebar"] = {"bgcolor": _CLEAR, "color": FAINT, "activecolor": _ACCENT}
    # Checking every property would take longer than drawing it. The tests check them.
    return Figure({"data": data, "layout": shared | layout, "frames": frames}, _validate=False)


def _scatter(points: np.ndarray, mode: str, **properties: Any) -> Spec:
    x, y = np.ascontiguousarray(points.reshape(-1, 2).T, np.float32)
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter", "mode": mode, "x": x, "y": y} | quiet | properties


def _segments(starts: np.ndarray, ends: np.ndarray, color: str, opacity: float) -> Spec:
    points = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1)
    return _scatter(points, "lines", line={"color": color, "width": 1}, opacity=opacity)


def _edges(word_map: WordMap, layout: np.ndarray) -> list[Spec]:
    traces = []
    for role, mark in ROLE_MARKS.items():
        heads, tails = layout[word_map.linked(role)]
        if len(heads):
            trace = _segments(heads, tails, mark.color, 0.4)
            trace["line"]["dash"] = "dot" if role == "common" else "solid"
            traces.append(trace | {"legendgroup": role})
    return traces


def _points(word_map: WordMap, layout: np.ndarray, *, legend: bool) -> list[Spec]:
    """One trace a role, the keywords on top. A point's `customdata` is its word's position."""
    traces = []
    for rank, (role, mark) in enumerate(ROLE_MARKS.items()):
        if chosen := [i for i, each in enumerate(word_map.roles) if each == role]:
            marker = {"color": mark.color, "symbol": mark.symbol, "size": mark.size}
            trace = _scatter(layout[chosen], "markers", marker=marker, customdata=chosen)
            trace |= {
                "hoverinfo": "text",
                "hovertext": [plain_text(word_map.words[i]) for i in chosen],
            }
            trace |= {"name": role, "legendgroup": role, "legendrank": rank, "showlegend": legend}
            traces.append(trace)
    return traces[::-1]


def _labels(word_map: WordMap, stage: int, frame: Frame, reach: int) -> list[Spec]:
    """The lines to labels that had to move, and the labels: one for each word, or a blank."""
    layout = word_map.layouts[stage]
    # Plotly drops an empty text, and the later ones would then fly to other points as it plays.
    anchors, texts, positions = layout.copy(), [" "] * len(layout), ["top center"] * len(layout)
    moved = []
    for label in label_stage(word_map, stage, frame, _FONT, reach=reach):
        word, (across, up) = plain_text(word_map.words[label.point]), label.side
        anchors[label.point] = label.anchor
        texts[label.point] = f'<b style="color:{_ACCENT}">{word}</b>' if label.bold else word
        vertical, horizontal = ("middle", "top", "bottom")[up], ("center", "right", "left")[across]
        positions[label.point] = f"{vertical} {horizontal}"
        if label.moved:
            moved.append(label.point)
    tips = anchors[moved] + 5 * unit((anchors - layout)[moved] * frame.scale) / frame.scale
    text = _scatter(anchors, "markers+text", text=texts, textposition=positions)
    text |= {"marker": {"size": 10, "color": _CLEAR}, "textfont": {"size": _FONT}}
    return [_segments(layout[moved], tips, FAINT, 0.9), text]


def _axes(word_map: WordMap, frame: Frame, suffix: str = "") -> tuple[Spec, Spec]:
    box: Spec = {"showline": False, "showgrid": False}
    box |= {"showticklabels": bool(word_map.axes), "zeroline": bool(word_map.axes)}
    box |= {"zerolinecolor": _RULE, "automargin": False}
    x, y = (box | {"range": [frame.low[i].item(), frame.high[i].item()]} for i in (0, 1))
    for axis, title in zip((x, y), word_map.axes or (), strict=False):
        axis["title"] = {"text": plain_text(title), "standoff": 4, "font": {"size": _FONT + 1}}
    if suffix:
        x["matches"], y["matches"] = "x", "y"
    elif word_map.stretch == 1:
        y["scaleanchor"] = "x"
    return x | {"anchor": f"y{suffix}"}, y | {"anchor": f"x{suffix}"}


def _legend(y: float) -> Spec:
    place = {"x": 0, "y": y, "xanchor": "left", "yanchor": "top"}
    return place | {"orientation": "h", "itemclick": False, "itemdoubleclick": False}


def map_panels(word_map: WordMap, *, edges: bool = False, width: int = 1000) -> "Figure":
    """One panel a stage, zoomed together. Labels are placed for a figure `width` pixels wide."""
    pad = _AXIS_ROOM if word_map.axes else 0
    columns, frame = arrange(word_map, width, _FONT, _GAP, pad)
    panel_width, panel_height = frame.size.tolist()
    cell_width, cell_height = panel_width + pad + _GAP, panel_height + _TITLE + pad + 4
    height = math.ceil(len(word_map.stages) / columns) * cell_height
    layout: Spec = {"height": round(height + _LEGEND), "annotations": [], "plot_bgcolor": WASH}
    layout |= {"margin": {"l": 0, "r": 0, "t": 0, "b": _LEGEND, "pad": 0}, "legend": _legend(0)}
    data = []
    for i, color in enumerate(stage_colors(word_map.stages)):
        points, suffix = word_map.layouts[i], str(i + 1) if i else ""
        left, top = i % columns * cell_width + pad, height - i // columns * cell_height - _TITLE
        x, y = _axes(word_map, frame, suffix)
        x["domain"] = [left / width, min(1, (left + panel_width) / width)]
        y["domain"] = [(top - panel_height) / height, top / height]
        layout |= {f"xaxis{suffix}": x, f"yaxis{suffix}": y}
        name = plain_text(stage_name(word_map.stages[i]))
        title = f'<span style="color:{color}">●</span> <b>{name}</b>'
        layout["annotations"].append(
            {"text": title, "showarrow": False, "font": {"size": 14}, "yshift": 4, "opacity": 1}
            | {"x": left / width, "xref": "paper", "xanchor": "left"}
            | {"y": top / height, "yref": "paper", "yanchor": "bottom"}
        )
        lines, text = _labels(word_map, i, frame, reach=2)
        traces = [*(_edges(word_map, points) if edges else []), lines, text]
        traces += _points(word_map, points, legend=i == 0)
        data += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in traces]
    return plotly_figure(data, layout)


def map_animation(word_map: WordMap, *, edges: bool = False, width: int = 1000) -> "Figure":
    """One panel to play or scrub from stage to stage. Trails take their stage's colour."""
    pad = _AXIS_ROOM if word_map.axes else 0
    frame = shared_frame(word_map.layouts, width - pad, 430, word_map.stretch)
    last = len(word_map.stages) - 1
    times = np.linspace(0, last, last * _STEPS_A_STAGE + 1)
    labels = [_labels(word_map, i, frame, reach=0)[1] for i in range(last + 1)]
    moments = [_moment(word_map, time, labels[round(time)], edges) for time in times]
    moving = ("x", "y", "text", "textposition")
    frames = [
        {"name": str(i), "data": [{k: t[k] for k in moving if k in t} for t in moment]}
        for i, moment in enumerate(moments)
    ]
    x, y = _axes(word_map, frame)
    layout = {"xaxis": x, "yaxis": y, "height": 430 + _LEGEND + 76 + pad, "plot_bgcolor": WASH}
    layout |= {"margin": {"l": 1 + pad, "r": 1, "t": _LEGEND, "b": 76 + pad}}
    layout |= {"legend": _legend(1.01) | {"yanchor": "bottom"}}
    return plotly_figure(
        moments[-1], layout | (_player(word_map, times, pad) if last else {}), frames
    )


def _moment(word_map: WordMap, time: float, text: Spec, edges: bool) -> list[Spec]:
    """The traces at a time between stages: 0 is the first stage, 1.5 is half-way to the third."""
    layouts = word_map.layouts
    travelled = (time - np.arange(len(layouts) - 1)).clip(0, 1)
    moves = np.diff(layouts, axis=0) * travelled[:, None, None]
    now = layouts[0] + moves.sum(axis=0)
    legs = zip(layouts, moves, stage_colors(word_map.stages)[1:], strict=False)
    trails = [_segments(start, start + move, color, 0.45) for start, move, color in legs]
    placed = text | {key: _scatter(now, "text")[key] for key in "xy"}
    links = _edges(word_map, now) if edges else []
    return [*trails, *links, placed, *_points(word_map, now, legend=True)]


def _player(word_map: WordMap, times: np.ndarray, pad: int) -> Spec:
    def pace(duration: int) -> Spec:
        transition = {"duration": duration, "easing": "linear"}
        frame = {"duration": duration, "redraw": False}
        return {"mode": "immediate", "frame": frame, "transition": transition}

    names = [plain_text(stage_name(stage)) for stage in word_map.stages]
    steps = [
        {"method": "animate", "args": [[str(i)], pace(0)], "value": str(i)}
        | {"label": "" if i % _STEPS_A_STAGE else names[round(time)]}
        for i, time in enumerate(times)
    ]
    place = {"y": 0, "yanchor": "top", "xanchor": "left"}
    slider = {
        "steps": steps,
        "active": len(steps) - 1,
        "x": 0,
        "len": 1,
        "pad": {"t": 20 + pad, "l": 110, "r": 30},
    }
    slider |= {"currentvalue": {"visible": False}, "ticklen": 0, "minorticklen": 0}
    slider |= {"bgcolor": FAINT, "borderwidth": 0, "transition": {"duration": 0}}
    play = {"label": "▶ Play", "method": "animate", "args": [None, pace(200)]}
    button = {"type": "buttons", "buttons": [play], "x": 0, "pad": {"t": 16 + pad}}
    button |= {"showactive": False, "bgcolor": "#E9E6FC", "borderwidth": 0}
    button |= {"font": {"color": "#20242E", "size": 14}}
    return {"sliders": [slider | place], "updatemenus": [button | place]}


def rating_scatter(outcome: Outcome, stage: str = "base") -> "Figure":
    """Each pair's human rating against its cosine, in the stage's colour, with words on hover."""
    pairs = outcome.benchmark
    if not isinstance(pairs, Pairs):
        raise KbvecError(f"{pairs.name} holds questions, which have no ratings to plot.")
    scored = np.flatnonzero(outcome.scored)
    points = np.column_stack([pairs.ratings[scored], outcome.cosines[scored]])
    marker = {"color": stage_colors([stage])[0], "size": 5, "opacity": 0.6}
    trace = _scatter(points, "markers", marker=marker, hoverinfo="all")
    trace["text"] = [
        plain_text(f"{pairs.items[i].first} – {pairs.items[i].second}") for i in scored
    ]
    trace["hovertemplate"] = "<b>%{text}</b><br>rating %{x:.3~g}, cosine %{y:.2f}<extra></extra>"
    # A steady axis lets the eye see the points move when a slider does.
    lowest = min(-0.25, math.floor(4 * points[:, 1].min(initial=0)) / 4)
    x = {"title": {"text": "Human rating"}, "zeroline": False}
    y = {"title": {"text": "Cosine"}, "range": [lowest, 1.04]}
    margin = {"l": 50, "r": 4, "t": 6, "b": 44}
    return plotly_figure([trace], {"xaxis": x, "yaxis": y, "height": 310, "margin": margin})
