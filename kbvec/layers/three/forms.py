"""Which words are inflections or British spellings of which."""

from typing import NamedTuple

from kbvec.knowledge.morphology import british_spelling, inflections, parts_of_speech
from kbvec.layers.correction import Origin
from kbvec.layers.three.nodes import Nodes


class Form(NamedTuple):
    lemma: int
    origin: Origin


def word_forms(nodes: Nodes) -> dict[str, Form]:
    """Every form of every word, whether or not the form has a vector, with its lemma's row."""
    forms: dict[str, Form] = {}
    spellings: dict[str, Form] = {}
    # A form of two lemmas (axes, hoped) goes to the longer, unless the corpus lacks that one.
    english = [(row, word) for row, word in enumerate(nodes.vocabulary.words) if word.isalpha()]
    for row, word in sorted(english, key=lambda each: (each[0] >= nodes.known, -len(each[1]))):
        lemma = word.lower()
        if nodes.vocabulary.find(lemma) != row or (word.isupper() and len(word) > 1):
            continue
        own = list(inflections(lemma))
        for form in own:
            forms.setdefault(form, Form(row, Origin.INFLECTION))
        for american in [lemma, *own] if lemma in parts_of_speech() else []:
            if british := british_spelling(american):
                spellings.setdefault(british, Form(row, Origin.SPELLING))
    return spellings | forms
