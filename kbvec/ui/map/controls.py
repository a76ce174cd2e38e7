"""The Map page's controls, and the map that they ask for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import streamlit as st

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.standard import AUGUST
from kbvec.explore import THEMES, WordSet, choose_words, rank_changes
from kbvec.explore.figures.palette import stage_name
from kbvec.explore.maps import PERPLEXITY, PROJECTIONS
from kbvec.model.stages import Model
from kbvec.ui.common import address, registry
from kbvec.ui.common.view import View

# Each way to start, under the name of the choice that holds its details.
STARTS = {
    "preset": "A theme",
    "words": "Typed words",
    "question": "A question",
    "changed": "Changed most",
}
MOST_KEYWORDS = 40
MOST_WORDS = 300
_CHANGED_AMONG = 10_000
_FIRST_WORDS = "Its first words"


@dataclass(frozen=True)
class Request:
    """`projection` holds the keyword arguments of `make_map`."""

    keywords: tuple[str, ...]
    also: tuple[str, ...]
    size: int
    projection: dict[str, Any]
    edges: bool
    animated: bool

    def word_set(self, view: View) -> WordSet:
        return _word_set(view.model, self.keywords, self.size, also=self.also, **view.links())

    def python(self, view: View) -> list[str]:
        """Lines that draw this map, after those that load the model."""
        choice = ({"also": list(self.also)} if self.also else {}) | view.links()
        extra, how = (
            "".join(f", {k}={v!r}" for k, v in d.items()) for d in (choice, self.projection)
        )
        return [
            f"words = kbvec.explore.choose_words(model, {list(self.keywords)}, {self.size}{extra})",
            "stages = kbvec.explore.stages(model, **settings)",
            f"word_map = kbvec.explore.make_map(stages, words{how})",
            f'kbvec.explore.static_map(word_map, edges={self.edges}).savefig("map.svg")',
        ]


_word_set = lru_cache(maxsize=64)(choose_words)


def split_words(text: str, model: Model) -> tuple[str, ...]:
    """Words between commas, semicolons or tabs. Spaces part words too, unless they form a term."""
    words: list[str] = []
    for part in re.split(r"[,;\t\n，、]", text):
        whole = model.base.vocabulary.find(part) is not None
        words += [part.strip()] if whole else part.split()
    return tuple(dict.fromkeys(words))


def controls(view: View) -> Request:
    """Draw the row of controls above the map."""
    model = view.model
    with st.container(horizontal=True, vertical_alignment="bottom"):
        implied = next((name for name in STARTS if address.read(name, "", str)), None)
        offered = [name for name in STARTS if name != "changed" or model.layer1 is not None]
        start = st.selectbox(
            "Start from",
            format_func=STARTS.__getitem__,
            width=150,
            **address.one_of("start", offered, implied if implied in offered else None),
        )
        words = _keywords(start, model)
        kind = st.selectbox(
            "Projection",
            format_func=PROJECTIONS.__getitem__,
            width=130,
            **address.one_of("projection", list(PROJECTIONS)),
        )
        shape = st.segmented_control(
            "View",
            format_func=str.title,
            size="large",
            required=True,
            **address.one_of("view", ["panels", "animation"]),
        )
        with st.popover("Options", icon=":material/settings:"):
            size = _whole_slider("Words on the map", "size", 10, MOST_WORDS, 48)
            projection: dict[str, Any] = {"projection": kind}
            if kind == "tsne":
                projection["perplexity"] = _whole_slider(
                    "Perplexity", "perplexity", 2, 50, PERPLEXITY
                )
                projection["seed"] = _whole_slider("Seed", "seed", 0, 20, 0)
            edges = st.toggle("Draw the knowledge base's edges", **address.switch("edges"))
    if kind == "axes":
        projection["axes"] = _axes(model)
    keywords, also = words[:MOST_KEYWORDS], words[MOST_KEYWORDS:]
    if len(words) > MOST_WORDS:
        raise KbvecError(f"A map here holds at most {MOST_WORDS} words. Remove some.")
    return Request(keywords, also, size, projection, edges, shape == "animation")


def _whole_slider(label: str, name: str, low: int, high: int, default: int) -> int:
    within = address.between(low, high)
    return st.slider(
        label, low, high, **address.bound(name, default, lambda text: int(within(text)))
    )


def _themes(model: Model) -> dict[str, tuple[str, ...]]:
    present = {name: tuple(w for w in words if w in model.base) for name, words in THEMES.items()}
    usable = {name: words for name, words in present.items() if words}
    return usable or {_FIRST_WORDS: tuple(model.base.words[:3])}


def _keywords(start: str, model: Model) -> tuple[str, ...]:
    themes = _themes(model)
    if start == "preset":
        label = {name: f"{name}: {', '.join(words)}" for name, words in themes.items()}
        choice = address.one_of("preset", list(themes))
        return themes[st.selectbox("Theme", format_func=label.__getitem__, **choice)]
    if start == "words":
        first = ", ".join(next(iter(themes.values())))
        typed = st.text_input("Keywords, with commas between", **address.bound("words", first, str))
        return split_words(typed, model)
    if start == "question":
        return _question_words()
    choice = address.one_of("changed", model.stages[1:])
    stage = st.selectbox(
        f"Of the first {min(_CHANGED_AMONG, len(model.base)):,} words, those changed most by",
        format_func=stage_name,
        **choice,
    )
    return _most_changed(model, stage)


def _question_words() -> tuple[str, ...]:
    sets = registry.question_sets()
    name = next(iter(sets))
    if len(sets) > 1:
        name = st.selectbox("Questions", **address.one_of("set", list(sets)))
    items = [AUGUST, *sets[name].items]
    number = st.selectbox(
        "Question",
        format_func=lambda n: (
            f"{n or 'Example'} · {items[n].keyword.upper()}: {', '.join(items[n].options)}"
        ),
        **address.one_of("question", range(len(items))),
    )
    question = items[number]
    return (question.keyword, *question.options)


@lru_cache(maxsize=16)
def _most_changed(model: Model, stage: str) -> tuple[str, ...]:
    before = model.stages[model.stages.index(stage) - 1]
    ranked = rank_changes(model.vectors(before), model.vectors(stage), _CHANGED_AMONG)
    return tuple(ranked["word"][:4])


def _axes(model: Model) -> list[tuple[str, ...]]:
    pairs = []
    defaults: list[Sequence[str]] = [("bad", "good"), ("weak", "strong")]
    if not all(word in model.base for pair in defaults for word in pair):
        defaults = [model.base.words[:2], model.base.words[2:4]]
    with st.container(horizontal=True):
        for name, label, pair in zip(
            "xy", ("Left to right", "Bottom to top"), defaults, strict=True
        ):
            text = st.text_input(f"{label}: two words", **address.bound(name, ", ".join(pair), str))
            pairs.append(split_words(text, model))
    return pairs
