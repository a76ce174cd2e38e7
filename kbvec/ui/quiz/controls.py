"""Choosing a question, moving between questions, and answering them."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import streamlit as st

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Question, Questions
from kbvec.evaluation.benchmarks.reading import parse_question, read_questions
from kbvec.evaluation.benchmarks.standard import AUGUST, IQ_SYNONYM
from kbvec.explore.answers import Outcomes, question_groups
from kbvec.ui.common import address, registry
from kbvec.ui.common.text import markdown, tag

# Stands for the answer to a question that the visitor saw without answering it.
_SEEN = -1


@dataclass(frozen=True)
class Place:
    """`number` counts from 1, and is 0 for the paper's example or a typed question.

    `numbers` are the questions that pass the filter.
    """

    questions: Questions
    question: Question
    number: int
    numbers: list[int]


def go_to(number: int) -> None:
    address.put(question=number, own=None)


def question_set() -> Questions:
    sets = registry.question_sets()
    choice = address.one_of("set", list(sets))
    choice["on_change"] = lambda: address.put(set=st.session_state["set"], question=None)
    return sets[st.selectbox("Questions", width=250, **choice)]


def place(questions: Questions, outcomes: Outcomes, model: str) -> Place:
    """Draw the filter and the jump list, and say which question is open."""
    groups = {
        name: (np.flatnonzero(chosen) + 1).tolist()
        for name, chosen in question_groups(outcomes, model).items()
    }
    choice = address.one_of("show", list(groups))

    def open_first() -> None:
        name = st.session_state["show"]
        address.put(show=name)
        if groups[name]:
            go_to(groups[name][0])

    explanation = f"Fixed, broken and unknown refer to {markdown(model)}, the model in the sidebar."
    choice["on_change"] = open_first
    numbers = groups[st.selectbox("Show", width=180, help=explanation, **choice)]
    items = [AUGUST, *questions.items]
    number = int(address.read("question", 0.0, address.between(0, len(questions.items))))
    typed = _typed()
    st.selectbox(
        "Jump to",
        sorted({0, number, *numbers}),
        format_func=lambda n: f"{n or 'Example'} · {items[n].keyword.upper()}",
        index=None if typed else 0,
        placeholder="Your own question",
        **address.showing("jump", None if typed else number, lambda n: go_to(n or 0)),
    )
    return Place(questions, typed or items[number], 0 if typed else number, numbers)


def _typed() -> Question | None:
    line = address.read("own", "", str).strip()
    try:
        return parse_question(line) if line else None
    except KbvecError:
        return None


def own_questions() -> None:
    """A question that the visitor types, and on a private server, their IQ-Synonym-323 file."""
    with st.popover("Your own", icon=":material/edit:"):
        line = st.text_input(
            "Type a question as `KEYWORD::option,option::answer`",
            placeholder="BRAVE::Timid,Bold,Tall::Bold",
            **address.bound("own", "", str),
        )
        try:
            if line.strip():
                parse_question(line)
        except KbvecError as error:
            st.warning(markdown(error))
        if registry.is_shared():
            return
        st.file_uploader(
            f"Have the paper's {IQ_SYNONYM}? Every page will offer it first, to you only.",
            max_upload_size=2,
            key="upload",
            on_change=_take_upload,
        )
        if fault := st.session_state.get("upload_fault"):
            st.warning(markdown(fault))


def _take_upload() -> None:
    upload = st.session_state["upload"]
    st.session_state[registry.UPLOADED] = st.session_state["upload_fault"] = None
    if upload is None:
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload").with_suffix(Path(upload.name).suffix[:10])
        path.write_bytes(upload.getvalue())
        try:
            st.session_state[registry.UPLOADED] = replace(read_questions(path), name=IQ_SYNONYM)
            address.put(set=None, question=None)
        except KbvecError as error:
            st.session_state["upload_fault"] = str(error).replace(str(path), upload.name)


def _answers() -> dict[Question, int]:
    return st.session_state.setdefault("answers", {})


def _answer(question: Question, option: int) -> None:
    """Only the first answer counts."""
    _answers().setdefault(question, option)


def answers_given(questions: Questions) -> dict[int, int]:
    """The option that the visitor chose, by position, for each question that they answered."""
    answers = _answers()
    chosen = (answers.get(question, _SEEN) for question in questions.items)
    return {position: option for position, option in enumerate(chosen) if option != _SEEN}


def ask(place: Place) -> bool:
    """Draw the question with its options and the buttons; say whether the answer is showing."""
    question, answers = place.question, _answers()
    top, middle = st.container(), st.container(horizontal=True, key="options")
    with st.container(horizontal=True, vertical_alignment="center"):
        _navigation(place)
        if not st.toggle("Answer first", **address.switch("first", True)) and place.number:
            _answer(question, _SEEN)
    revealed = not place.number or question in answers
    prompt = tag("span.muted", "Which word is closest in meaning to ")
    top.html(
        tag(
            "div.kb-question",
            tag("small", _whereabouts(place)),
            prompt,
            tag("b", question.keyword.upper()),
        )
    )
    if revealed:
        middle.html(_marked_options(question, answers.get(question, _SEEN)))
        return True
    for position, option in enumerate(question.options):
        middle.button(
            markdown(option),
            key=f"option-{position}",
            width="stretch",
            shortcut=str(position + 1) if position < 9 else None,
            on_click=_answer,
            args=(question, position),
        )
    middle.button("Reveal", type="tertiary", shortcut="A", on_click=_answer, args=(question, _SEEN))
    return False


def _whereabouts(place: Place) -> str:
    total = len(place.questions.items)
    if place.number:
        where = f"Question {place.number:,} of {total:,}"
    elif place.question is AUGUST:
        where = "The paper's own example, not scored. Press Next to play"
    else:
        where = "Your own question, not scored"
    return (
        where
        if len(place.numbers) == total
        else f"{where} · the filter leaves {len(place.numbers):,}"
    )


def _marked_options(question: Question, chosen: int) -> str:
    tiles = []
    for position, option in enumerate(question.options):
        tone, mark = ("right", "✓ ") if position == question.answer else ("plain", "")
        if position == chosen != question.answer:
            tone, mark = "wrong", "✗ "
        yours = tag("span.muted", " (you)") if position == chosen else None
        tiles.append(tag(f"div.{tone}", mark, option, yours))
    return tag("div.kb-options", tiles)


def _navigation(place: Place) -> None:
    earlier = [number for number in place.numbers if number < place.number]
    later = [number for number in place.numbers if number > place.number]
    around = later + earlier

    def step(label: str, shortcut: str, choose: Callable[[], None], **options: Any) -> None:
        st.button(label, shortcut=shortcut, on_click=choose, disabled=not around, **options)

    step("Previous", "Left", lambda: go_to(around[-1]))
    step("Next", "Right", lambda: go_to(around[0]), type="primary")
    step("Random", "S", lambda: go_to(random.choice(around)))
