"""The parts of the Word page."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from kbvec.explore import compare_neighbors, explain, rank_changes, similarities
from kbvec.explore.changes import REFERENCE_WORDS
from kbvec.explore.figures.palette import stage_name
from kbvec.explore.word_sets import roles_around
from kbvec.model.stages import Model
from kbvec.ui.common import address
from kbvec.ui.common.text import Html, join, number, stage_chip, table, tag
from kbvec.ui.common.view import View
from kbvec.ui.common.widgets import bar, clickable, download_table, word_button
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

LONGEST_WORD = 100
SHOWN_TERMS = 60
SHOWN_CHANGES = 25
MOST_COMPARED = 12
_OWN_TERMS = {
    "own": "its layer I vector",
    "correction": "layer III's correction",
    "offset": "its own direction",
}


def _go_to(word: str) -> None:
    address.put(word=word, versus=None)


def suggestions(vectors: Vectors, word: str) -> None:
    """For an unknown word: known ones that are spelled nearly like it."""
    close = [
        tag("button.kb-link", each, data_pick=each) for each in _suggested(vectors.vocabulary, word)
    ]
    hint = [" Did you mean ", close] if close else " No known word is spelled like it."
    clickable(tag("div.kb-card", tag("b", word), " is not in this model.", hint), "close", _go_to)


@lru_cache(maxsize=32)
def _suggested(vocabulary: Vocabulary, word: str) -> list[str]:
    return vocabulary.suggest(word)


def neighbors(model: Model, stages: dict[str, Vectors], word: str) -> None:
    """A card for each stage, with the neighbours that it gained and lost."""
    rows = compare_neighbors(stages, word).to_numpy().tolist()
    cards = []
    for stage in stages:
        own = [row[1:] for row in rows if row[0] == stage]
        lines = [
            tag(
                f"li.{change}",
                word_button(other),
                tag("span", number(cosine)),
            )
            for other, cosine, change in own
            if change != "lost"
        ]
        lost = [[tag("s", word_button(other)), " "] for other, _, change in own if change == "lost"]
        body = tag("ol.kb-neighbors", lines) if own else tag("p.kb-note", "Not in this stage.")
        footer = tag("p.kb-note.lost", "Lost: ", lost) if lost else None
        cards.append(tag(f"div.kb-card.{stage}", tag("b", stage_chip(stage)), body, footer))
    note = "The nearest words by cosine. + marks one gained since the stage before."
    if origin := model.origin(word):
        note = f"Layer III added this word, from {origin}."
    markup = join(
        tag("div.kb-grid", cards, style=f"--least:{13 if len(cards) > 3 else 10}rem"),
        tag("p.kb-note", note),
    )
    clickable(markup, "neighbors", _go_to)


def why(view: View, word: str) -> None:
    """Each term of the word's vector in the last stage, with its exact share."""
    model = view.model
    stage = model.stages[-1]
    if len(model.stages) > 3 and word in model.base:
        choice = address.one_of("stage", model.stages[2:], stage)
        stage = st.segmented_control(
            "Stage", format_func=stage_name, required=True, label_visibility="collapsed", **choice
        )
    terms = explain(model, word, stage, **view.settings())
    records = terms.to_numpy().tolist()
    largest = max((r[3] for r in records if r[1] not in _OWN_TERMS), default=0) or 1
    rows = [_term(record, stage, largest) for record in records[:SHOWN_TERMS]]
    header: list[object] = ["Term", tag("th", "Share", colspan=2), tag("th.number", "Weight")]
    header += ["Link", "Definition"]
    totals: dict[str, float] = {}
    for _, role, _, share, *_ in records:
        totals[role] = totals.get(role, 0) + share
    names = _OWN_TERMS | {"strong": "strong words", "common": "common words", "part": "other words"}
    summary = [
        tag("span", tag("b", number(share, ".1%")), f" {names[role]}")
        for role, share in totals.items()
    ]
    note = (
        f"The {stage_name(stage)} vector is the weighted sum of these terms. A share is the part "
        "of its length that a term gives, so the shares add up to 100%."
    )
    if totals.keys() <= _OWN_TERMS.keys():
        note = "No related word counts for this word, so layer II leaves it where it was. " + note
    if len(records) > SHOWN_TERMS:
        note += f" These are the largest {SHOWN_TERMS} of {len(records):,}."
    markup = join(
        tag("div.kb-row", summary), tag("p.kb-note", note), tag("div.kb-tall", table(header, rows))
    )
    clickable(markup, "terms", _go_to)
    download_table("All terms", lambda: terms, "terms.csv")


def _term(record: list[Any], stage: str, largest: float) -> Html:
    word, role, weight, share, relation, source, definition = record
    own = role in _OWN_TERMS
    return tag(
        "tr",
        tag("td", tag("i", _OWN_TERMS[role]) if own else word_button(word)),
        tag("td.number", number(share, ".1%")),
        tag("td.short", None if own else bar(share / largest, stage)),
        tag("td.number", number(weight, ".3f")),
        tag(
            "td", relation.replace("_", " "), tag("small", f"{role} · {source}") if source else None
        ),
        tag("td.muted.prose", definition),
    )


def similarity(view: View, word: str) -> None:
    """The word's cosine to other words at every stage."""
    model, stages = view.model, view.stages()
    row = model.base.vocabulary.find(word)
    roles = {} if row is None else roles_around(model, row, **view.links())
    examples = {role: other for other, role in sorted(roles.items(), reverse=True)}
    default = ", ".join(model.base.words[other] for other in examples.values())
    typed = st.text_input(
        "Compare with",
        placeholder="Words, with commas between",
        **address.bound("versus", default, str),
    )
    others = [part.strip()[:LONGEST_WORD] for part in typed.split(",") if part.strip()]
    rows = []
    for other in others[:MOST_COMPARED]:
        cosines = similarities(stages, word, other)
        cells: object = [
            [tag("td.number.divided", number(cosine)), tag("td.track", bar(cosine, stage))]
            for stage, cosine in cosines.items()
        ]
        if np.isnan(list(cosines.values())).all():
            close = ", ".join(_suggested(stages[model.stages[-1]].vocabulary, other))
            hint = f" Did you mean {close}?" if close else ""
            cells = tag("td.muted", f"Not in this model.{hint}", colspan=2 * len(stages))
        role = roles.get(model.base.vocabulary.find_all([other])[0], "")
        rows.append(tag("tr", tag("td", other), tag("td.muted", role), cells))
    header: list[object] = [
        "Word",
        "Pair",
        *(tag("th.divided", stage_chip(s), colspan=2) for s in stages),
    ]
    if rows:
        st.html(table(header, rows))
    if len(others) > MOST_COMPARED:
        st.caption(f"These are the first {MOST_COMPARED} of {len(others):,} words.")


@lru_cache(maxsize=6)
def _ranked(
    model: Model, before: str, after: str, among: int, **settings: Any
) -> tuple[pd.DataFrame, Html]:
    old, new = (model.vectors(stage, **settings) for stage in (before, after))
    ranked, words = rank_changes(old, new, among), model.base.words
    top = ranked.head(SHOWN_CHANGES)
    indices = model.base.vocabulary.find_all(top["word"])
    nearest = [each.nearest(indices, 10, among=len(words))[0].tolist() for each in (old, new)]
    rows = [
        tag(
            "tr",
            tag("td", word_button(word)),
            tag("td.number", number(change)),
            tag("td.short", bar(change, after)),
            tag("td.number", f"{len(set(was) & set(now))} of {len(was)}"),
            [tag("td.muted", ", ".join(words[row] for row in found[:3])) for found in (was, now)],
        )
        for word, change, was, now in zip(top["word"], top["change"], *nearest, strict=True)
    ]
    header: list[object] = [
        "Word",
        tag("th", "Change", colspan=2),
        tag("th.number", "Neighbours kept"),
    ]
    header += [tag("th", stage_chip(stage)) for stage in (before, after)]
    return ranked, tag("div.kb-tall", table(header, rows))


def ranking(view: View) -> None:
    """The vocabulary, ranked by how much a stage changed each word."""
    model, size = view.model, len(view.model.base)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        after = st.segmented_control(
            "Changed by",
            format_func=stage_name,
            required=True,
            **address.one_of("by", model.stages[1:]),
        )
        pools = [*(count for count in (2_000, 10_000) if count < size), size]
        among = st.segmented_control(
            "Among",
            format_func=lambda count: (
                f"All {size:,} words" if count == size else f"The first {count:,}"
            ),
            required=True,
            **address.one_of("among", pools, pools[min(1, len(pools) - 1)]),
        )
    before = model.stages[model.stages.index(after) - 1]
    settings = {} if after == "layer1" else view.settings()
    with st.spinner("Ranking the words"):
        ranked, markup = _ranked(model, before, after, among, **settings)
    note = (
        f"Change is 1 less the correlation between a word's cosines to the first "
        f"{min(REFERENCE_WORDS, size):,} words before and after. It needs no shared axes, so it "
        "also suits stages that were trained apart."
    )
    clickable(join(tag("p.kb-note", note), markup), "ranking", _go_to)
    download_table("The whole ranking", lambda: ranked, "changes.csv")
