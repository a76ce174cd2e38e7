"""Row-wise operations on matrices of vectors."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse


def dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The dot product of each row of `left` with the same row of `right`."""
    return np.einsum("...d,...d->...", left, right)


def divide(numerator: np.ndarray | float, denominator: np.ndarray) -> np.ndarray:
    """The quotient, with 0 where the denominator is 0: a zero vector is similar to nothing."""
    return numerator / np.where(denominator == 0, np.inf, denominator)


def unit(matrix: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1; zero rows stay zero."""
    return divide(matrix, np.sqrt(dots(matrix, matrix))[..., None])


def centred_unit(matrix: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Float32 rows less their mean, or their weighted mean, each then scaled to length 1."""
    shares = np.ones(len(matrix)) if weights is None else weights
    centred = matrix - (shares / shares.sum()).astype(np.float32) @ matrix
    centred *= divide(1.0, np.sqrt(dots(centred, centred)))[:, None]
    return centred


def scaled(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """Each row of a sparse matrix times its factor."""
    matrix = sparse.csr_array(matrix)
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return sparse.csr_array(
        (data.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape
    )


def row_shares(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row of a sparse matrix over its sum."""
    return scaled(matrix, divide(1.0, matrix.sum(axis=1)))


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
