"""A test for users with no rated pairs: withhold part of their thesaurus, and find it again."""

import logging
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from kbvec.errors import KbvecError
from kbvec.evaluation.audits.leakage import without_pairs
from kbvec.evaluation.comparison import Methods, run_methods
from kbvec.evaluation.scoring import stages_of
from kbvec.evaluation.statistics import share_interval
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import PUBLIC_SOURCES
from kbvec.knowledge.relations import Kind, of_kind
from kbvec.model.stages import Model
from kbvec.progress import Progress, silent
from kbvec.vectors.algebra import blocks, top, unit
from kbvec.vectors.store import Vectors

if TYPE_CHECKING:
    from kbvec.corpus.prepare import Sources
NEIGHBORS = 10
FEWEST_PAIRS = 25
_MOST_WITHHELD = 1000


class TooFewPairs(KbvecError):
    """The thesaurus is too small to withhold a part of."""


class Recovery(NamedTuple):
    """`threshold` is the last stage's cosine above which a neighbour is most likely a synonym."""

    table: pd.DataFrame
    threshold: float

    def _repr_html_(self) -> str:
        return self.table.round(3).to_html(index=False)


def thesaurus_sources(knowledge: KnowledgeBase) -> list[str]:
    """The user's own sources, or all sources if there are only public ones."""
    own = [source for source in knowledge.sources if source not in PUBLIC_SOURCES]
    return own or list(knowledge.sources)


def new_neighbors(
    vectors: Vectors, rows: np.ndarray, listed: sparse.csr_array
) -> tuple[np.ndarray, np.ndarray]:
    """The rows and cosines of each of `rows`' nearest words, passing over its `listed` ones.

    `listed` is len(rows) × the corpus's words, and only those words are searched.
    """
    corpus = unit(vectors.rows(np.arange(listed.shape[1])))
    found, cosines = [], []
    for block in blocks(len(rows), max(1, 20_000_000 // len(corpus))):
        scores = unit(vectors.rows(rows[block])) @ corpus.T
        scores[listed[block].nonzero()] = -np.inf
        own = np.flatnonzero(rows[block] < len(corpus))
        scores[own, rows[block][own]] = -np.inf
        found.append(top(scores, NEIGHBORS))
        cosines.append(np.take_along_axis(scores, found[-1], 1))
    return np.concatenate(found), np.concatenate(cosines)


def _threshold(cosines: np.ndarray, right: np.ndarray) -> float:
    """The cosine with the best F0.5, since a wrong expansion costs more than a missed one.

    It is infinite if, above every cosine, most neighbours are wrong.
    """
    order = np.argsort(-cosines)
    hits, taken = np.cumsum(right[order]), np.arange(1, len(order) + 1)
    quality = np.where(2 * hits >= taken, hits / (taken + 0.25 * right.sum()), 0)
    return float(cosines[order][quality.argmax()]) if quality.any() else np.inf


def recovery(
    model: Model,
    *,
    share: float = 0.2,
    seed: int = 0,
    methods: Methods = None,
    corpus: "Sources | None" = None,
    progress: Progress = silent,
) -> Recovery:
    """Build the model again without some synonym pairs, and see how many it finds again.

    The score is the share of withheld synonyms among a term's ten nearest words, those that it is
    still listed with passed over. A pair that still shares a synonym is easier, so those that do
    not also get a row of their own.

    Args:
        model: A model with a knowledge base.
        share: The share of the pairs to withhold; 1,000 at most.
        seed: Chooses the pairs.
        methods: Functions from `base` and the knowledge base to vectors, by name; each adds a row.
        corpus: The text that the model was trained on, if it has left the cache.
        progress: Called with a step's name, the units done and their total.

    >>> base = kbvec.load("best").base
    >>> model = kbvec.enhance(base.select(base.words[:2000]), layer3=False)
    >>> bool(kbvec.recovery(model).table.score.between(0, 1).all())
    True
    """
    from kbvec.pipeline.rebuilding import rebuild

    graph, words = model.require_graph(), model.base.words
    listed = graph.adjacency(of_kind(Kind.SAME), thesaurus_sources(graph.knowledge))
    listed = listed.maximum(listed.T)
    pairs = np.stack(sparse.triu(listed).nonzero(), axis=1)
    if len(pairs) < FEWEST_PAIRS:
        raise TooFewPairs(
            f"Only {len(pairs)} synonym pairs have both words in the vocabulary. "
            f"Withholding some needs at least {FEWEST_PAIRS}."
        )
    count = min(_MOST_WITHHELD, max(1, round(share * len(pairs))))
    random, sampled = np.random.default_rng(seed), count / (share * len(pairs))
    pairs = random.choice(pairs, count, replace=False)
    heads, tails = np.concatenate([pairs, pairs[:, ::-1]]).T
    withheld = sparse.csr_array((np.ones(len(heads)), (heads, tails)), shape=listed.shape)
    kept = listed - withheld
    less = without_pairs(graph.knowledge, [(words[a], words[b]) for a, b in pairs])
    logging.getLogger("kbvec").info(f"Building again without {count:,} synonym pairs.")
    again = rebuild(model, less, corpus=corpus, progress=progress)
    apart = kept[heads].multiply(kept[tails]).sum(axis=1) == 0
    parts = {"withheld synonyms": np.ones_like(apart), "those with no shared synonym": apart}
    terms, term_of = np.unique(heads, return_inverse=True)
    records = []
    for vectors in stages_of(again) + run_methods(again, methods, progress=progress):
        rows, _ = new_neighbors(vectors, terms, kept[terms])
        found = (rows[term_of] == tails[:, None]).any(axis=1)
        for name, items in parts.items():
            total = int(items.sum())
            score = float(found[items].mean()) if total else np.nan
            low, high = share_interval(score, total // 2)  # Each pair is asked both ways.
            counts = {"low": low, "high": high, "covered": total, "total": total}
            records.append({"stage": vectors.stage, "benchmark": name, "score": score} | counts)
    # Terms that miss no synonym get expanded too, so their wrong neighbours must count.
    others = np.flatnonzero((np.diff(listed.indptr) > 0) & (random.random(len(words)) < sampled))
    asked = np.union1d(terms, others)
    rows, cosines = new_neighbors(again.vectors(), asked, kept[asked])
    right = withheld[np.repeat(asked, rows.shape[1]), rows.ravel()] > 0
    return Recovery(pd.DataFrame(records), _threshold(cosines.ravel(), right))
