"""The Tune page's tabs."""

from dataclasses import asdict
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Benchmark, Questions
from kbvec.evaluation.benchmarks.standard import iq_style_dev
from kbvec.evaluation.outcome import judge
from kbvec.evaluation.tuning import FOLDS, tune
from kbvec.explore import item_changes
from kbvec.explore.figures.palette import stage_name
from kbvec.knowledge.relations import RELATIONS
from kbvec.ui.common import address, registry
from kbvec.ui.common.text import Html, join, markdown, number, score_text, stage_chip, table, tag
from kbvec.ui.common.view import SYMBOLS, View
from kbvec.ui.common.widgets import clickable, download_table
from kbvec.vectors.store import Vectors

SHOWN_ITEMS = 7
MOST_PINS = 12


def helped_and_hurt(stages: dict[str, Vectors], stage: str, benchmark: Benchmark) -> None:
    """The items that a stage changed most, against the stage before."""
    names = list(stages)
    position = max(1, names.index(stage))
    two = names[position - 1 : position + 1]
    changes = item_changes(*(judge(stages[name], benchmark) for name in two))
    asked = isinstance(benchmark, Questions)
    header: list[object] = [tag("th.number", stage_chip(name)) for name in two]
    header += [] if asked else [tag("th.number", "Rating")]

    def side(title: str, tone: str, items: pd.DataFrame) -> Html:
        rows = []
        for item, first, second, before, after, _ in items.head(SHOWN_ITEMS).to_numpy().tolist():
            values = [number(value, "+.2f" if asked else ".2f") for value in (before, after)]
            if not isinstance(benchmark, Questions):
                values.append(f"{benchmark.ratings[item]:.3g}")
            rows.append(
                tag("tr", tag("td", f"{first} – {second}"), [tag("td.number", v) for v in values])
            )
        rows = rows or [tag("tr", tag("td.muted", "None"))]
        return table([tag("th", tag(f"span.{tone}", title)), *header], rows)

    helped = side(f"Helped most by {stage_name(two[1])}", "good", changes[changes["gain"] > 1e-6])
    hurt = side("Hurt most", "bad", changes[changes["gain"] < -1e-6][::-1])
    note = (
        "Figures are the answer's lead in cosine over the best other option: above 0 is right."
        if asked
        else "Figures are cosines. A pair is helped when its rank nears the one people gave it."
    )
    grid = tag("div.kb-grid", helped, hurt, style="--least:22rem;column-gap:2rem")
    st.html(join(grid, tag("p.kb-note", note)))
    download_table("All items", lambda: changes, "item-changes.csv")


def _weights_text(weights: dict[str, float]) -> str:
    return ", ".join(f"{SYMBOLS[name]} {value:g}" for name, value in weights.items())


def _weights(view: View, weights: dict[str, float]) -> dict[str, float]:
    """The weights that the chosen model uses."""
    return {k: v for k, v in weights.items() if k != "delta" or view.model.layer3 is not None}


def auto_tune(view: View, benchmarks: dict[str, Benchmark]) -> None:
    """Search the weights on a benchmark, set the sliders, and give the cross-validated score."""
    offered = {iq_style_dev().name: iq_style_dev()} | benchmarks
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Tune on", width=300, **address.one_of("tune_on", list(offered)))
        st.button(
            "Find the best weights", type="primary", on_click=_search, args=(view, offered[name])
        )
    st.caption(
        f"Tries a grid of weights and sets the sliders to the best. Each of {FOLDS} folds is then "
        "scored at the weights that the other folds chose, which is a fair estimate for new items."
    )
    if found := st.session_state.get("tuning", {}).get(view.name):
        st.html(found)


def _search(view: View, benchmark: Benchmark) -> None:
    try:
        tuning = tune(view.model, benchmark, **view.settings())
    except KbvecError as error:
        st.session_state["tuning"] = {view.name: tag("p.bad", error)}
        return
    weights = _weights(view, asdict(tuning.weights))
    address.put(**weights)
    score, low, high, before = (
        score_text(benchmark, tuning.table[column][0])
        for column in ("score", "low", "high", "before")
    )
    lines = [
        tag("p", "Best weights: ", tag("b", _weights_text(weights))),
        tag(
            "p",
            f"Cross-validated on {benchmark.name}: ",
            tag("b", score),
            f" ({low} to {high}), against {before} at the weights before.",
        ),
    ]
    if not tuning.table["score"][0] > tuning.table["before"][0]:
        lines.append(tag("p", "So the search found nothing that holds up on new items."))
    if benchmark is not iq_style_dev():
        flattered = f"The {benchmark.name} score above now flatters the model. Report this one."
        lines.append(tag("p.bad", flattered))
    st.session_state["tuning"] = {view.name: tag("div.kb-card.kb-lines", lines)}


def pinned(view: View, benchmarks: list[Benchmark]) -> None:
    """The last stage's scores at settings that the visitor has kept, beside the current ones."""
    pins: list[tuple[dict[str, object], dict[str, Any]]] = st.session_state.setdefault("pins", [])
    current = _record(view, benchmarks)
    full = len(pins) >= MOST_PINS or any(record == current for _, record in pins)
    columns = [key for key in current if key != "settings"]

    def row(record: dict[str, Any], actions: object) -> Html:
        cells = [tag("td", record["model"]), tag("td", record["settings"])]
        for benchmark in benchmarks:
            score = record.get(benchmark.name, float("nan"))
            gap = score_text(benchmark, score - current[benchmark.name], signed=True)
            against = None if record is current else tag("small", gap)
            cells.append(tag("td.number", score_text(benchmark, score), against))
        return tag("tr", cells, tag("td.number", actions))

    def act(picked: str) -> None:
        action, _, position = picked.partition(" ")
        for kept, _ in pins[int(position) :][:1]:
            if action == "use":
                address.put(**kept)
            else:
                del pins[int(position)]

    rows = [row(current, tag("span.muted", "now"))]
    for i, (_, record) in enumerate(pins):
        buttons = [
            tag("button.kb-link", a.title(), data_pick=f"{a} {i}") for a in ("use", "remove")
        ]
        rows.append(row(record, buttons))
    header: list[object] = [
        "Model",
        "Settings",
        *(tag("th.number", name) for name in columns[1:]),
        "",
    ]
    clickable(table(header, rows), "pinned", act)
    with st.container(horizontal=True):
        add = partial(pins.append, (view.choices(), current))
        st.button("Pin these settings", icon=":material/push_pin:", on_click=add, disabled=full)
        if pins:
            download_table(
                "Pinned settings", lambda: pd.DataFrame(r for _, r in pins), "pinned.csv"
            )


def _record(view: View, benchmarks: list[Benchmark]) -> dict[str, Any]:
    vectors = view.model.vectors(**view.settings())
    switched = [f"with {name}" for name in sorted(view.on)]
    switched += [f"no {name}" for name in sorted(view.off | view.without)]
    text = ", ".join([_weights_text(_weights(view, asdict(view.weights))), *switched])
    scores = {benchmark.name: judge(vectors, benchmark).score for benchmark in benchmarks}
    return {"model": view.name, "settings": text} | scores


def switches(view: View) -> None:
    """Which relations and sources layer II averages over, and the pairs that they give."""
    model = view.model
    knowledge, own = model.require_graph().knowledge, set(model.manifest.relations)
    relations, sources = model.selection(**view.links())
    offered = [name for name in knowledge.relations if not RELATIONS[name].negative]

    def store_relations(chosen: list[str]) -> None:
        on, off = set(chosen) - own, own.intersection(offered) - set(chosen)
        address.put(on=",".join(sorted(on)) or None, off=",".join(sorted(off)) or None)

    def store_sources(chosen: list[str]) -> None:
        address.put(without=",".join(sorted(set(knowledge.sources) - set(chosen))) or None)

    for label, counts, options, chosen, store in (
        ("Relations", knowledge.relations, offered, relations, store_relations),
        ("Sources", knowledge.sources, list(knowledge.sources), sources, store_sources),
    ):
        st.pills(
            f"{label}, with their edges in the knowledge base",
            options,
            selection_mode="multi",
            format_func={
                name: f"{markdown(name)} · {counts[name]:,}" for name in options
            }.__getitem__,
            wrap=True,
            **address.showing(label.lower(), [name for name in options if name in chosen], store),
        )
    strong, common = (matrix.nnz for matrix in model.related(relations, sources))
    counts_text = [tag("b", f"{strong:,}"), " strong and ", tag("b", f"{common:,}"), " common"]
    note = " α needs both kinds to have any effect." if 0 in (strong, common) else ""
    st.html(tag("p", counts_text, " pairs in this vocabulary, each direction counted.", note))
    trained = set(model.manifest.settings.get("layer1", {}).get("relations", own))
    if (trained ^ set(relations)) & set(offered) or len(sources) < len(knowledge.sources):
        later = "Layers I and III were" if model.layer3 else "Layer I was"
        how = "" if registry.is_shared() else " Build the model again to change that."
        st.info(
            f"These switches change layer II only. {later} trained with other edges, "
            f"and would need to be run again to follow them.{how}",
            icon=":material/info:",
        )
