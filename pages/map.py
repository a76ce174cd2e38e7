"""The same words at every stage, laid out so that the stages can be compared."""

import streamlit as st

from kbvec import explore
from kbvec.explore.figures.static import COLUMN_WIDTH, PAGE_WIDTH
from kbvec.ui.common import address
from kbvec.ui.common.plots import map_plot
from kbvec.ui.common.reproduce import load_lines, reproduce
from kbvec.ui.common.shell import enter
from kbvec.ui.common.text import markdown
from kbvec.ui.common.widgets import download, download_table, page_width
from kbvec.ui.map import controls, notes

view = enter(
    "Map", "The same words at every stage. Click a point, or draw around several, to inspect them."
)
width = page_width()
request = controls.controls(view)
stages = view.stages()
word_map = explore.make_map(stages, request.word_set(view), **request.projection)
if word_map.missing:
    st.warning(markdown(notes.missing(view.model, word_map.missing)))

picked = [word for word in address.read("picked", "", str).split("\t") if word in word_map.words]


def pick(positions: list[int]) -> None:
    address.put(picked="\t".join(word_map.words[i] for i in positions) or None)


def pick_selected() -> None:
    points = st.session_state["animation"]["selection"]["points"]
    pick(sorted({point["customdata"] for point in points if "customdata" in point}))


if told := notes.story(word_map):
    st.html(told)
if request.animated:
    st.plotly_chart(
        explore.map_animation(word_map, edges=request.edges, width=width),
        key="animation",
        on_select=pick_selected,
        config={
            "displayModeBar": True,
            "displaylogo": False,
            "modeBarButtonsToRemove": ["toImage"],
        },
        alt=f"{len(word_map.words)} words moving from stage to stage",
    )
else:
    map_plot(word_map, width, edges=request.edges, marked=picked, on_pick=pick)
if picked:
    notes.inspect(view, word_map, picked)
st.html(notes.measures(word_map))


def svg(inches: float) -> str:
    return explore.to_svg(explore.static_map(word_map, edges=request.edges, width=inches))


with st.container(horizontal=True):
    download("SVG, one column", lambda: svg(COLUMN_WIDTH), "map.svg")
    download("SVG, full width", lambda: svg(PAGE_WIDTH), "map.svg")
    download_table("Coordinates", lambda: word_map.coordinates, "map.csv")

reproduce(python=[*load_lines(view), *request.python(view)])
