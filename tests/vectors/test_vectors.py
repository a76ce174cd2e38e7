import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbvec import KbvecError, Vectors
from kbvec.vectors import search
from kbvec.vectors.algebra import top, unit
from kbvec.vectors.quantized import quantize
from kbvec.vectors.vocabulary import Vocabulary
from tests import toys


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("August", "August"),
        ("AUGUST", "august"),
        ("paris", "Paris"),
        ("ice cream", "ice_cream"),
        ("Ice-Cream", "ice_cream"),
        ("E-MAIL", "e-mail"),
        ("E_MAIL", "e_mail"),
        ("new_york", "New York"),
        ("cafe\u0301", "café"),
    ],
)
def test_look_up_tries_exact_then_case_then_separators(typed, found):
    words = ["August", "august", "Paris", "ice_cream", "e_mail", "e-mail", "New York", "café"]
    assert words[Vocabulary(words).find(typed)] == found


def test_an_unknown_word_gets_suggestions():
    with pytest.raises(KbvecError, match="Did you mean happy"):
        Vectors(["happy", "sad"], np.eye(2)).neighbors("hapy")


@pytest.mark.parametrize(
    ("words", "matrix", "message"),
    [
        (["a", "a"], np.eye(2), "stands 2 times"),
        (["a"], np.eye(2), "one row each"),
        (["a", "b"], [[1, 0], [np.nan, 1]], "'b' holds NaN"),
    ],
)
def test_broken_vectors_are_refused(words, matrix, message):
    with pytest.raises(KbvecError, match=message):
        Vectors(words, matrix)


def test_neighbors_agree_with_gensim_and_survive_the_round_trip():
    pytest.importorskip("gensim")
    vectors = toys.vectors()
    keyed = vectors.to_gensim()
    ours, theirs = vectors.neighbors("t3w3"), keyed.most_similar("t3w3")
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert [cosine for _, cosine in ours] == pytest.approx([c for _, c in theirs], abs=1e-6)
    back = Vectors.from_gensim(keyed)
    assert back.words == vectors.words
    assert np.array_equal(back.matrix, vectors.matrix)


def test_a_zero_vector_is_similar_to_nothing():
    vectors = Vectors(["zero", "a", "b"], [[0, 0], [1, 0], [1, 1]])
    assert vectors.similarity("zero", "a") == 0
    assert [neighbor.word for neighbor in vectors.neighbors("a")] == ["b", "zero"]


@given(st.integers(0, 1000), st.integers(1, 30))
def test_top_is_a_sort_cut_short(seed, count):
    scores = np.random.default_rng(seed).normal(size=(3, 20))
    assert np.array_equal(top(scores, count), np.argsort(-scores)[:, :count])


def test_int8_keeps_lengths_and_cosines():
    matrix = toys.vectors(dim=200).matrix
    codes, scales = quantize(matrix)
    back = codes * scales[:, None]
    assert np.allclose(np.linalg.norm(back, axis=1), np.linalg.norm(matrix, axis=1), rtol=1e-5)
    assert np.abs(unit(back) @ unit(back).T - unit(matrix) @ unit(matrix).T).max() < 0.005


def test_the_clustered_search_finds_nearly_all_of_the_exact_neighbors(monkeypatch):
    rows = unit(toys.vectors().matrix)
    exact = np.argsort(-rows @ rows.T)[:, :5]
    assert np.array_equal(search.nearby(rows, rows, 5)[0], exact)
    monkeypatch.setattr(search, "_EXACT_PAIRS", 0)
    found, cosines = search.nearby(rows, rows, 5)
    assert np.mean([len(set(a) & set(b)) for a, b in zip(found, exact, strict=True)]) > 4.5
    assert np.allclose(cosines, np.take_along_axis(rows @ rows.T, found, 1), atol=1e-6)
