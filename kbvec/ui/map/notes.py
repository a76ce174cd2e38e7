"""What stands around the map: its story, its measures and the words that were picked."""

from collections.abc import Sequence

import streamlit as st

from kbvec.explore import WordMap
from kbvec.model.stages import Model
from kbvec.ui.common import address
from kbvec.ui.common.shell import page_file
from kbvec.ui.common.text import Html, join, number, stage_chip, table, tag
from kbvec.ui.common.view import View
from kbvec.ui.common.widgets import clickable, heading, word_button

MOST_INSPECTED = 20
_NEIGHBORS = 3
_STILL = 0.03
_GROUPS = {"strong": "strong words", "common": "common words", "antonym": "antonyms"}


def missing(model: Model, words: Sequence[str]) -> str:
    """Why some words are not on the map."""
    text = f"Left out, because the corpus lacks them: {', '.join(words[:20])}."
    if added := [word for word in words[:20] if model.origin(word)]:
        return f"{text} Only layer III has {', '.join(added)}: see the Word page."
    close = model.base.vocabulary.suggest(words[0])
    return f"{text} Did you mean {', '.join(close)}?" if close else text


def story(word_map: WordMap) -> Html | None:
    """What the stages did to these words, from the full vectors."""
    frame = word_map.measures
    roles = [role for role in _GROUPS if role in frame]
    if len(frame) < 2 or not roles:
        return None
    parts = []
    for role in roles:
        first, last = frame[role].iloc[0], frame[role].iloc[-1]
        verb = (
            "draw closer"
            if last > first + _STILL
            else "move away"
            if last < first - _STILL
            else "stay put"
        )
        change = tag("span.muted", f" (cosine {number(first)} → {number(last)})")
        parts.append(tag("span", tag("b", _GROUPS[role].capitalize()), f" {verb}", change))
    return tag("div.kb-row.kb-story", parts)


def measures(word_map: WordMap) -> Html:
    """The table that tells movement from noise."""
    frame, count = word_map.measures, word_map.neighbor_count
    titles = {
        "overlap": ("Neighbour overlap", "with the stage before"),
        "trustworthiness": ("Trustworthiness", "of the picture"),
        **{role: (name.capitalize(), "cosine to keyword") for role, name in _GROUPS.items()},
    }
    header: list[object] = ["Stage"]
    header += [tag("th.number", titles[name][0], tag("small", titles[name][1])) for name in frame]
    forms = [".0%" if name == "overlap" else ".2f" for name in frame]
    rows = [
        tag(
            "tr",
            tag("td", stage_chip(stage)),
            [tag("td.number", n) for n in map(number, values, forms)],
        )
        for stage, values in zip(word_map.stages, frame.to_numpy().tolist(), strict=True)
    ]
    note = (
        f"{len(word_map.words)} words; {word_map.description}. Overlap is the share of each word's "
        f"{count} nearest words on this map that stay, measured in all "
        f"{word_map.spaces[0].shape[1]} dimensions: where it is high, few words really changed "
        "neighbours, however far they seem to move. Trustworthiness is 1 if words drawn close are "
        "close, and about 0.5 for a random picture."
    )
    return join(table(header, rows), tag("p.kb-note", note))


def inspect(view: View, word_map: WordMap, picked: list[str]) -> None:
    """The picked words' roles, and their nearest words in the whole vocabulary at each stage."""
    shown, base = picked[:MOST_INSPECTED], view.model.base
    indices = base.vocabulary.find_all(shown)
    stages = view.stages()
    nearest = [each.nearest(indices, _NEIGHBORS, among=len(base))[0] for each in stages.values()]
    rows = []
    for i, word in enumerate(shown):
        at = word_map.words.index(word)
        ties = [f"{role} for {word_map.words[a]}" for a, b, role in word_map.links if b == at]
        cells = [tag("td", ", ".join(base.words[row] for row in found[i])) for found in nearest]
        role = tag("td.muted", ", ".join(ties) or word_map.roles[at])
        rows.append(tag("tr", tag("td", tag("b", word_button(word))), role, cells))
    note = "Their nearest words in the whole vocabulary. Click a word to see why it moved."
    if len(picked) > len(shown):
        note += f" These are the first {len(shown)} of {len(picked)}."
    header: list[object] = ["Word", "Role", *(tag("th", stage_chip(stage)) for stage in stages)]
    markup = join(heading("Picked words", note), table(header, rows))
    clickable(markup, "inspected", lambda word: st.session_state.update(opened=word))
    if word := st.session_state.pop("opened", None):
        st.switch_page(page_file("word"), query_params={"word": word})
    with st.container(horizontal=True):
        around = {"start": "words", "words": ", ".join(picked), "picked": None}
        st.button("Map around these words", on_click=address.put, kwargs=around)
        st.button("Clear", on_click=address.put, kwargs={"picked": None})
