import numpy as np

import kbvec
from kbvec.knowledge.graph import Graph
from kbvec.vectors.algebra import unit
from tests import toys


def test_retrofitting_is_the_papers_update():
    base, knowledge = toys.vectors(), toys.knowledge()
    related = Graph.match(knowledge, base.vocabulary).related().all.toarray() > 0
    original = unit(base.matrix)
    expected = original.copy()
    for _ in range(10):
        for row in np.flatnonzero(related.any(axis=1)):
            expected[row] = (original[row] + expected[related[row]].mean(axis=0)) / 2
    assert np.allclose(kbvec.retrofit(base, knowledge).matrix, expected, atol=1e-5)


def test_counter_fitting_attracts_repels_and_preserves():
    matrix = toys.vectors().matrix.copy()
    matrix[11] = matrix[4] + 0.1 * matrix[11]  # t0w11 has no edges, but is close to t0w4.
    base = kbvec.Vectors(toys.WORDS, matrix)
    fitted = kbvec.counter_fit(base, toys.knowledge())
    assert fitted.similarity("t0w0", "t0w1") > 0.9
    assert fitted.similarity("t0w0", "t0w4") < min(0.15, base.similarity("t0w0", "t0w4"))
    assert fitted.similarity("t0w4", "t0w11") > 0.97
    assert np.allclose(fitted["t0w9"], unit(base["t0w9"]))


def test_counter_fitting_does_not_preserve_how_near_antonyms_were():
    base = kbvec.Vectors(["hot", "cold", "other"], [[1, 0.2, 0], [1, -0.2, 0], [0, 0, 1]])
    knowledge = kbvec.KnowledgeBase.from_edges(["hot"], ["cold"], "antonym")
    assert base.similarity("hot", "cold") > 0.9
    assert kbvec.counter_fit(base, knowledge).similarity("hot", "cold") < 0.05
