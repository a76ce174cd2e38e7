"""Every score with its interval, and the tests of whether a gain is real."""

import streamlit as st

from kbvec.ui import results_controls, results_panels, results_reruns
from kbvec.ui.results_verdict import verdict
from kbvec.ui.shell import enter
from kbvec.ui.widgets import open_tab, page_width

view = enter(
    "Results", "Scores with their intervals, and how much of a gain is only the test looked up."
)
width = page_width()
study = results_controls.choose(view)

panels = {
    "Scores": results_panels.scores,
    "Paired test": results_panels.paired,
    "Leakage": results_panels.leakage,
    "Built again": results_reruns.built_again,
    "Parts of speech": results_panels.parts_of_speech,
    "Published": results_panels.paper,
}
if view.model.graph is None:
    del panels["Leakage"], panels["Built again"]
    st.info("This model has only base vectors, so there is no gain to test.")
else:
    st.html(verdict(study, results_reruns.reruns(study)))

name, tab = open_tab(list(panels))
with tab:
    panels[name](study, width)
