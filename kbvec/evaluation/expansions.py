"""One-way query expansions for Solr and Elasticsearch."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from kbvec.errors import KbvecError, announce
from kbvec.evaluation.recovery import TooFewPairs, new_neighbors, recovery, thesaurus_sources
from kbvec.files.atomic import atomic_file
from kbvec.knowledge.graph import Graph
from kbvec.knowledge.relations import Kind, of_kind
from kbvec.layers.three.nodes import gather_nodes
from kbvec.model.stages import Model
from kbvec.progress import Progress, silent

_LEVELS_UP = 4


@dataclass(frozen=True, eq=False)
class Expansions:
    """For each term, the thesaurus's own synonyms, and neighbours at `threshold` or above."""

    listed: dict[str, list[str]]
    suggested: dict[str, list[str]]
    threshold: float

    def to_solr(self) -> str:
        """Lines of `term => term, synonym, ...`, which widen a query and never merge terms."""
        lines = [
            f"{_escaped(term)} => "
            + ", ".join(
                map(_escaped, [term, *self.listed.get(term, []), *self.suggested.get(term, [])])
            )
            for term in sorted(self.listed | self.suggested)
        ]
        return "".join(line + "\n" for line in lines)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write `to_solr` as UTF-8."""
        with atomic_file(Path(path), overwrite=overwrite) as stream:
            stream.write(self.to_solr().encode())

    def __repr__(self) -> str:
        listed, suggested = (sum(map(len, each.values())) for each in (self.listed, self.suggested))
        more = (
            f", and {suggested:,} more at cosine {self.threshold:.3f} or above" if suggested else ""
        )
        return f"{listed:,} expansions from the thesaurus{more}"


def _escaped(term: str) -> str:
    return re.sub(r"[\\,=#]", r"\\\g<0>", " ".join(term.replace("_", " ").split()))


def _unsuitable(
    graph: Graph, same: sparse.csr_array, terms: np.ndarray, found: np.ndarray
) -> np.ndarray:
    """Whether each word found is its term's antonym, broader term, sibling or mere associate.

    Those of a synonym count too, since a thesaurus often lists them under one preferred term.
    """
    own = thesaurus_sources(graph.knowledge)
    concept = same.maximum(same.T) + sparse.eye_array(graph.size, format="csr")
    broader = graph.adjacency(of_kind(Kind.BROADER))
    other = graph.adjacency(of_kind(Kind.OPPOSITE, Kind.NEGATED))
    other += graph.adjacency(of_kind(Kind.ASSOCIATED), own)
    first, second = concept[terms], concept[found]
    level = first @ broader
    blocked = (first @ other).multiply(second) + level.multiply(second @ broader @ concept)
    for _ in range(_LEVELS_UP):
        blocked += level.multiply(second)
        level = level @ concept @ broader
    return blocked.sum(axis=1) > 0


def expansions(
    model: Model,
    *,
    threshold: float | None = None,
    corpus: Any = None,
    progress: Progress = silent,
    **settings: Any,
) -> Expansions:
    """Expand each of the thesaurus's terms with its synonyms, and with its closest corpus words.

    Without a `threshold`, `recovery` sets one for the model's last stage and default weights.
    `settings` are `stage` and those of `Model.vectors`.
    """
    vectors = model.vectors(**settings)
    if threshold is None and any(value is not None for value in settings.values()):
        raise KbvecError("With another stage or other weights, give the threshold too.")
    if threshold is None:
        try:
            threshold = recovery(model, corpus=corpus, progress=progress).threshold
        except TooFewPairs as error:
            announce([f"{error} Nothing was added to the thesaurus; a threshold would add some."])
            threshold = np.inf
    nodes = gather_nodes(model.require_graph(), model.base.vocabulary)
    graph, words = Graph(nodes.knowledge, nodes.of_sense, len(nodes)), nodes.vocabulary.words
    own = thesaurus_sources(graph.knowledge)
    same = graph.adjacency(of_kind(Kind.SAME), own)
    listed, suggested = defaultdict(list), defaultdict(list)
    for term, synonym in zip(*same.nonzero(), strict=True):
        listed[words[term]].append(words[synonym])
    terms = np.flatnonzero(np.diff(same.indptr))
    rows = vectors.vocabulary.find_all(words[term] for term in terms)
    terms, rows = terms[rows >= 0], rows[rows >= 0]
    if len(terms) and threshold <= 1:
        found, cosines = new_neighbors(vectors, rows, same[terms][:, : nodes.known])
        place, rank = np.nonzero(cosines >= threshold)
        terms, found = terms[place], found[place, rank]
        keep = ~_unsuitable(graph, same, terms, found) & (terms != found)
        for term, word in zip(terms[keep], found[keep], strict=True):
            suggested[words[term]].append(words[word])
    return Expansions(dict(listed), dict(suggested), threshold)
