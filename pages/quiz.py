"""Synonym questions: answer one, then see every model's answer and the link behind it."""

import streamlit as st

from kbvec.evaluation.outcome import judge
from kbvec.ui import quiz_answers, quiz_controls
from kbvec.ui.reproduce import load_lines, reproduce
from kbvec.ui.shell import enter
from kbvec.ui.widgets import page_width

view = enter("Quiz", "Answer a synonym question, then see how every model answered it, and why.")
width = page_width()
stages = {model.name: view.stages(model) for model in view.compared()}

row = st.container(horizontal=True, vertical_alignment="bottom")
with row:
    questions = quiz_controls.question_set()
outcomes = {
    name: {stage: judge(vectors, questions) for stage, vectors in each.items()}
    for name, each in stages.items()
}
with row:
    place = quiz_controls.place(questions, outcomes, view.name)
    quiz_controls.own_questions()

with st.container(border=True):
    revealed = quiz_controls.ask(place)
if given := quiz_controls.answers_given(questions):
    st.html(quiz_answers.running_score(given, questions, outcomes))
if revealed:
    st.html(quiz_answers.answer_table(place.question, stages, outcomes))
    st.html(quiz_answers.links(view, place.question))
quiz_answers.overview(place, outcomes, width)

keyword, options = place.question.keyword, list(place.question.options)
reproduce(
    python=[
        *load_lines(view),
        "stages = kbvec.explore.stages(model, **settings)",
        f"for option in {options}:",
        f"    print(option, kbvec.explore.similarities(stages, {keyword!r}, option))",
    ]
)
