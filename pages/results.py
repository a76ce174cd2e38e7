"""Every score with its interval, and the tests of whether a gain is real."""

import streamlit as st

from kbvec.ui.common.shell import enter
from kbvec.ui.common.widgets import open_tab, page_width
from kbvec.ui.results import controls, panels, reruns
from kbvec.ui.results.verdict import verdict

view = enter(
    "Results", "Scores with their intervals, and how much of a gain is only the test looked up."
)
width = page_width()
study = controls.choose(view)

tabs = {
    "Scores": panels.scores,
    "Paired test": panels.paired,
    "Leakage": panels.leakage,
    "Built again": reruns.built_again,
    "Parts of speech": panels.parts_of_speech,
    "Published": panels.paper,
}
if view.model.graph is None:
    del tabs["Leakage"], tabs["Built again"]
    st.info("This model has only base vectors, so there is no gain to test.")
else:
    st.html(verdict(study, reruns.reruns(study)))

name, tab = open_tab(list(tabs))
with tab:
    tabs[name](study, width)
