"""The method in one picture, and our scores beside the paper's."""

import streamlit as st

from kbvec.model.storage import STARTERS
from kbvec.ui.common import address
from kbvec.ui.common.reproduce import command, load_lines, reproduce
from kbvec.ui.common.shell import enter, page_file
from kbvec.ui.common.widgets import clickable
from kbvec.ui.home.panels import method, paper_table, stage_table

view = enter(
    "Teach word vectors what a knowledge base knows",
    "Text shows which words appear together, not which mean the same. “Dual-enhanced Word "
    "Representations based on Knowledge Base” (He, Zhou, Zhang and Feng, 2018) adds that knowledge "
    "in two layers. Move the sliders, and every page follows.",
)

clickable(method(), "method")

with st.container(horizontal=True, gap="xsmall"):
    st.page_link(page_file("map"), label="Watch words move", icon=":material/scatter_plot:")
    st.page_link(page_file("tune"), label="Tune the formula", icon=":material/tune:")
    st.page_link(page_file("word"), label="Ask why a word moved", icon=":material/match_word:")
    st.page_link(page_file("quiz"), label="Play against the models", icon=":material/quiz:")

names = view.compared_names()
if view.name not in STARTERS[:2]:
    st.html(stage_table(view, view.name))
if papers := [name for name in STARTERS[:2] if name in names]:
    st.html(paper_table(view, papers))
if "best" in names and view.name != "best":
    st.button(
        "Go beyond the paper: the model **best** adds a layer for antonyms and unseen words",
        type="tertiary",
        icon=":material/arrow_forward:",
        on_click=address.put,
        kwargs={"model": "best"},
    )

reproduce(
    shell=command(view, "evaluate"),
    python=[*load_lines(view), "print(kbvec.evaluate(model, **settings))"],
)
