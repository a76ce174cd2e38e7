"""Synonym questions: answer one, then see every model's answer and the link behind it."""

import streamlit as st

from kbvec.evaluation.outcome import judge
from kbvec.ui.common.reproduce import load_lines, reproduce
from kbvec.ui.common.shell import enter
from kbvec.ui.common.widgets import page_width
from kbvec.ui.quiz import answers, controls

view = enter("Quiz", "Answer a synonym question, then see how every model answered it, and why.")
width = page_width()
stages = {model.name: view.stages(model) for model in view.compared()}

row = st.container(horizontal=True, vertical_alignment="bottom")
with row:
    questions = controls.question_set()
outcomes = {
    name: {stage: judge(vectors, questions) for stage, vectors in each.items()}
    for name, each in stages.items()
}
with row:
    place = controls.place(questions, outcomes, view.name)
    controls.own_questions()

with st.container(border=True):
    revealed = controls.ask(place)
if given := controls.answers_given(questions):
    st.html(answers.running_score(given, questions, outcomes))
if revealed:
    st.html(answers.answer_table(place.question, stages, outcomes))
    st.html(answers.links(view, place.question))
answers.overview(place, outcomes, width)

keyword, options = place.question.keyword, list(place.question.options)
reproduce(
    python=[
        *load_lines(view),
        "stages = kbvec.explore.stages(model, **settings)",
        f"for option in {options}:",
        f"    print(option, kbvec.explore.similarities(stages, {keyword!r}, option))",
    ]
)
