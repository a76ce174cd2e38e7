import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbvec.corpus import count_cooccurrences, prepare_corpus
from kbvec.corpus.cooccurrences import LEAST_MEMORY
from kbvec.corpus.counting import UNIT, Rows, add_rows
from kbvec.errors import KbvecError


def plain_counts(lines, words, window):
    rows = {word: row for row, word in enumerate(words)}
    matrix = np.zeros((len(words), len(words)))
    for line in lines:
        known = np.array([rows[word] for word in line if word in rows], int)
        for distance in range(1, window + 1):
            np.add.at(matrix, (known[:-distance], known[distance:]), 1 / distance)
    return matrix + matrix.T


@given(st.lists(st.lists(st.sampled_from("abcde"), max_size=30), max_size=6), st.integers(1, 20))
def test_counts_equal_the_plain_loop(lines, window):
    lines = [*lines, ["a", "e", "c", "b"]]
    counts = count_cooccurrences(prepare_corpus(lines), ["c", "a", "b"], window=window)
    expected = plain_counts(lines, ["c", "a", "b"], window)
    np.testing.assert_allclose(counts.to_sparse().toarray(), expected, rtol=2e-5)
    assert counts.cells == np.count_nonzero(np.tril(expected))


def test_spilling_and_threads_change_nothing(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    lines = [[f"w{n}" for n in random.zipf(1.2, size) % 900] for size in [20_000, *range(150)]]
    corpus = prepare_corpus(lines)
    words = corpus.vocabulary(3)
    results, steps = [], set()
    for memory, threads in ((1 << 30, 1), (LEAST_MEMORY, 3)):
        monkeypatch.setenv("KBVEC_CACHE", str(tmp_path / str(memory)))
        options = {"memory": memory, "threads": threads, "progress": lambda s, *_: steps.add(s)}
        counts = count_cooccurrences(corpus, words, window=7, **options)
        results.append(np.hstack([counts.shard(number) for number in range(counts.shards)]))
    assert "Merging counts" in steps
    assert counts.shards > 1
    assert np.array_equal(*results)
    np.testing.assert_allclose(counts.to_sparse().toarray(), plain_counts(lines, words, 7), 1e-6)


def test_a_frequent_pair_does_not_stall(tmp_path):
    length, window = 1_500_000, 400
    (tmp_path / "a.txt").write_text("a " * length)
    counts = count_cooccurrences(prepare_corpus(tmp_path / "a.txt"), ["a"], window=window)
    expected = sum(2 * (length - distance) / distance for distance in range(1, window + 1))
    assert expected > 2**24
    assert counts.to_sparse()[0, 0] == pytest.approx(expected, rel=1e-5)


def test_merging_is_exact_past_32_bits():
    parts = [Rows(np.array([1]), np.int32([0]), np.array([n * UNIT])) for n in (2**33, 1)]
    assert add_rows(np.array([0]), parts).sums.tolist() == [(2**33 + 1) * UNIT]


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["a", "z"], {}, "lacks the word 'z'"),
        (["a", "b", "a"], {}, "'a' is listed twice"),
        ([], {}, "empty"),
        (["a"], {"window": 0}, "window is 0"),
        (["a"], {"memory": 4}, "too small"),
        (["a"], {"threads": 0}, "threads is 0"),
    ],
)
def test_mistakes_are_refused(words, options, message):
    with pytest.raises(KbvecError, match=message):
        count_cooccurrences(prepare_corpus([["a", "b"]]), words, **options)
