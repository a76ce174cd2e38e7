"""`Vectors`: a vocabulary and one float32 row for each word."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from kbvec.display import summary_html
from kbvec.errors import KbvecError
from kbvec.vectors.algebra import blocks, divide, dots, top, unit
from kbvec.vectors.vocabulary import Vocabulary
from kbvec.vectors.writing import write_word2vec

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


class Neighbor(NamedTuple):
    word: str
    similarity: float


class Vectors:
    """Read-only word vectors.

    `stage` labels them in results, and `readings` says how they loaded. `tuned_items` holds a
    fingerprint of each benchmark item that their model's settings were chosen on, so that a score
    on those items says so.

    Args:
        words: One for each row.
        matrix: Words × dimensions.
        name: What results call them.
        notices: What reading skipped or assumed.

    >>> vectors = kbvec.Vectors(["hot", "warm", "cold"], [[1, 0], [0, 1], [0.8, 0.6]])
    >>> vectors.neighbors("hot", 1)[0].word
    'cold'
    """

    readings: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    stage = "base"
    tuned_items = np.empty(0, np.uint64)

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

        def fill(block: np.ndarray) -> None:
            matrix[block[0] : block[-1] + 1] = self.rows(block)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(fill, blocks(len(self), 4096)))
        matrix.flags.writeable = False
        return matrix

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each row's Euclidean length."""
        return np.sqrt(dots(self.matrix, self.matrix))

    def rows(self, indices: np.ndarray) -> np.ndarray:
        """The vectors at a one-dimensional array of row numbers."""
        return self.matrix[indices]

    def mixed(self, mix: sparse.csr_array) -> np.ndarray:
        """`mix @ matrix`. If the matrix is not built, only the rows that `mix` uses are."""
        if "matrix" in vars(self):
            return mix @ self.matrix
        used, columns = np.unique(mix.indices, return_inverse=True)
        narrow = sparse.csr_array((mix.data, columns, mix.indptr), shape=(mix.shape[0], len(used)))
        return narrow @ self.rows(used)

    def row_products(self, indices: np.ndarray) -> np.ndarray:
        """`products` with some of these vectors' own rows."""
        return self.products(self.rows(indices))

    def products(self, queries: np.ndarray) -> np.ndarray:
        """Every row's dot product with each of `queries` (k × dim), as k × words."""
        return queries @ self.matrix.T

    def labelled(self, name: str, stage: str, tuned_items: np.ndarray) -> "Vectors":
        """The same rows, not copied, as a stage of a model."""
        same = copy(self)
        same.name, same.stage, same.tuned_items = name, stage, tuned_items
        return same

    def __len__(self) -> int:
        return len(self.vocabulary)

    def get(self, word: str) -> np.ndarray | None:
        """A word's vector, or None."""
        row = self.vocabulary.find(word)
        return None if row is None else self.rows(np.array([row]))[0]

    def __contains__(self, word: str) -> bool:
        return self.get(word) is not None

    def __getitem__(self, word: str) -> np.ndarray:
        vector = self.get(word)
        if vector is None:
            raise self.vocabulary.unknown(word)
        return vector

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def cosines(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The cosine of each pair of row numbers, or NaN where either is -1."""
        covered = (left >= 0) & (right >= 0)
        result = np.full(left.shape, np.nan)
        result[covered] = dots(unit(self.rows(left[covered])), unit(self.rows(right[covered])))
        return result

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words' vectors."""
        return float(unit(self[first]) @ unit(self[second]))

    def nearest(
        self, indices: np.ndarray, count: int, among: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The row numbers and cosines (each k × count) of k rows' nearest other rows.

        `among` keeps the search to that many first rows, such as the words that a corpus had.
        """
        scores = self.row_products(indices)[:, :among]
        scores *= self._inverse_lengths[:among]
        inside = np.flatnonzero(indices < scores.shape[1])
        scores[inside, indices[inside]] = -np.inf
        best = top(scores, min(count, scores.shape[1] - bool(len(inside))))
        return best, np.take_along_axis(scores, best, -1) * self._inverse_lengths[indices, None]

    def neighbors(
        self, word: str, count: int = 10, among: int | None = None, *, added: bool = False
    ) -> list[Neighbor]:
        """The words with the highest cosine to `word`, the highest first.

        The words that layer III adds are searched only if `added`, and its inflections never.
        `among` searches that many first rows instead, whatever they are.
        """
        first = self._first(among)
        row = self.vocabulary.find(word)
        if row is None or row >= len(first) or count < 1:
            return first._neighbors_among(word, count, np.arange(len(first))[:among], self[word])
        (rows,), (cosines,) = first.nearest(np.array([row]), count, among)
        return [Neighbor(self.words[r], float(c)) for r, c in zip(rows, cosines, strict=True)]

    def _first(self, among: int | None) -> "Vectors":
        """These vectors, or cheaper ones that have the same first `among` rows."""
        return self

    def _neighbors_among(
        self, word: str, count: int, rows: np.ndarray, vector: np.ndarray
    ) -> list[Neighbor]:
        """Those of `rows` that are nearest to `vector`, less `word`'s own."""
        if count < 1:
            raise KbvecError(f"The number of neighbours must be 1 or more, not {count}.")
        rows = rows[rows != self.vocabulary.find_all([word])[0]]
        cosines = (self.products(unit(vector[None]))[0] * self._inverse_lengths)[rows]
        return [Neighbor(self.words[rows[at]], float(cosines[at])) for at in top(cosines, count)]

    def lemma_rows(self) -> np.ndarray:
        """All rows but those of layer III's inflections and spellings, which repeat another's."""
        return np.arange(len(self))

    @cached_property
    def _inverse_lengths(self) -> np.ndarray:
        return divide(1.0, self.lengths)

    def select(self, words: Iterable[str]) -> "Vectors":
        """A copy with just these words, in this order."""
        words = list(words)
        indices = np.array([self.vocabulary.require(word) for word in words], np.int64)
        return Vectors(words, self.rows(indices), name=self.name)

    def save(self, path: str | Path, *, overwrite: bool = False, with_forms: bool = False) -> None:
        """Write word2vec binary for `.bin`, and word2vec text for `.txt` or `.vec`.

        Layer III's added inflections and spellings are written only `with_forms`.
        """
        chosen = self.exported_rows(with_forms)
        words = [self.words[row] for row in chosen.tolist()]
        write_word2vec(Path(path), words, self.dim, lambda at: self.rows(chosen[at]), overwrite)

    def exported_rows(self, with_forms: bool) -> np.ndarray:
        return np.arange(len(self)) if with_forms else self.lemma_rows()

    def to_gensim(self, *, with_forms: bool = False) -> "KeyedVectors":
        """A gensim `KeyedVectors` with its own copy of the rows that `save` writes."""
        try:
            from gensim.models import KeyedVectors
        except ImportError as error:
            raise KbvecError("to_gensim needs gensim. Install it, or use save instead.") from error

        rows = self.exported_rows(with_forms)
        keyed = KeyedVectors(self.dim)
        keyed.index_to_key = [self.words[row] for row in rows.tolist()]
        keyed.key_to_index = {word: row for row, word in enumerate(keyed.index_to_key)}
        keyed.vectors = np.concatenate([self.rows(rows[block]) for block in blocks(len(rows))])
        return keyed

    @staticmethod
    def from_gensim(keyed: "KeyedVectors") -> "Vectors":
        """A copy of a gensim `KeyedVectors`."""
        return Vectors(map(str, keyed.index_to_key), keyed.vectors.copy(), name="gensim")

    def __repr__(self) -> str:
        return f"<Vectors {self.name} {self.stage}: {len(self):,} words × {self.dim}>"

    def _repr_html_(self) -> str:
        facts = {
            "Words": f"{len(self):,}",
            "Dimensions": self.dim,
            "First words": ", ".join(self.words[:8]),
        }
        return summary_html(f"Vectors: {self.name} {self.stage}", facts)
