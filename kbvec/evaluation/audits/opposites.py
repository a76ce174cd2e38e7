"""A test of antonyms that the model was not told about."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from kbvec.evaluation.benchmarks.items import Question, Questions
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.graph import Graph
from kbvec.vectors.vocabulary import Vocabulary

_DISTRACTORS = 4


class Withheld(NamedTuple):
    """A knowledge base that lacks some antonyms, and the questions that ask for them."""

    knowledge: KnowledgeBase
    direct: Questions
    indirect: Questions


def withhold_antonyms(
    knowledge: KnowledgeBase, vocabulary: Vocabulary, *, share: float = 0.2, seed: int = 0
) -> Withheld:
    """Drop every edge between a random share of antonyms, and ask for the least similar of five.

    A direct question's keyword is one of the pair. An indirect question's keyword is only similar
    to it, as huge is to large, so WordNet linked it to the answer through the withheld edge. The
    other four options are random words with the answer's part of speech.
    """
    random = np.random.default_rng(seed)
    graph = Graph.match(knowledge, vocabulary)
    chosen = sparse.triu(graph.opposites, format="csr")
    chosen.data = (random.random(chosen.nnz) < share).astype(np.float32)
    edges, heads, tails = graph.matched
    dropped = np.zeros(len(knowledge), bool)
    dropped[edges] = (chosen + chosen.T)[heads, tails] > 0
    head_senses, tail_senses = knowledge.column("head"), knowledge.column("tail")
    similar = edges[knowledge.mask("relation", ["similar_to"])[edges]]
    pos = knowledge.labels("pos")[0]
    pools = {code: np.unique(graph.rows[(pos == code) & (graph.rows >= 0)]) for code in set(pos)}
    asked: tuple[dict[tuple[int, int], Question], ...] = {}, {}
    for edge in np.flatnonzero(dropped & knowledge.mask("relation", ["antonym"])):
        head, tail = head_senses[edge], tail_senses[edge]
        answer = graph.rows[tail]
        satellites = random.permutation(tail_senses[similar[head_senses[similar] == head]])[:1]
        for questions, senses in zip(asked, (np.array([head]), satellites), strict=True):
            for keyword in graph.rows[senses]:
                drawn = random.choice(pools[pos[tail]], _DISTRACTORS + 2, replace=False)
                rows = [answer, *[r for r in drawn if r not in (keyword, answer)][:_DISTRACTORS]]
                options = tuple(vocabulary.words[row] for row in rows)
                questions[keyword, answer] = Question(vocabulary.words[keyword], options, 0)
    direct, indirect = (
        Questions(f"withheld {kind} antonyms", tuple(questions.values()), opposites=True)
        for kind, questions in zip(("direct", "indirect"), asked, strict=True)
    )
    return Withheld(knowledge.filter(~dropped), direct, indirect)
