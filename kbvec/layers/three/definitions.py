"""Links from each word to the words of its definitions, the denied ones kept apart."""

import re
from collections.abc import Iterator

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
) -> Iterator[tuple[str, int, bool]]:
    """Each word, its place in its clause, and whether the clause opens with a denial."""
    for clause in _ASIDE.sub("", definition).lower().split(";"):
        place, denied = 0, False
        for word in words.findall(clause):
            if word in language.denials:
                if place:  # What a later denial covers is unclear.
                    break
                denied = True
            elif word not in language.function_words:
                yield word, place, denied
                place += 1


def _keyword_row(nodes: Nodes, word: str) -> int:
    """The row of `word` or of its lemma, whichever the knowledge base lists; or -1."""
    form = nodes.forms.get(word)
    rows = (nodes.vocabulary.find(word), form.lemma if form else None)
    return next((row for row in rows if row is not None and nodes.is_keyword[row]), -1)


def definition_links(nodes: Nodes, sense_weights: np.ndarray) -> tuple[Links, Links]:
    """The affirmed and the denied links, by each word's rarity and place in the definition."""
    graph, language = nodes.graph, nodes.graph.language
    codes, definitions = graph.knowledge.labels("definition")
    senses = np.flatnonzero(graph.rows >= 0)
    phrases = [re.escape(denial) for denial in sorted(language.denials) if " " in denial]
    words = re.compile("|".join([*phrases, _WORD]))
    rows: dict[str, int] = {}
    found = []
    for code in np.unique(codes[senses]).tolist():
        for word, place, denied in _content_words(definitions[code], words, language):
            if word not in rows:
                rows[word] = _keyword_row(nodes, word)
            if rows[word] >= 0:
                found.append((code, rows[word], place, denied))
    texts, word_rows, places, denials = np.array(found, np.int32).reshape(-1, 4).T
    uses = np.bincount(word_rows, minlength=1)[word_rows]
    rarity = np.log(len(definitions) / uses).clip(0.1) / 6
    weights = (rarity / (1 + _FADE * places)).astype(np.float32)
    shape = len(nodes), len(definitions)
    defined = Links((sense_weights[senses], (graph.rows[senses], codes[senses])), shape=shape)

    def through(chosen: np.ndarray) -> Links:
        used = Links((weights[chosen], (texts[chosen], word_rows[chosen])), shape=shape[::-1])
        return defined @ scaled(used, np.maximum(used.sum(axis=1), 0.5) ** -0.5)

    return through(denials == 0), through(denials == 1)
