"""Row-wise operations on matrices of vectors."""

from collections.abc import Iterator

import numpy as np


def dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The dot product of each row of `left` with the same row of `right`."""
    return np.einsum("...d,...d->...", left, right)


def divide(numerator: np.ndarray | float, denominator: np.ndarray) -> np.ndarray:
    """The quotient, with 0 where the denominator is 0: a zero vector is similar to nothing."""
    return numerator / np.where(denominator == 0, np.inf, denominator)


def unit(matrix: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1; zero rows stay zero."""
    return divide(matrix, np.sqrt(dots(matrix, matrix))[..., None])


def centred_unit(matrix: np.ndarray) -> np.ndarray:
    """The rows less their mean, each then scaled to length 1, as float32."""
    return unit(matrix - matrix.mean(axis=0, dtype=np.float64).astype(np.float32))


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` highest scores along the last axis, the highest first."""
    count = min(count, scores.shape[-1])
    best = np.argpartition(scores, -count, axis=-1)[..., scores.shape[-1] - count :]
    best.sort(axis=-1)
    order = np.argsort(-np.take_along_axis(scores, best, -1), axis=-1, kind="stable")
    return np.take_along_axis(best, order, -1)


def blocks(count: int, size: int = 8192) -> Iterator[np.ndarray]:
    """The row numbers below `count`, `size` at a time, to keep temporaries small."""
    for start in range(0, count, size):
        yield np.arange(start, min(start + size, count))
