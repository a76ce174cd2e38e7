"""Why a word moved, and what the knowledge base says about two words."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from kbvec.errors import KbvecError
from kbvec.explore.word_sets import linked_rows
from kbvec.knowledge.graph import Graph
from kbvec.layers.added import AddedVectors
from kbvec.layers.blended import BlendedVectors
from kbvec.model.stages import Model
from kbvec.vectors.algebra import divide

_DESCRIPTION = ["relation", "source", "definition"]


def explain(model: Model, word: str, stage: str | None = None, **settings: Any) -> pd.DataFrame:
    """The terms of a word's vector in layer II or III, one a row. `settings` are `Model.vectors`'.

    `role` is `own` (its layer I vector), `strong`, `common`, `correction`, or, for a word that
    layer III made from others, `part` and `offset`. The new vector v is the sum of `weight` ×
    each term's vector u. `share` is weight × u·v / v·v: the part of v's length that the term
    gives. Shares sum to 1.
    """
    vectors = model.vectors(stage, **settings)
    if not isinstance(vectors, BlendedVectors):
        raise KbvecError(f"{vectors.stage} is trained, so it has no terms; layer2 and layer3 do.")
    result, row = vectors[word], vectors.vocabulary.find(word)
    if row is not None and row < len(model.base):
        terms, parts = _terms(model, vectors, row, settings)
    else:
        assert vectors.blend.added is not None
        terms, parts = _added_terms(vectors.blend.added, word, row)
    frame = pd.DataFrame(terms, columns=["word", "role", "weight", *_DESCRIPTION])
    shares = frame["weight"].to_numpy() * divide(parts @ result, np.asarray(result @ result))
    frame.insert(3, "share", shares)
    return frame.sort_values("share", ascending=False, kind="stable", ignore_index=True)


def _terms(
    model: Model, vectors: BlendedVectors, row: int, settings: dict[str, Any]
) -> tuple[list[tuple[Any, ...]], np.ndarray]:
    blend, words, own = vectors.blend, vectors.words, np.array([row])
    weights = vectors.coefficients(own)[:, 0].tolist()
    described = _described(model.require_graph(), row, *model.selection(**_links(settings)))
    terms: list[tuple[Any, ...]] = [(words[row], "own", weights[0], "", "", "")]
    parts = [blend.layer1.rows(own)]
    for role, matrix, weight in zip(("strong", "common"), blend.related, weights[1:], strict=False):
        rows = linked_rows(matrix, row)
        terms += [(words[other], role, weight, *described[other]) for other in rows.tolist()]
        parts.append(blend.layer1.rows(rows))
    if blend.correction is not None:
        terms.append((words[row], "correction", weights[3], "", "", ""))
        parts.append(blend.correction.rows(own))
    return terms, np.concatenate(parts)


def _links(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: settings.get(name) for name in ("relations", "sources")}


def _added_terms(
    added: AddedVectors, word: str, row: int | None
) -> tuple[list[tuple[Any, ...]], np.ndarray]:
    size = len(added.corpus)
    shares = added.compose(word) if row is None else added.shares[[row - size]]
    assert shares is not None
    of_words, of_directions = shares[:, :size], shares[:, size:]
    each = zip(of_words.indices.tolist(), of_words.data.tolist(), strict=True)
    terms = [(added.corpus.words[other], "part", weight, "", "", "") for other, weight in each]
    parts = added.corpus.rows(of_words.indices)
    if of_directions.nnz:
        terms.append((word, "offset", 1.0, "", "", ""))
        parts = np.vstack([parts, of_directions @ added.directions])
    return terms, parts


@lru_cache(maxsize=256)
def _described(
    graph: Graph, row: int, relations: tuple[str, ...], sources: tuple[str, ...]
) -> dict[int, tuple[str, str, str]]:
    """For each word that `row` leads to: the edges' relations and sources, and one definition."""
    edges, tails = graph.edges_from(row)
    found: dict[int, list[dict[str, str]]] = {}
    for tail, edge in zip(tails.tolist(), graph.knowledge.describe(edges).to_pylist(), strict=True):
        if edge["relation"] in relations and edge["source"] in sources:
            found.setdefault(tail, []).append(edge)
    return {
        tail: (
            ", ".join(dict.fromkeys(edge["relation"] for edge in each)),
            ", ".join(dict.fromkeys(edge["source"] for edge in each)),
            next((edge["definition"] for edge in each if edge["definition"]), ""),
        )
        for tail, each in found.items()
    }


def connection(model: Model, first: str, second: str, **links: Any) -> pd.DataFrame:
    """The edges that join two words, or else those that lead from both to one related word.

    Columns: head, relation, tail, source, definition, and `used`: whether layer II counts the edge
    under these `relations` and `sources`. No rows means no link.
    """
    one, other = model.base.vocabulary.find_all([first, second]).tolist()
    found = ()
    if model.graph is not None and min(one, other) >= 0:
        found = _connection(model, one, other, *model.selection(**_links(links)))
    return pd.DataFrame(found, columns=["head", "relation", "tail", "source", "definition", "used"])


@lru_cache(maxsize=256)
def _connection(
    model: Model, one: int, other: int, relations: tuple[str, ...], sources: tuple[str, ...]
) -> Any:
    graph = model.require_graph()
    steps = [(one, other), (other, one)]
    if not any(len(graph.edges_from(*step)[0]) for step in steps):
        mine, theirs = (_described(graph, end, relations, sources) for end in (one, other))
        shared = mine.keys() & theirs.keys()
        # Rows go by frequency, so the last is the rarest word, which says the most.
        steps = [(end, max(shared)) for end in (one, other)] if shared else []
    rows: dict[tuple[Any, ...], tuple[Any, ...]] = {}
    for head, tail in steps:
        for edge in graph.knowledge.describe(graph.edges_from(head, tail)[0]).to_pylist():
            used = edge["relation"] in relations and edge["source"] in sources
            row = (model.base.words[head], edge["relation"], model.base.words[tail], edge["source"])
            key = frozenset((head, tail)), edge["relation"], edge["source"]
            rows.setdefault(key, (*row, edge["definition"], used))
    return tuple(rows.values())
