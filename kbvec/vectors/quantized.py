"""Vectors stored as int8 with one scale a row: a quarter of the size, cosines within 0.002."""

from functools import cached_property

import numpy as np

from kbvec.vectors.algebra import blocks, divide, dots
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

_DECODED_AT_ONCE = 2048


def quantize(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """int8 codes, and the float32 scales that give each row its length back."""
    codes = np.rint(divide(127 * matrix, np.abs(matrix).max(axis=1, keepdims=True)))
    scales = np.sqrt(divide(dots(matrix, matrix), dots(codes, codes)))
    return codes.astype(np.int8), scales.astype(np.float32)


class QuantizedVectors(Vectors):
    """Decodes just the rows that are asked for, so that scoring a benchmark stays cheap."""

    def __init__(
        self, vocabulary: Vocabulary, codes: np.ndarray, scales: np.ndarray, *, name: str
    ) -> None:
        self.vocabulary = vocabulary
        self.name = name
        self.dim = codes.shape[1]
        self._codes = codes
        self._scales = scales

    def rows(self, indices: np.ndarray) -> np.ndarray:
        return self._codes[indices] * self._scales[indices, None]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.concatenate([np.linalg.norm(self.rows(b), axis=1) for b in blocks(len(self))])

    def products(self, queries: np.ndarray) -> np.ndarray:
        parts = [
            queries @ self._codes[start : start + _DECODED_AT_ONCE].T.astype(np.float32)
            for start in range(0, len(self), _DECODED_AT_ONCE)
        ]
        return np.concatenate(parts, axis=-1) * self._scales
