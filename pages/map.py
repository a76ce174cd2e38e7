"""The same words at every stage, laid out so that the stages can be compared."""

import streamlit as st

from kbvec import explore
from kbvec.explore.static import COLUMN_WIDTH, PAGE_WIDTH
from kbvec.ui import address, map_controls, map_notes
from kbvec.ui.reproduce import load_lines, reproduce
from kbvec.ui.shell import enter
from kbvec.ui.text import markdown
from kbvec.ui.widgets import download_table, page_width

view = enter(
    "Map", "The same words at every stage. Click a point, or use the lasso, to inspect words."
)
width = page_width()
request = map_controls.controls(view)
stages = view.stages()
word_map = explore.make_map(stages, request.word_set(view), **request.projection)
if word_map.missing:
    st.warning(markdown(map_notes.missing(view.model, word_map.missing)))

picked = [word for word in address.read("picked", "", str).split("\t") if word in word_map.words]
if request.animated:
    figure = explore.map_animation(word_map, edges=request.edges, width=width)
else:
    figure = explore.map_panels(word_map, edges=request.edges, marked=picked, width=width)


def pick() -> None:
    points = st.session_state["map"]["selection"]["points"]
    positions = sorted({point["customdata"] for point in points if "customdata" in point})
    address.put(picked="\t".join(word_map.words[i] for i in positions) or None)


if told := map_notes.story(word_map):
    st.html(told)
st.plotly_chart(
    figure,
    key="map",
    on_select=pick,
    config={
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtonsToRemove": ["toImage", "autoScale", "select2d", "zoomIn", "zoomOut"],
    },
    alt=f"Map of {len(word_map.words)} words at each stage",
)
st.html(map_notes.measures(word_map))
if picked:
    map_notes.inspect(view, word_map, picked)

with st.container(horizontal=True):
    for label, inches in (("SVG, one column", COLUMN_WIDTH), ("SVG, full width", PAGE_WIDTH)):
        st.download_button(
            label,
            lambda inches=inches: explore.to_svg(  # type: ignore[misc]
                explore.static_map(word_map, edges=request.edges, width=inches)
            ),
            "map.svg",
            "image/svg+xml",
            icon=":material/download:",
            on_click="ignore",
        )
    download_table("Coordinates", lambda: word_map.coordinates, "map.csv")

reproduce(python=[*load_lines(view), *request.python(view)])
