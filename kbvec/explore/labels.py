"""Frame a map's panels, and place labels so that none covers another label or a point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Right, left, above, below, then the corners.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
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
    """Text for the point at position `point`, set beside `anchor` towards `side`, such as (1, 0) for right.

    A `moved` label's anchor is away from its point, so it needs a line to it.
    """

    point: int
    anchor: np.ndarray
    side: tuple[int, int]
    moved: bool


def shared_frame(layouts: np.ndarray, width: float, height: float, *, equal: bool) -> Frame:
    """One frame that holds every layout with a margin; with `equal`, one scale for both axes."""
    size = np.array([width, height], float)
    low, high = layouts.min(axis=(0, 1)), layouts.max(axis=(0, 1))
    scale = size * [0.82, 0.9] / (high - low).clip(1e-6)
    half = size / (scale.min() if equal else scale) / 2
    return Frame((low + high) / 2 - half, (low + high) / 2 + half, size)


def _text_width(text: str) -> float:
    return sum(
        0.36
        if c in _NARROW
        else 1.0
        if c in _WIDE or ord(c) > 0x2E7F
        else 0.68
        if c.isupper()
        else 0.56
        for c in text
    )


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

    A label may move `reach` steps from its point. A bold one may go further, and always gets a place.
    """
    points = (layout - frame.low) * frame.scale
    count = len(points)
    # The centre and half-size of each obstacle: the points, and then the labels placed so far.
    centres = np.concatenate([points, np.zeros((count, 2))])
    halves = np.full((2 * count, 2), 0.27 * font)
    halves[list(bold)] = 0.45 * font
    steps = np.repeat(np.arange(reach + 3), len(_SIDES))
    sides = np.tile(_SIDES, (reach + 3, 1))
    shifts = sides / np.hypot(*sides.T)[:, None] * steps[:, None] * 1.15 * font
    labels: list[Label] = []
    for index in dict.fromkeys([*bold, *range(count)]):
        wanted = index in bold
        half = np.array([_text_width(words[index]) * (0.56 if wanted else 0.5), 0.52]) * font
        tried = len(sides) if wanted else (reach + 1) * len(_SIDES)
        places = points[index] + shifts[:tried] + sides[:tried] * (half + 0.5 * font)
        used = count + len(labels)
        hits = np.abs(places[:, :1] - centres[:used, 0]) < half[0] + halves[:used, 0]
        hits &= np.abs(places[:, 1:] - centres[:used, 1]) < half[1] + halves[:used, 1]
        outside = ((places < half) | (places > frame.size - half)).any(axis=1)
        costs = hits.sum(axis=1) + count * (outside + hits[:, count:].sum(axis=1))
        best = int(costs.argmin())
        if wanted or costs[best] == 0:
            centres[used], halves[used] = places[best], half
            anchor = layout[index] + shifts[best] / frame.scale
            labels.append(Label(index, anchor, tuple(sides[best].tolist()), bool(steps[best])))
    return labels
