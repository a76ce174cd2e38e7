"""Frame a map's panels, and place labels so that none covers another label or a point."""

import math
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kbvec.explore.maps import WordMap

# The space between an anchor and its text, as a share of the font's size.
GAP = 0.55
_MOST_BOLD = 16
# Right, left, above, below, then the corners.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_WORD_SPACE = np.array([-0.3, 0, 0.3, 0])
_NARROW, _WIDE = set("fijlrt.,'-_ "), set("mwMW")


class Frame(NamedTuple):
    """The data coordinates of a panel's corners, and its size in pixels or points."""

    low: np.ndarray
    high: np.ndarray
    size: np.ndarray

    @property
    def scale(self) -> np.ndarray:
        return self.size / (self.high - self.low)


class Label(NamedTuple):
    """Text for the word at position `point`, beside `anchor` towards `side`: (1, 0) is right.

    A `moved` label's anchor is away from its point, so it needs a line to it.
    """

    point: int
    anchor: np.ndarray
    side: tuple[int, int]
    moved: bool
    bold: bool


def shared_frame(layouts: np.ndarray, width: float, height: float, stretch: float) -> Frame:
    """One frame around every layout. One axis's scale is at most `stretch` times the other's."""
    size = np.array([width, height], float)
    low, high = layouts.min(axis=(0, 1)), layouts.max(axis=(0, 1))
    # Edges that move in steps keep the picture still under a small change.
    step = max(np.ptp(layouts[0]) / 16, 1e-6)
    low, high = np.floor(low / step) * step, np.ceil(high / step) * step
    scale = size * [0.88, 0.93] / (high - low).clip(1e-6)
    half = size / scale.clip(max=stretch * scale.min()) / 2
    return Frame((low + high) / 2 - half, (low + high) / 2 + half, size)


def arrange(
    word_map: WordMap, width: float, font: float, spacing: float, axis_room: float
) -> tuple[int, Frame]:
    """How many panels fit side by side in `width`, and the frame that each one shows."""
    count = len(word_map.stages)
    rows = math.ceil(count / max(1, min(count, width // (23 * font))))
    columns = math.ceil(count / rows)
    across = (width + spacing) / columns - spacing - (axis_room if word_map.axes else 0)
    down = min(1.2 * across, font * (35 if rows == 1 else 27))
    return columns, shared_frame(word_map.layouts, across, down, word_map.stretch)


def label_stage(
    word_map: WordMap,
    stage: int,
    frame: Frame,
    font: float,
    *,
    marked: Sequence[int] = (),
    reach: int = 2,
) -> list[Label]:
    """The labels of one panel. The first keywords and `marked` words are bold."""
    keywords = [i for i, role in enumerate(word_map.roles) if role == "keyword"]
    bold = tuple(dict.fromkeys([*keywords, *marked]))[:_MOST_BOLD]
    numbers = np.vstack([*frame, word_map.layouts[stage]]).tobytes()
    return _remembered(numbers, tuple(word_map.words), font, bold, reach)


@lru_cache(maxsize=64)
def _remembered(
    numbers: bytes, words: tuple[str, ...], font: float, bold: tuple[int, ...], reach: int
) -> list[Label]:
    rows = np.frombuffer(numbers).reshape(-1, 2)
    return place_labels(rows[3:], words, Frame(*rows[:3]), font, bold=bold, reach=reach)


def _text_width(text: str) -> float:
    """About how many times the font's size `text` is wide."""
    wide = sum(letter in _WIDE or unicodedata.east_asian_width(letter) == "W" for letter in text)
    narrow, capitals = sum(letter in _NARROW for letter in text), sum(map(str.isupper, text))
    return 0.56 * len(text) + 0.42 * wide - 0.2 * narrow + 0.12 * capitals


def _boxes(centres: np.ndarray, halves: np.ndarray | float) -> np.ndarray:
    return np.hstack([centres - halves, centres + halves])


def _hits(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each box (left, bottom, right, top), how many of the others it overlaps."""
    left, bottom, right, top = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return (across & (bottom < others[:, 3]) & (top > others[:, 1])).sum(axis=1)


def place_labels(
    layout: np.ndarray,
    words: Sequence[str],
    frame: Frame,
    font: float,
    *,
    bold: Sequence[int] = (),
    reach: int = 2,
) -> list[Label]:
    """Label as many words as fit: those at the positions in `bold` first, and then in order.

    A label may move `reach` steps from its point. A bold one is placed even where it covers others.
    """
    points = (layout - frame.low) * frame.scale
    dots = _boxes(points, 0.27 * font)
    dots[list(bold)] = _boxes(points[list(bold)], 0.45 * font)
    steps = np.repeat(np.arange(reach + 1), len(_SIDES))
    sides = np.tile(_SIDES, (reach + 1, 1))
    shifts = sides / np.hypot(*sides.T)[:, None] * steps[:, None] * 1.15 * font
    # The outer part of the line from a point to its moved label, which text must not cross.
    leads = _boxes(0.75 * shifts, 0.4 * np.abs(shifts))
    texts, lines = np.empty((0, 4)), np.empty((0, 4))
    labels = []
    for index in dict.fromkeys([*bold, *range(len(points))]):
        half = np.array([_text_width(words[index]) * (0.56 if index in bold else 0.5), 0.52]) * font
        boxes = _boxes(points[index] + shifts + sides * (half + GAP * font), half)
        own_leads = leads + np.tile(points[index], 2)
        outside = (boxes[:, :2] < 0).any(axis=1) | (boxes[:, 2:] > frame.size).any(axis=1)
        clashes = outside + _hits(boxes, texts) + (steps > 0) * _hits(own_leads, texts)
        costs = len(points) * clashes + _hits(boxes, np.vstack([dots, lines]))
        best = int(costs.argmin())
        if costs[best] and index not in bold:
            continue
        texts = np.vstack([texts, boxes[best] + font * _WORD_SPACE])
        if steps[best]:
            lines = np.vstack([lines, own_leads[best]])
        anchor = layout[index] + shifts[best] / frame.scale
        labels.append(
            Label(index, anchor, tuple(sides[best].tolist()), bool(steps[best]), index in bold)
        )
    return labels
