import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from kbvec.corpus import count_cooccurrences, prepare_corpus
from kbvec.errors import KbvecError
from kbvec.training import (
    Embedding,
    GloveSettings,
    SkipGramSettings,
    descent,
    train_glove,
    train_pairs,
    train_skipgram,
)
from tests import toys

SETTINGS = {
    "skipgram": SkipGramSettings(dim=21, epochs=4, sample=0),
    "glove": GloveSettings(dim=21, epochs=20, window=4),
}
PAIRS = {"epochs": 40, "negative": 3, "learning_rate": 0.1, "seed": 1}


@pytest.fixture(params=SETTINGS)
def train(request, corpus, words, empty_cache):
    empty_cache()

    def run(corpus=corpus, words=words, threads=1, progress=lambda *_: None, **changes):
        settings = replace(SETTINGS[request.param], **changes)
        if request.param == "skipgram":
            return train_skipgram(corpus, words, settings, threads=threads, progress=progress)
        counts = count_cooccurrences(corpus, words, window=settings.window)
        return train_glove(counts, settings, threads=threads, progress=progress)

    return run


class Steps(list):
    """Records training's progress, and interrupts it at `stop`."""

    def __init__(self, stop=None):
        self.stop = stop

    def __call__(self, step, done, total):
        if step.startswith("Training"):
            self.append(done)
            if done == self.stop:
                raise KeyboardInterrupt


def same(first, second):
    return np.array_equal(first.input, second.input) and np.array_equal(first.output, second.output)


@pytest.mark.parametrize("threads", [1, 3])
def test_words_of_a_topic_end_up_together(train, words, topic_accuracy, threads):
    result = train(threads=threads)
    assert result.input.shape == result.output.shape == (len(words), 21)
    assert result.input.dtype == result.output.dtype == np.float32
    assert topic_accuracy(result.input) > 0.95


def test_a_resumed_run_equals_an_unbroken_one(train, empty_cache):
    unbroken = train()
    empty_cache()
    with pytest.raises(KeyboardInterrupt):
        train(progress=Steps(stop=7))
    resumed, finished = Steps(), Steps()
    assert same(train(progress=resumed), unbroken)
    assert resumed[0] > 7
    assert same(train(progress=finished), unbroken)
    assert finished == []


def test_a_killed_run_resumes_from_its_timed_checkpoint(tmp_path, empty_cache):
    path = tmp_path / "text"
    path.write_text(" ".join(map(str, np.random.default_rng(0).integers(0, 99, 9000))))
    corpus = prepare_corpus(path)
    unbroken = train_skipgram(corpus, corpus.words, SkipGramSettings(), threads=1)
    empty_cache()
    script = """if True:
        import os, sys
        from kbvec.corpus import prepare_corpus
        from kbvec.training import SkipGramSettings, descent, train_skipgram
        descent.CHECKPOINT_SECONDS = 0
        corpus = prepare_corpus(sys.argv[1])
        die = lambda step, done, total: done == 9 and os._exit(9)
        train_skipgram(corpus, corpus.words, SkipGramSettings(), threads=1, progress=die)
    """
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    steps = Steps()
    resumed = train_skipgram(corpus, corpus.words, SkipGramSettings(), threads=1, progress=steps)
    assert steps[0] == 9
    assert same(resumed, unbroken)


def test_timed_checkpoints_change_nothing(train, empty_cache, monkeypatch):
    unbroken = train()
    empty_cache()
    monkeypatch.setattr(descent, "CHECKPOINT_SECONDS", 0)
    assert same(train(), unbroken)


def test_any_change_starts_afresh(train, words):
    first = train()
    changes = {"seed": 2, "window": 3, "epochs": 30, "learning_rate": 0.01, "threads": 2}
    changes |= {"words": words[::-1], "corpus": prepare_corpus([words, words[::2]])}
    for name, value in changes.items():
        steps = Steps()
        assert not same(train(progress=steps, **{name: value}), first)
        assert steps[0] == 1


def test_divergence_is_an_error_every_time(train):
    for _ in range(2):
        with pytest.raises(KbvecError, match="diverged"):
            train(learning_rate=1e20)


def test_one_word_is_enough(train):
    assert train(corpus=prepare_corpus([["a"] * 9]), words=["a"]).input.shape == (1, 21)


def test_counts_are_added_cell_by_cell(corpus, words):
    from kbvec.training.glove import _lower_triangle, shard_with

    counts = count_cooccurrences(corpus, words, window=4)
    upper = sparse.random_array((len(words),) * 2, density=0.05, rng=0)
    extra = upper + upper.T
    added = _lower_triangle(extra, counts.shard_rows.size, len(words))
    total = np.zeros(extra.shape)
    for shard in range(counts.shards):
        rows, columns, values = shard_with(counts, added, shard)
        total[rows, columns] = values
    np.testing.assert_allclose(total, np.tril((counts.to_sparse() + extra).toarray()))


def test_glove_learns_added_counts(corpus, words):
    counts = count_cooccurrences(corpus, words, window=4)
    first, second = words.index("a1"), words.index("b1")
    extra = sparse.coo_array(([500, 500], ([first, second], [second, first])), (len(words),) * 2)
    plain, taught = (train_glove(counts, SETTINGS["glove"], extra=e) for e in (None, extra))
    assert (
        taught.input[first] @ taught.output[second] > plain.input[first] @ plain.output[second] + 1
    )
    for wrong, message in ((sparse.triu(extra), "symmetric"), (-extra, "negative")):
        with pytest.raises(KbvecError, match=message):
            train_glove(counts, SETTINGS["glove"], extra=wrong)


def test_pairs_teach_heads_to_predict_tails():
    start = Embedding(*np.random.default_rng(0).normal(0, 0.1, (2, 51, 19)).astype(np.float32))
    before = Embedding(start.input.copy(), start.output.copy())
    heads = np.tile(np.arange(50), 60)
    tails, noise = (heads + 1) % 50, np.append(np.ones(50), 0)
    result = train_pairs(start, heads, tails, noise, threads=1, **PAIRS)
    assert np.array_equal((result.input[:50] @ result.output.T).argmax(axis=1), tails[:50])
    assert np.array_equal(result.output[50], start.output[50])
    assert same(start, before)
    assert same(result, train_pairs(start, heads, tails, noise, threads=1, **PAIRS))
    assert same(start, train_pairs(start, [], [], noise, **PAIRS))
    for wrong in ((heads + 2, tails, noise), (heads[1:], tails, noise), (heads, tails, noise * 0)):
        with pytest.raises(KbvecError):
            train_pairs(start, *wrong, **PAIRS)


@pytest.mark.parametrize(
    "wrong",
    [{"dim": 0}, {"window": 2.5}, {"sample": -1}, {"learning_rate": np.nan}, {"seed": -1}],
)
def test_settings_are_checked(wrong):
    with pytest.raises(KbvecError, match=next(iter(wrong))):
        SkipGramSettings(**wrong)


def test_settings_and_the_rule_load_without_numba():
    script = "import sys, kbvec.training, kbvec.languages.tokens; "
    assert (
        subprocess.run([sys.executable, "-c", script + "exit('numba' in sys.modules)"]).returncode
        == 0
    )


@pytest.mark.parametrize("window", [5, 10, 30])
def test_a_long_run_of_a_few_words_does_not_blow_the_vectors_up(window):
    markup = [["rft", "urlencode", "rft", "info"] * 2000] * 3
    corpus = prepare_corpus(toys.sentences(8000) + markup)
    settings = SkipGramSettings(dim=50, window=window, sample=0)
    trained = train_skipgram(corpus, corpus.vocabulary(1), settings, threads=1)
    assert np.linalg.norm([trained.input, trained.output], axis=-1).max() < 15
