"""What WordNet tells about English words: parts of speech, irregular forms and antonyms."""

from collections import defaultdict
from functools import cache

from kbvec.files.wordnet import wordnet_tables


def senses(*columns: str) -> list[tuple]:
    """These columns of every sense."""
    table = wordnet_tables().senses
    return list(zip(*(table[name].to_pylist() for name in columns), strict=True))


def _linked(relation: str) -> list[tuple[str, str, str]]:
    """The head, the tail and the tail's part of speech of each edge of a relation."""
    import pyarrow.compute as pc

    terms, edges = wordnet_tables()
    edges = edges.filter(pc.equal(edges["relation"], relation))
    heads, tails = terms.take(edges["head"]), terms.take(edges["tail"])
    columns = (heads["term"], tails["term"], tails["pos"])
    return list(zip(*(column.to_pylist() for column in columns), strict=True))


@cache
def lower_case_terms() -> frozenset[str]:
    return frozenset(filter(str.islower, wordnet_tables().senses["term"].unique().to_pylist()))


@cache
def parts_of_speech() -> dict[str, set[str]]:
    """The parts of speech (n, v, a, r) of each single, lower-case word."""
    found = defaultdict(set)
    for term, pos in senses("term", "pos"):
        if pos and term.isalpha() and term.islower():
            found[term].add(pos)
    return dict(found)


@cache
def irregular_forms() -> dict[tuple[str, str], list[str]]:
    """By lemma and part of speech."""
    found = defaultdict(list)
    for form, lemma, pos in _linked("form_of"):
        found[lemma, pos].append(form)
    return dict(found)


@cache
def antonyms() -> frozenset[tuple[str, str]]:
    return frozenset((head, tail) for head, tail, _ in _linked("antonym"))
