"""One name and one colour for each stage and role.

The hues follow Okabe and Ito's palette for colour-blind readers, at a lightness that shows on both
white and near-black. Roles also differ in shape.
"""

from collections.abc import Iterable
from typing import NamedTuple

STAGE_NAMES = {"base": "Base", "layer1": "Layer I", "layer2": "Layer II", "layer3": "Layer III"}
STAGE_COLORS = {"base": "#7E8796", "layer1": "#2F86D6", "layer2": "#DB8700", "layer3": "#CC5F9E"}
GOOD = "#009E73"
BAD = "#D95B1E"
FAINT = "#9AA1AD"


class Mark(NamedTuple):
    """How a role is drawn: a Plotly symbol, a Matplotlib marker, and a width in pixels."""

    color: str
    symbol: str
    marker: str
    size: float


ROLE_MARKS = {
    "keyword": Mark("#7A62F0", "diamond", "D", 12),
    "strong": Mark(GOOD, "circle", "o", 8),
    "common": Mark(GOOD, "square-open", "s", 7),
    "antonym": Mark(BAD, "x", "X", 9),
    "unrelated": Mark(FAINT, "circle", "o", 5.5),
    # Where there is no knowledge base to give a word any other role.
    "word": Mark(STAGE_COLORS["base"], "circle", "o", 7),
}


def stage_colors(names: Iterable[str]) -> list[str]:
    """Each stage's own colour. A name that is no stage takes the colour of its position."""
    cycle = [*STAGE_COLORS.values(), GOOD, BAD]
    return [STAGE_COLORS.get(name, cycle[i % len(cycle)]) for i, name in enumerate(names)]


def stage_name(name: str) -> str:
    """What readers see for a stage; any other name stays as it is."""
    return STAGE_NAMES.get(name, name)
