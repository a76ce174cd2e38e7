"""`Vectors`: a vocabulary and one float32 row for each word."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kbvec.display import summary_html
from kbvec.errors import KbvecError
from kbvec.vectors.algebra import blocks, divide, dots, top, unit
from kbvec.vectors.vocabulary import Vocabulary

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Neighbor(NamedTuple):
    word: str
    similarity: float


class Vectors:
    """Read-only word vectors. `name` labels them in results; `notices` says how they loaded."""

    notices: tuple[str, ...] = ()

    def __init__(
        self,
        words: Vocabulary | Iterable[str],
        matrix: np.ndarray,
        *,
        name: str = "vectors",
        notices: tuple[str, ...] = (),
    ) -> None:
        self.vocabulary = words if isinstance(words, Vocabulary) else Vocabulary(words)
        self.name = name
        self.notices = notices
        matrix = np.ascontiguousarray(matrix, dtype=np.float32).view()
        if matrix.ndim != 2 or len(matrix) != len(self.vocabulary) or not matrix.size:
            raise KbvecError(
                f"{len(self.vocabulary)} words need a matrix with one row each and at least "
                f"one number, but its shape is {matrix.shape}."
            )
        matrix.flags.writeable = False
        self.matrix = matrix
        self.dim: int = matrix.shape[1]
        if not (finite := np.isfinite(self.lengths)).all():
            word = self.words[int(np.argmin(finite))]
            raise KbvecError(f"The vector of {word!r} holds NaN or an infinite or huge number.")

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @cached_property
    def matrix(self) -> np.ndarray:
        """All rows. Subclasses that compute their rows build this only when it is asked for."""
        matrix = np.empty((len(self), self.dim), np.float32)
        for block in blocks(len(self)):
            matrix[block] = self.rows(block)
        matrix.flags.writeable = False
        return matrix

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each row's Euclidean length."""
        return np.sqrt(dots(self.matrix, self.matrix))

    def rows(self, indices: np.ndarray) -> np.ndarray:
        """The vectors at a one-dimensional array of row numbers."""
        return self.matrix[indices]

    def products(self, queries: np.ndarray) -> np.ndarray:
        """Every row's dot product with each of `queries` (k × dim), as k × words."""
        return queries @ self.matrix.T

    def __len__(self) -> int:
        return len(self.vocabulary)

    def __contains__(self, word: str) -> bool:
        return self.vocabulary.find(word) is not None

    def __getitem__(self, word: str) -> np.ndarray:
        return self.rows(np.array([self.vocabulary.require(word)]))[0]

    def cosines(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The cosine of each pair of row numbers, or NaN where either is -1."""
        known = (left >= 0) & (right >= 0)
        result = np.full(left.shape, np.nan)
        result[known] = dots(unit(self.rows(left[known])), unit(self.rows(right[known])))
        return result

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words' vectors."""
        return float(unit(self[first]) @ unit(self[second]))

    def nearest(self, indices: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The row numbers and cosines (each k × count) of k rows' nearest other rows."""
        scores = self.products(unit(self.rows(indices)))
        scores *= divide(1.0, self.lengths)
        scores[np.arange(len(indices)), indices] = -np.inf
        best = top(scores, min(count, len(self) - 1))
        return best, np.take_along_axis(scores, best, -1)

    def neighbors(self, word: str, count: int = 10) -> list[Neighbor]:
        """The words with the highest cosine to `word`, the highest first."""
        if count < 1:
            raise KbvecError(f"The number of neighbours must be 1 or more, not {count}.")
        (rows,), (cosines,) = self.nearest(np.array([self.vocabulary.require(word)]), count)
        return [Neighbor(self.words[r], float(c)) for r, c in zip(rows, cosines, strict=True)]

    def select(self, words: Iterable[str]) -> "Vectors":
        """A copy with just these words, in this order."""
        words = list(words)
        indices = np.array([self.vocabulary.require(word) for word in words], np.int64)
        return Vectors(words, self.rows(indices), name=self.name)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write word2vec binary for `.bin`, and word2vec text for `.txt` or `.vec`."""
        from kbvec.vectors.writing import write_word2vec

        write_word2vec(self, Path(path), overwrite=overwrite)

    def to_gensim(self) -> "KeyedVectors":
        """A gensim `KeyedVectors` with its own copy of the rows."""
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.dim)
        keyed.index_to_key = list(self.words)
        keyed.key_to_index = dict(self.vocabulary.index)
        keyed.vectors = self.matrix.copy()
        return keyed

    @staticmethod
    def from_gensim(keyed: "KeyedVectors") -> "Vectors":
        """A copy of a gensim `KeyedVectors`."""
        return Vectors(map(str, keyed.index_to_key), keyed.vectors.copy(), name="gensim")

    def __repr__(self) -> str:
        return f"<Vectors {self.name}: {len(self):,} words × {self.dim}>"

    def _repr_html_(self) -> str:
        facts = {
            "Words": f"{len(self):,}",
            "Dimensions": self.dim,
            "First words": ", ".join(self.words[:8]),
        }
        return summary_html(f"Vectors: {self.name}", facts)
