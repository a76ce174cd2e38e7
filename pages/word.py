"""One word: its neighbours at each stage, why it moved, and the words that changed most."""

import streamlit as st

from kbvec.ui.common import address
from kbvec.ui.common.reproduce import command, load_lines, reproduce
from kbvec.ui.common.shell import enter
from kbvec.ui.common.widgets import open_tab
from kbvec.ui.word import panels

view = enter("Word", "Follow one word through the stages. Click any word to go on to it.")
model, stages = view.model, view.stages()

example = "cheap" if "cheap" in model.base else model.base.words[0]
choice = address.bound("word", example, lambda text: text[: panels.LONGEST_WORD])
word = (
    st.text_input(
        "Word", width=300, label_visibility="collapsed", icon=":material/search:", **choice
    ).strip()
    or example
)
known = word in stages[model.stages[-1]]
if known:
    panels.neighbors(model, stages, word)
else:
    panels.suggestions(stages[model.stages[-1]], word)

names = ["Why it moved", "Similarity to other words", "Words that changed most"]
name, tab = open_tab(names if model.layer1 is not None else names[1:2])
with tab:
    if name == "Words that changed most":
        panels.ranking(view)
    elif known and name == "Why it moved":
        panels.why(view, word)
    elif known:
        panels.similarity(view, word)

if known:
    python = [
        *load_lines(view),
        "stages = kbvec.explore.stages(model, **settings)",
        f"print(kbvec.explore.compare_neighbors(stages, {word!r}))",
    ]
    if model.layer1 is not None:
        python.append(f"print(kbvec.explore.explain(model, {word!r}, **settings))")
    reproduce(shell=command(view, "neighbors", word), python=python)
