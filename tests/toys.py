"""A made-up language: 40 topics of 12 words, in which words 0 to 3 are synonyms."""

import numpy as np

from kbvec import KnowledgeBase, Pair, Pairs, Vectors

TOPICS, SIZE = 40, 12


def word(topic, number):
    return f"t{topic}w{number}"


WORDS = [word(topic, number) for topic in range(TOPICS) for number in range(SIZE)]


def vectors(dim=24, seed=0):
    random = np.random.default_rng(seed)
    centres = np.repeat(random.normal(size=(TOPICS, dim)), SIZE, axis=0)
    return Vectors(WORDS, centres + random.normal(size=centres.shape), name="toy")


def edges():
    """Word 4 is the synonyms' antonym, word 5 their hypernym, and word 6 their sibling."""
    for topic in range(TOPICS):
        yield from (
            (word(topic, a), "synonym", word(topic, b)) for a in range(4) for b in range(a + 1, 4)
        )
        yield word(topic, 0), "antonym", word(topic, 4)
        yield from ((word(topic, number), "hypernym", word(topic, 5)) for number in (0, 6))


def knowledge(*more):
    heads, relations, tails = zip(*edges(), *more, strict=True)
    return KnowledgeBase.from_edges(heads, tails, relations, source="toy")


def pairs():
    rated = {1: 9.0, 5: 6.0, 8: 3.0, 4: 0.0}
    items = [Pair(word(t, 0), word(t, n), r) for t in range(TOPICS) for n, r in rated.items()]
    return Pairs("toy pairs", tuple(items))


def sentences(count=4000, seed=0):
    random = np.random.default_rng(seed)
    topics = random.integers(TOPICS, size=count)
    return [[word(topic, number) for number in random.integers(SIZE, size=10)] for topic in topics]
