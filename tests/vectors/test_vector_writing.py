import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbvec.errors import KbvecError
from kbvec.vectors.reading import read_vectors
from kbvec.vectors.store import Vectors
from kbvec.vectors.writing import check_export_path, export_spellings

SPELLINGS = {
    "new york": "new%20york",
    "new_york": "new_york",
    "ice cream": "ice_cream",
    "\n": "%0A%",
    "%0A": "%0A",
    "a\r\tb": "a%0D%09b",
    " ": "_",
    "": "%",
    "\xa0": "\xa0",
    "\x85": "\x85",
    "\ud83d": "%ED%A0%BD",
}


@pytest.mark.parametrize("name", ["out.bin", "out.txt", "out.VEC"])
def test_gensim_and_kbvec_read_back_every_row_exactly(tmp_path, name):
    keyed_vectors = pytest.importorskip("gensim.models").KeyedVectors
    random = np.random.default_rng(0)
    matrix = random.normal(size=(len(SPELLINGS), 7)) * 10.0 ** random.integers(-9, 5, 7)
    vectors = Vectors(SPELLINGS, matrix)
    vectors.save(tmp_path / name)
    keyed = keyed_vectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    for result in (Vectors.from_gensim(keyed), read_vectors(tmp_path / name)):
        assert result.words == list(SPELLINGS.values())
        np.testing.assert_array_equal(result.matrix, vectors.matrix)


@given(st.lists(st.text(" _\n%0A2a", max_size=4), unique=True))
def test_spellings_never_collide_or_hold_whitespace(words):
    renamed = export_spellings(words)
    written = [renamed.get(word, word) for word in words]
    assert len(set(written)) == len(words)
    assert all(word.split() == [word] for word in written)


def test_bad_paths_are_refused_before_any_work(tmp_path):
    (tmp_path / "old.txt").write_text("kept")
    refused = {
        "a.csv": r"\.bin",
        "a.txt.gz": r"\.bin",
        "old.txt": "exists",
        "old.txt/a.bin": "not a folder",
    }
    for name, message in refused.items():
        with pytest.raises(KbvecError, match=message):
            check_export_path(tmp_path / name, overwrite=False)


def test_a_failure_mid_write_leaves_the_earlier_file(tmp_path):
    class Failing(Vectors):
        def rows(self, indices):
            raise OSError(28, "No space left on device")

    (tmp_path / "old.txt").write_text("kept")
    with pytest.raises(KbvecError, match="No space"):
        Failing(["a"], np.ones((1, 2))).save(tmp_path / "old.txt", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]
