"""The Results page's tabs, but for those that build the model again."""

from dataclasses import replace

import streamlit as st

from kbvec.evaluation.audits.leakage import audit, linked_items
from kbvec.evaluation.benchmarks.standard import (
    IQ_STYLE,
    IQ_SYNONYM,
    PUBLISHED,
    SIMLEX,
    simlex,
    simlex_parts,
)
from kbvec.evaluation.comparison import published
from kbvec.explore.figures.palette import stage_name
from kbvec.ui.common import address
from kbvec.ui.common.text import number, table, tag
from kbvec.ui.common.widgets import heading
from kbvec.ui.results.study import Study, Test
from kbvec.ui.results.tables import downloads, show_scores
from kbvec.ui.results.verdict import in_words, unit


def _note(text: str) -> None:
    st.html(tag("p.kb-note", text))


def _how_scored(study: Study) -> str:
    if study.on_common_items:
        return (
            "All rows are scored on the items that every one of them covers; “alone” is a row's "
            "score on the whole test. Lines and small figures are 95% intervals."
        )
    return (
        "Pairs with an unknown word are left out, and a question with one is wrong. Lines and "
        "small figures are 95% intervals."
    )


def scores(study: Study, width: int) -> None:
    _note(_how_scored(study))
    show_scores(study.scores(study.benchmarks), study.benchmarks, "scores", width)
    tests = f"[{', '.join(test.python for test in study.tests)}]"
    study.reproduce(study.scores_call(tests), study.command())


def parts_of_speech(study: Study, width: int) -> None:
    _note(f"{SIMLEX}, split by part of speech. {_how_scored(study)}")
    show_scores(study.scores(simlex_parts()), simlex_parts(), "parts-of-speech", width)
    standard = replace(study, test=Test(simlex(), "kbvec.simlex()", []))
    study.reproduce(study.scores_call("kbvec.simlex_parts()"), standard.command(by_pos=True))


def paired(study: Study, width: int) -> None:
    names = list(study.rows)
    with st.container(horizontal=True):
        first, second = (
            st.selectbox(
                label, format_func=stage_name, width=270, **address.one_of(key, names, row)
            )
            for label, key, row in (
                ("Is this row…", "first", study.view.model.stage()),
                (
                    "…better than this one?",
                    "second",
                    names[0] if study.view.model.graph else names[-1],
                ),
            )
        )
    if first == second:
        st.info("Choose two different rows.")
        return
    benchmark, comparison = study.benchmark, study.comparison
    change = comparison.outcome(first, benchmark).minus(comparison.outcome(second, benchmark))
    finding, reasons = in_words(stage_name(first), stage_name(second), benchmark, change)
    method = "McNemar's exact test" if unit(benchmark) == "questions" else "A paired z-test on ρ"
    small = f"{benchmark.name}. {method}, two-sided: p = {number(change.p_value, '.2g')}."
    st.html(tag("div.kb-card", heading(finding), tag("p", reasons), tag("small", small)))
    _note(
        "A paired test compares the rows item by item, so it can tell apart two rows whose "
        "intervals overlap. Of twenty tests between equal rows, about one finds a difference."
    )
    downloads(comparison.test(first, second), "paired-test")
    call = f"{study.compare_call(study.test.python)}.test({first!r}, {second!r})"
    study.reproduce(call, study.command(test=(first, second)))


def leakage(study: Study, width: int) -> None:
    model, benchmark = study.view.model, study.benchmark
    linked = linked_items(model.require_graph().knowledge, benchmark)
    title = (
        f"The knowledge base links {linked.sum():,} of the {len(linked):,} {unit(benchmark)} "
        f"directly ({linked.mean():.0%})"
    )
    note = (
        "A gain on linked items may be the answer copied from the knowledge base; a gain on "
        "unlinked ones cannot be a direct copy. “Look-up alone” uses no vectors: it calls two "
        "words similar if a link joins them, and opposite if they are antonyms."
    )
    st.html(heading(title, note))
    show_scores(audit(model, benchmark, rows=study.rows), [benchmark], "leakage", width, "items")
    test = study.test.python
    call = f"kbvec.audit(model, {test}, rows={study.compare_call(test)}.rows)"
    study.reproduce(call, study.command(audit=True))


def paper(study: Study, width: int) -> None:
    note = (
        "Table 2 of He, Zhou, Zhang and Feng (2018), from 11 GB of Wikipedia with WordNet and "
        f"ConceptNet. {IQ_SYNONYM} is the paper's own set of "
        f"questions: a score on {IQ_STYLE} comes from another test, and cannot be set against it."
    )
    st.html(heading("Published figures, not measured here", note))
    rows = [
        tag(
            "tr",
            tag("td", row, tag("span.muted", " (published)")),
            tag("td.number", number(figures[SIMLEX])),
            tag("td.number", number(figures[IQ_SYNONYM], ".2%")),
        )
        for row, figures in PUBLISHED.items()
    ]
    header: list[object] = ["", *(tag("th.number", name) for name in (SIMLEX, IQ_SYNONYM))]
    st.html(tag("div", table(header, rows), style="max-width:38rem"))
    downloads(published(), "published")
    study.reproduce("kbvec.published()", study.command(published=True))
