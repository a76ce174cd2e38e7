"""The words that layer III places: the corpus's, and then the terms that it never saw."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kbvec.knowledge.graph import Graph
from kbvec.layers.added import Origin
from kbvec.vectors.vocabulary import Vocabulary, fold, is_acronym


class Form(NamedTuple):
    """An inflection or a spelling of the word in row `lemma`."""

    lemma: int
    origin: Origin


@dataclass(frozen=True, eq=False)
class Nodes:
    """The first `corpus_size` words have vectors. `graph` lays the knowledge base over all."""

    vocabulary: Vocabulary
    corpus_size: int
    graph: Graph

    def __len__(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def is_keyword(self) -> np.ndarray:
        """Which words the knowledge base says anything about."""
        rows = self.graph.rows
        return np.bincount(rows[rows >= 0], minlength=len(self)) > 0

    @cached_property
    def forms(self) -> dict[str, Form]:
        """Every form of every word, whether or not the form has a vector."""
        language, words = self.graph.language, self.vocabulary.words
        inflections: dict[str, Form] = {}
        spellings: dict[str, Form] = {}
        # A form of two lemmas (axes, hoped) goes to the longer, unless the corpus lacks that one.
        rows = [row for row, word in enumerate(words) if word.isalpha() and not is_acronym(word)]
        for row in sorted(rows, key=lambda row: (row >= self.corpus_size, -len(words[row]))):
            lemma = words[row].lower()
            if self.vocabulary.find(lemma) == row:
                for form in language.inflections(lemma):
                    inflections.setdefault(form, Form(row, Origin.INFLECTION))
                for form in language.other_spellings(lemma):
                    spellings.setdefault(form, Form(row, Origin.SPELLING))
        return spellings | inflections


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
    rows = np.where(graph.rows >= 0, graph.rows, node[codes])
    rows[~used] = -1
    return Nodes(words, len(vocabulary), Graph(knowledge, rows, len(words), graph.language))
