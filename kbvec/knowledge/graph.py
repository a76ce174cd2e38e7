"""A knowledge base laid over a vocabulary: who is related to whom, strongly or commonly."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.matching import MatchReport, match_senses, report_matches
from kbvec.knowledge.relations import Kind, of_kind
from kbvec.languages import ENGLISH, Language
from kbvec.vectors.vocabulary import Vocabulary


class Related(NamedTuple):
    """The paper's A(w) as two words × words matrices of ones; row w lists w's related words.

    A word is strong for w when each is in the other's set, and common otherwise.
    """

    strong: sparse.csr_array
    common: sparse.csr_array

    @property
    def all(self) -> sparse.csr_array:
        return self.strong + self.common


@dataclass(frozen=True, eq=False)
class Graph:
    """A knowledge base laid over a vocabulary. `Graph.match` makes one.

    Args:
        knowledge: The senses and edges.
        rows: The vocabulary row of each sense, or -1.
        size: The number of words.
        language: The rules that matched them.

    >>> model = kbvec.load("best")
    >>> row = model.base.vocabulary.find
    >>> bool(model.graph.related().strong[row("sofa"), row("couch")])
    True
    """

    knowledge: KnowledgeBase
    rows: np.ndarray
    size: int
    language: Language = ENGLISH

    @staticmethod
    def match(
        knowledge: KnowledgeBase, vocabulary: Vocabulary, language: Language = ENGLISH
    ) -> "Graph":
        """Look the knowledge base's terms up in a vocabulary."""
        knowledge = knowledge.cased_for(vocabulary)
        rows = match_senses(knowledge, vocabulary, language)
        return Graph(knowledge, rows, len(vocabulary), language)

    def report(self) -> list[MatchReport]:
        """What matched the vocabulary and what did not, for each source."""
        return report_matches(self.knowledge, self.rows)

    @cached_property
    def matched(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The number, head row and tail row of each edge that joins two different words."""
        heads, tails = (self.rows[self.knowledge.column(end)] for end in ("head", "tail"))
        edges = np.flatnonzero((heads >= 0) & (tails >= 0) & (heads != tails))
        return edges, heads[edges], tails[edges]

    def adjacency(
        self, relations: Iterable[str], sources: Iterable[str] | None = None
    ) -> sparse.csr_array:
        """A one wherever an edge of these relations and sources leads from a word to another."""
        edges, heads, tails = self.matched
        keep = self.knowledge.mask("relation", relations)[edges]
        if sources is not None:
            keep &= self.knowledge.mask("source", sources)[edges]
        ones = np.ones(keep.sum(), np.float32)
        matrix = sparse.csr_array((ones, (heads[keep], tails[keep])), shape=(self.size, self.size))
        matrix.data[:] = 1
        return matrix

    def related(
        self, relations: Iterable[str] | None = None, sources: Iterable[str] | None = None
    ) -> Related:
        """The strong and common pairs. A pair counts once, however many edges join it."""
        chosen = self.knowledge.default_relations if relations is None else relations
        linked = self.adjacency(chosen, sources)
        strong = linked.multiply(linked.T).tocsr()
        return Related(strong, linked - strong)

    @cached_property
    def opposites(self) -> sparse.csr_array:
        """A one for each pair of antonyms."""
        return self.adjacency(of_kind(Kind.OPPOSITE))

    def edges_from(self, head: int, tail: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The numbers and tail rows of a word's edges (to `tail` alone, if that is given)."""
        edges, heads, tails = self.matched
        chosen = np.flatnonzero(heads == head)
        if tail is not None:
            chosen = chosen[tails[chosen] == tail]
        return edges[chosen], tails[chosen]
