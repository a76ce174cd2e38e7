import numpy as np
import pytest

from kbvec.corpus import prepare_corpus


@pytest.fixture(scope="session")
def corpus():
    """Each line draws mostly on one of four topics, and a word's first letter names its topic."""
    random = np.random.default_rng(0)
    strays = random.integers(0, 4, (4000, 15)) * (random.random((4000, 15)) < 0.2)
    topics = (random.integers(0, 4, (4000, 1)) + strays) % 4
    numbers = random.integers(0, 70, topics.shape).astype(str)
    return prepare_corpus(np.char.add(np.array(list("abcd"))[topics], numbers).tolist())


@pytest.fixture(scope="session")
def words(corpus):
    return corpus.vocabulary(1)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Call it to move on to a cache that is empty."""
    folders = (tmp_path / f"cache{number}" for number in range(100))
    return lambda: monkeypatch.setenv("KBVEC_CACHE", str(next(folders)))


@pytest.fixture(scope="session")
def topic_accuracy(words):
    def accuracy(matrix):
        unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
        nearest = (unit @ unit.T - 2 * np.eye(len(unit))).argmax(axis=1)
        topics = np.array([word[0] for word in words])
        return np.mean(topics == topics[nearest])

    return accuracy
