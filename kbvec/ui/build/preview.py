"""Show how the inputs were read, before any work starts."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from kbvec.errors import KbvecError
from kbvec.files.downloads import fetched
from kbvec.files.input.file import InputFile
from kbvec.jobs.inputs import stamp
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.knowledge.matching import MatchReport
from kbvec.knowledge.names import IGNORE
from kbvec.knowledge.relations import RELATIONS
from kbvec.knowledge.sources import UnknownRelations, load_knowledge
from kbvec.model.opening import as_model, open_target
from kbvec.ui.common.jobs import list_notices, warn
from kbvec.ui.common.text import Html, join, markdown, number, table, tag
from kbvec.ui.common.widgets import bar
from kbvec.ui.inputs.read_as import described, explain
from kbvec.vectors.vocabulary import Vocabulary

# Larger inputs take minutes to read, so they are previewed only on request.
UNASKED_BYTES = 250_000_000
_ROWS = 5
_MOST_MAPPED = 40
_MEANINGS = {
    "synonym": "means the same",
    "similar_to": "is similar",
    "related_to": "is related",
    "broader": "the second term is broader",
    "narrower": "the second term is narrower",
    "antonym": "is the opposite",
    IGNORE: "leave these edges out",
}


class Words(NamedTuple):
    """What is kept of vectors or a corpus: their words, and something to show."""

    vocabulary: Vocabulary
    summary: Html
    notices: tuple[str, ...] = ()


def said(read: Any) -> tuple[str, ...]:
    """How vectors, a corpus or a knowledge base were read, and their notices."""
    return tuple(dict.fromkeys([*read.readings, *read.notices]))


def wanted(*sources: str) -> bool:
    """Whether to read these now."""
    size = stamp(*sources)[0]
    return size <= UNASKED_BYTES or st.toggle(
        f"Read all {size / 1e6:,.0f} MB for a preview", key=f"preview-{sources}"
    )


@st.cache_resource(max_entries=2, show_spinner="Reading the vectors…")
def read_vectors(source: str | InputFile, language: str, version: object) -> Words | KbvecError:
    """A fault is returned, not raised, so that a broken file too is read only once."""
    try:
        vectors = as_model(open_target(source, language=language)).base
    except KbvecError as error:
        return error.with_traceback(None)
    first = vectors.rows(np.arange(min(_ROWS, len(vectors))))[:, :4]
    rows = [
        tag("tr", tag("td", word), [tag("td.number", number(float(v), ".3f")) for v in values])
        for word, values in zip(vectors.words, first, strict=False)
    ]
    header: list[object] = [
        "First words",
        *(tag("th.number", n + 1) for n in range(first.shape[1])),
    ]
    size = tag("b", f"{len(vectors):,} words × {vectors.dim} dimensions")
    return Words(vectors.vocabulary, join(size, table(header, rows)), said(vectors))


@st.cache_resource(max_entries=2, show_spinner="Reading the text…")
def read_corpus(
    sources: Sequence[str | InputFile], min_count: int, version: object, _phrases: Sequence[str]
) -> Words | KbvecError:
    """The tokens stay in the cache, where training finds them. `version` covers the phrases."""
    from kbvec.corpus import prepare_corpus

    try:
        corpus = prepare_corpus([fetched(str(name)) or name for name in sources], phrases=_phrases)
        corpus.check_lines()
        words = corpus.vocabulary(min_count)
    except KbvecError as error:
        return error.with_traceback(None)
    ids = corpus.read(0, 200)
    facts = {
        "First tokens": " ".join(corpus.spans.decode(ids[ids > 0][:40])),
        "Commonest": ", ".join(words[:12]),
        "Rarest kept": ", ".join(words[-8:]),
    }
    rows = [tag("tr", tag("td.whole.muted", name), tag("td", text)) for name, text in facts.items()]
    size = f"{corpus.tokens:,} tokens, and {len(words):,} words seen {min_count} times or more"
    return Words(Vocabulary(words), join(tag("b", size), table([], rows)), said(corpus))


def show_words(words: Words | KbvecError) -> None:
    if isinstance(words, KbvecError):
        explain(words)
    else:
        st.html(tag("div.kb-card", words.summary))
        list_notices(words.notices)


@st.cache_resource(max_entries=4, show_spinner="Reading the knowledge base…")
def _knowledge(
    sources: Sequence[str | InputFile], meanings: Mapping[str, str], language: str, version: object
) -> KnowledgeBase | KbvecError:
    try:
        return load_knowledge(*sources, relation_map=meanings, language=language)
    except KbvecError as error:
        return error.with_traceback(None)


def read_knowledge(
    sources: Sequence[str], meanings: Mapping[str, str], language: str
) -> KnowledgeBase | KbvecError:
    return _knowledge(described(sources), meanings, language, stamp(*sources))


def ask_meanings(files: Sequence[str], language: str) -> dict[str, str] | None:
    """What the files' own relation names mean; None until the user has said so for each."""
    unknown = read_knowledge(files, {}, language) if files else None
    if not isinstance(unknown, UnknownRelations):
        return {}
    if len(unknown.names) > _MOST_MAPPED:
        warn(
            f"{unknown.cause} There are {len(unknown.names):,}: is that column really the relation?"
        )
        return None
    with st.container(border=True):
        note = "kbvec does not know these names, and never assumes that one means similar."
        st.html(join(tag("b", "What do these relations or columns mean?"), tag("p.kb-note", note)))
        answers = {
            name: st.selectbox(
                markdown(name),
                list(dict.fromkeys([*_MEANINGS, *RELATIONS])),
                None,
                format_func=lambda r: f"{r}: {_MEANINGS[r]}" if r in _MEANINGS else r,
                key=f"meaning-{name}",
                persist_state="session",
            )
            for name in unknown.names
        }
    given = {name: meaning for name, meaning in answers.items() if meaning}
    return given if len(given) == len(answers) else None


@st.cache_resource(
    max_entries=4,
    show_spinner="Matching the terms…",
    hash_funcs={KnowledgeBase: id, Vocabulary: id},
)
def _matches(
    knowledge: KnowledgeBase, vocabulary: Vocabulary
) -> tuple[list[MatchReport], object, object]:
    """The arguments are kept too, since their ids are the key."""
    return Graph.match(knowledge, vocabulary).report(), knowledge, vocabulary


def _source(knowledge: KnowledgeBase, source: str, report: MatchReport | None) -> Html:
    own = knowledge.filter(knowledge.mask("source", [source]))
    counts = [f"{name} {count:,}" for name, count in own.relations.items()]
    more = f" and {len(counts) - 6} more" if len(counts) > 6 else ""
    parts = [tag("b", source), tag("small", f"{len(own):,} edges: {', '.join(counts[:6])}{more}")]
    if source != "wordnet":
        edges = own.describe(np.arange(min(_ROWS, len(own)))).to_pylist()
        rows = [
            tag("tr", [tag("td", edge[name]) for name in ("head", "relation", "tail")])
            for edge in edges
        ]
        parts.append(table(["First edges", "", ""], rows))
    if report:
        filled = bar(report.matched_terms / max(1, report.terms), "layer1")
        matched = str(report).removeprefix(f"{source}: ")
        parts.append(tag("div", filled, tag("p.kb-note", matched), style="margin-top:.6rem"))
    return tag("div.kb-card", parts)


def show_knowledge(knowledge: KnowledgeBase | KbvecError, words: Words | None) -> bool:
    """Each source's relations and first edges, and what matched. False if a build must fail."""
    if isinstance(knowledge, KbvecError):
        explain(knowledge)
        return False
    reports = {r.source: r for r in _matches(knowledge, words.vocabulary)[0]} if words else {}
    for source in knowledge.sources:
        st.html(_source(knowledge, source, reports.get(source)))
    list_notices(said(knowledge))
    lost = [source for source, report in reports.items() if not report.matched_terms]
    for source in lost:
        warn(f"Nothing in {source} matches. Check its language and spelling, or leave it out.")
    return not lost
