"""Small operations on sparse matrices of weighted links."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from kbvec.vectors.algebra import scaled

Links: TypeAlias = sparse.csr_array


def links(heads: np.ndarray, tails: np.ndarray, weights: np.ndarray | float, size: int) -> Links:
    """A size × size matrix without loops or zeros. Repeated links add up."""
    heads, tails = np.asarray(heads, np.int32), np.asarray(tails, np.int32)
    weights = np.broadcast_to(np.asarray(weights, np.float32), heads.shape)
    keep = (heads != tails) & (heads >= 0) & (tails >= 0) & (weights > 0)
    return Links((weights[keep], (heads[keep], tails[keep])), shape=(size, size))


def without(matrix: Links, blocked: Links) -> Links:
    """`matrix` less its loops and the links that `blocked` has."""
    rest = (matrix - matrix.multiply(blocked > 0)).tocoo()
    return links(rest.row, rest.col, rest.data, matrix.shape[0])


def shared(matrix: Links) -> Links:
    """Each row over the root of its number of links, so that a hub does not outweigh the rest."""
    matrix = Links(matrix)
    return scaled(matrix, np.maximum(1.0, np.diff(matrix.indptr)) ** -0.5)


def strongest(matrix: Links, count: int) -> Links:
    """The `count` heaviest links of each row."""
    matrix = Links(matrix)
    matrix.sort_indices()
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
    order = np.argsort(
        rows - matrix.data / (2.0 * matrix.data.max(initial=1)).item(), kind="stable"
    )
    keep = order[np.arange(len(order)) - matrix.indptr[rows] < count]
    return Links((matrix.data[keep], (rows[keep], matrix.indices[keep])), shape=matrix.shape)
