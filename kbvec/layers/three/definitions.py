"""Links from each word to the words of its definitions."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from kbvec.languages import Language
from kbvec.layers.three.links import Links
from kbvec.layers.three.nodes import Nodes
from kbvec.vectors.algebra import scaled

_ASIDE = re.compile(r"\(.*?\)")
_WORD = r"[^\W\d_]+(?:-[^\W\d_]+)*"
# A definition names its kind first, so the k-th word counts 1 / (1 + _FADE k).
_FADE = 0.3


def _content_words(
    definition: str, words: re.Pattern[str], language: Language
) -> Iterator[tuple[int, str]]:
    """Each word with its place in its clause. A clause ends at a denial, as in "not kind"."""
    for clause in _ASIDE.sub("", definition).lower().split(";"):
        affirmed = takewhile(lambda word: word not in language.denials, words.findall(clause))
        yield from enumerate(word for word in affirmed if word not in language.function_words)


def _keyword_row(nodes: Nodes, word: str) -> int:
    """The row of `word` or of its lemma, whichever the knowledge base lists; or -1."""
    form = nodes.forms.get(word)
    rows = (nodes.vocabulary.find(word), form.lemma if form else None)
    return next((row for row in rows if row is not None and nodes.is_keyword[row]), -1)


def definition_links(nodes: Nodes, sense_weights: np.ndarray) -> Links:
    """The links are weighed by each word's rarity and place in the definition."""
    graph, language = nodes.graph, nodes.graph.language
    codes, definitions = graph.knowledge.labels("definition")
    senses = np.flatnonzero(graph.rows >= 0)
    phrases = [re.escape(denial) for denial in sorted(language.denials) if " " in denial]
    words = re.compile("|".join([*phrases, _WORD]))
    rows: dict[str, int] = {}
    found = []
    for code in np.unique(codes[senses]).tolist():
        for place, word in _content_words(definitions[code], words, language):
            if word not in rows:
                rows[word] = _keyword_row(nodes, word)
            if rows[word] >= 0:
                found.append((code, rows[word], place))
    texts, word_rows, places = np.array(found, np.int32).reshape(-1, 3).T
    uses = np.bincount(word_rows, minlength=1)[word_rows]
    rarity = np.log(len(definitions) / uses).clip(0.1) / 6
    weights = (rarity / (1 + _FADE * places)).astype(np.float32)
    shape = len(nodes), len(definitions)
    defined = Links((sense_weights[senses], (graph.rows[senses], codes[senses])), shape=shape)
    used = Links((weights, (texts, word_rows)), shape=shape[::-1])
    return defined @ scaled(used, np.maximum(used.sum(axis=1), 0.5) ** -0.5)
