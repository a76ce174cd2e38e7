"""The words that layer III places: the corpus's, and then the keywords that it never saw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.vectors.vocabulary import Vocabulary, fold, is_acronym


@dataclass(frozen=True, eq=False)
class Nodes:
    """The first `known` words have vectors. `of_sense` is each sense's word, or -1 if unused."""

    knowledge: KnowledgeBase
    vocabulary: Vocabulary
    known: int
    of_sense: np.ndarray

    def __len__(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def keywords(self) -> np.ndarray:
        """Which words the knowledge base says anything about."""
        return np.bincount(self.of_sense[self.of_sense >= 0], minlength=len(self)) > 0


def gather_nodes(graph: Graph, vocabulary: Vocabulary) -> Nodes:
    """Number the unmatched terms after the vocabulary's words, spelled in its case."""
    knowledge = graph.knowledge
    used = ~knowledge.mask("definition", [""])
    used[knowledge.column("head")] = used[knowledge.column("tail")] = True
    codes, terms = knowledge.labels("term")
    cased = any(word != word.lower() for word in vocabulary.words)
    unseen = np.unique(codes[used & (graph.rows < 0)]).tolist()
    listed = set(terms)
    new: dict[str, tuple[int, str]] = {}
    node = np.full(len(terms), -1, np.int32)
    for code in sorted(unseen, key=lambda code: (fold(terms[code]), not terms[code].islower())):
        term = terms[code]
        # An acronym that spells another word keeps its capitals, and so its own row.
        apart = is_acronym(term) and (vocabulary.find(term) is not None or term.lower() in listed)
        spelling = term if cased or apart else term.lower()
        key = term if apart else fold(term)
        node[code] = new.setdefault(key, (len(vocabulary) + len(new), spelling))[0]
    words = Vocabulary([*vocabulary.words, *(spelling for _, spelling in new.values())])
    of_sense = np.where(used, np.where(graph.rows >= 0, graph.rows, node[codes]), -1)
    return Nodes(knowledge, words, len(vocabulary), of_sense)
