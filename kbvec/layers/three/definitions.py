"""Links from each word to the words of its definitions, the negated ones kept apart."""

import re
from collections.abc import Iterator

import numpy as np

from kbvec.knowledge.english import FUNCTION_WORDS
from kbvec.layers.three.links import Links
from kbvec.layers.three.nodes import Nodes
from kbvec.vectors.algebra import scaled

_ASIDE = re.compile(r"\(.*?\)")
_TOKEN = re.compile(r"free (?:from|of)|[a-z]+(?:-[a-z]+)*")
_NEGATING = frozenset(
    {"not", "no", "never", "without", "lack", "lacks", "lacking", "devoid", "absence", "deficient"}
    | {"fail", "failure", "unable", "incapable", "impossible", "free from", "free of"}
)
# A definition names its kind first, so the k-th word counts 1 / (1 + _FADE k).
_FADE = 0.3


def _content_words(definition: str) -> Iterator[tuple[str, int, bool]]:
    """Each word, its place in its clause, and whether the clause opens with a negation."""
    for clause in _ASIDE.sub("", definition).lower().split(";"):
        place, negated = 0, False
        for word in _TOKEN.findall(clause):
            if word in _NEGATING:
                if place:  # What a later negation covers is unclear.
                    break
                negated = True
            elif word not in FUNCTION_WORDS:
                yield word, place, negated
                place += 1


def definition_links(
    nodes: Nodes, lemma_of: dict[str, int], sense_weights: np.ndarray
) -> tuple[Links, Links]:
    """The affirmed and the negated links. Only the knowledge base's own keywords are linked."""
    codes, definitions = nodes.knowledge.labels("definition")
    senses = np.flatnonzero(nodes.of_sense >= 0)
    rows: dict[str, int] = {}
    found = []
    for code in np.unique(codes[senses]).tolist():
        for word, place, negated in _content_words(definitions[code]):
            if word not in rows:
                options = (nodes.vocabulary.find(word), lemma_of.get(word))
                rows[word] = next((r for r in options if r is not None and nodes.keywords[r]), -1)
            if rows[word] >= 0:
                found.append((code, rows[word], place, negated))
    text, word_row, places, negations = np.array(found, np.int32).reshape(-1, 4).T
    rarity = np.log(len(definitions) / np.bincount(word_row, minlength=1)[word_row]).clip(0.1) / 6
    weights = (rarity / (1 + _FADE * places)).astype(np.float32)
    shape = len(nodes), len(definitions)
    defined = Links((sense_weights[senses], (nodes.of_sense[senses], codes[senses])), shape=shape)

    def through(chosen: np.ndarray) -> Links:
        words = Links((weights[chosen], (text[chosen], word_row[chosen])), shape=shape[::-1])
        return defined @ scaled(words, np.maximum(words.sum(axis=1), 0.5) ** -0.5)

    return through(negations == 0), through(negations == 1)
