"""How much of a gain is the knowledge base simply containing the test."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Unpack

import numpy as np
import pandas as pd

from kbvec.evaluation.benchmarks.items import Benchmark, Pairs
from kbvec.evaluation.comparison import by_name
from kbvec.evaluation.outcome import Outcome, judge
from kbvec.evaluation.scoring import Benchmarks, listed, stages_of
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.relations import RELATIONS
from kbvec.model.stages import Model, StageSettings
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import fold

LOOK_UP = "look-up alone"
WordPairs = Iterable[tuple[str, str]]


def _among(knowledge: KnowledgeBase, words: Iterable[str]) -> tuple[dict[str, int], np.ndarray]:
    """A number for each of `words`, in any spelling, and each sense's number or -1."""
    numbers = {word: number for number, word in enumerate(dict.fromkeys(map(fold, words)))}
    codes, terms = knowledge.labels("term")
    return numbers, np.array([numbers.get(fold(term), -1) for term in terms], np.int64)[codes]


def _pair_keys(knowledge: KnowledgeBase, pairs: WordPairs) -> tuple[np.ndarray, np.ndarray]:
    """A key for each pair and for each edge, equal when they join the same two words."""
    flat = [word for pair in pairs for word in pair]
    numbers, of_sense = _among(knowledge, flat)
    asked = np.array([numbers[fold(word)] for word in flat], np.int64).reshape(-1, 2).T
    ends = of_sense[[knowledge.column("head"), knowledge.column("tail")]]
    first, second = (side.min(axis=0) * len(numbers) + side.max(axis=0) for side in (asked, ends))
    return first, np.where(ends.min(axis=0) < 0, -1, second)


def look_up(knowledge: KnowledgeBase, pairs: WordPairs) -> np.ndarray:
    """For each pair: 1 if an edge joins its words, -1 if only a negative one does, and else 0."""
    asked, edges = _pair_keys(knowledge, pairs)
    negative = knowledge.mask("relation", [n for n, each in RELATIONS.items() if each.negative])
    found = edges >= 0
    positive = np.isin(asked, edges[found & ~negative])
    return np.where(positive, 1.0, 0.0 - np.isin(asked, edges[found & negative]))


@lru_cache(maxsize=16)
def linked_items(knowledge: KnowledgeBase, benchmark: Benchmark) -> np.ndarray:
    """Which items an edge joins directly: their two words, or their keyword and answer."""
    return look_up(knowledge, benchmark.tested) != 0


@lru_cache(maxsize=16)
def _look_up_outcome(knowledge: KnowledgeBase, benchmark: Benchmark) -> Outcome:
    if isinstance(benchmark, Pairs):
        values = look_up(knowledge, benchmark.tested)
    else:
        sizes = np.array([len(item.options) for item in benchmark.items])
        values = np.full((len(sizes), sizes.max()), np.nan)
        pairs = [(item.keyword, option) for item in benchmark.items for option in item.options]
        values[np.arange(sizes.max()) < sizes[:, None]] = look_up(knowledge, pairs)
    return Outcome(benchmark, values, np.ones(len(values), bool))


def audit(
    model: Model,
    benchmarks: Benchmarks = None,
    *,
    rows: Mapping[str, Vectors] | None = None,
    **settings: Unpack[StageSettings],
) -> pd.DataFrame:
    """Each row's score on all items, on those that an edge links directly, and on the rest.

    A last row scores the knowledge base alone, with no vectors. An item is linked when an edge of
    any relation joins its two words, or its keyword and answer, either way round.

    Args:
        model: A model with a knowledge base.
        benchmarks: One or several. By default SimLex-999, WordSim-353 and IQ-style 323.
        rows: Vectors by name, such as `compare(...).rows`. By default the model's stages.
        settings: Weights, relations and sources, as `Model.vectors` takes them.

    >>> table = kbvec.audit(kbvec.load("best"), kbvec.iq_style_dev())
    >>> table["items"].unique().tolist()
    ['all', 'linked', 'unlinked']
    """
    knowledge = model.require_graph().knowledge
    rows = by_name(stages_of(model, **settings)) if rows is None else rows
    records = []
    for benchmark in listed(benchmarks):
        linked = linked_items(knowledge, benchmark)
        outcomes = {row: judge(vectors, benchmark) for row, vectors in rows.items()}
        outcomes[LOOK_UP] = _look_up_outcome(knowledge, benchmark)
        parts = {"all": np.ones_like(linked), "linked": linked, "unlinked": ~linked}
        records += [
            {"row": row, "items": part} | outcome.on(items).summary()
            for row, outcome in outcomes.items()
            for part, items in parts.items()
        ]
    return pd.DataFrame(records)


def without_pairs(knowledge: KnowledgeBase, pairs: WordPairs) -> KnowledgeBase:
    """With no edge between any pair's words, and neither word in the other's definitions."""
    pairs = list(pairs)
    asked, edges = _pair_keys(knowledge, pairs)
    partners = defaultdict(set)
    for first, second in pairs:
        partners[fold(first)].add(second)
        partners[fold(second)].add(first)
    numbers, of_sense = _among(knowledge, partners)
    # Three more letters cover a partner's inflections.
    alternatives = ("|".join(map(re.escape, sorted(partners[word]))) for word in numbers)
    patterns = [rf"(?i)\b(?:{each})\w{{0,3}}\b" for each in alternatives]
    definitions = knowledge.senses["definition"].to_pylist()
    for sense in np.flatnonzero(of_sense >= 0):
        if definitions[sense]:
            definitions[sense] = re.sub(patterns[of_sense[sense]], "", definitions[sense])
    return knowledge.with_senses(definition=definitions).filter(~np.isin(edges, asked))


def without_words(knowledge: KnowledgeBase, words: Iterable[str]) -> KnowledgeBase:
    """With no edge at any of `words`, and no definition of them."""
    gone = _among(knowledge, words)[1] >= 0
    texts = knowledge.senses["definition"].to_pylist()
    definitions = ["" if removed else text for removed, text in zip(gone, texts, strict=True)]
    keep = ~(gone[knowledge.column("head")] | gone[knowledge.column("tail")])
    return knowledge.with_senses(definition=definitions).filter(keep)
