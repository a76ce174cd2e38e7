import numpy as np
import pandas as pd
import pytest

from kbvec import InputFile, KbvecError, read_vectors

WORDS = ["big", "new york", "2020", "small"]
MATRIX = np.arange(12, dtype=np.float32).reshape(4, 3) / 8
FRAME = pd.DataFrame(MATRIX, index=WORDS)


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize(
    "options",
    [{}, {"header": False}, {"index_label": "word"}, {"header": False, "quoting": 2}],
)
def test_a_frame_saved_with_spaces(tmp_path, options, dim):
    FRAME.iloc[:, :dim].to_csv(tmp_path / "a.txt", sep=" ", **options)
    vectors = read_vectors(tmp_path / "a.txt")
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, MATRIX[:, :dim])


@pytest.mark.parametrize("first", ["My vectors", "the nan nan nan"])
def test_a_line_that_names_too_few_columns_is_no_header(tmp_path, first):
    (tmp_path / "a.txt").write_text(f"{first}\nbig 0.1 0.2 0.3\nsmall 0.4 0.5 0.6\n")
    with pytest.raises(KbvecError, match="line 1"):
        read_vectors(tmp_path / "a.txt")


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("header", [False, ["n", "x", "y", "z"]])
def test_a_column_of_counts_is_asked_about(tmp_path, separator, header):
    path = tmp_path / "a.txt"
    frame = FRAME.drop("new york")
    frame.insert(0, "n", [1200, 800, 30])
    frame.to_csv(path, sep=separator, header=header)
    with pytest.raises(KbvecError, match="column 2 has only whole numbers") as refusal:
        read_vectors(path)
    without, kept = (read_vectors(InputFile(path, columns=r.value)) for r in refusal.value.remedies)
    np.testing.assert_array_equal(without.matrix, MATRIX[[0, 2, 3]])
    np.testing.assert_array_equal(kept.matrix, frame)
