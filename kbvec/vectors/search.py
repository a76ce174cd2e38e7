"""The nearest rows of one matrix for many rows of another, without comparing every pair."""

import numpy as np
from scipy import sparse

from kbvec.vectors.algebra import blocks, top, unit

_EXACT_PAIRS = 50_000_000
_PROBES = 6


def _nearest(queries: np.ndarray, keys: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    count = min(count, len(keys))
    rows = np.empty((len(queries), count), np.int32)
    cosines = np.empty((len(queries), count), np.float32)
    for block in blocks(len(queries), max(1, 4_000_000 // len(keys))):
        scores = queries[block] @ keys.T
        rows[block] = scores.argmax(axis=1)[:, None] if count == 1 else top(scores, count)
        cosines[block] = np.take_along_axis(scores, rows[block], 1)
    return rows, cosines


def _centres(keys: np.ndarray) -> np.ndarray:
    """About √n cluster centres, from a few rounds of spherical k-means."""
    centres = keys[:: int(len(keys) ** 0.5)]
    for _ in range(4):
        cluster = _nearest(keys, centres, 1)[0].ravel()
        members = sparse.csr_array((np.ones(len(keys), np.float32), (cluster, range(len(keys)))))
        centres = unit(members @ keys)
    return centres


def nearby(queries: np.ndarray, keys: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each unit row of `queries`, the row numbers and cosines of `count` near `keys`.

    Small searches are exact. Large ones look only in the clusters of keys nearest to the query,
    and give the cosine -1 to a place that they could not fill.
    """
    if len(queries) * len(keys) <= _EXACT_PAIRS:
        return _nearest(queries, keys, count)
    centres = _centres(keys)
    cluster = _nearest(keys, centres, 1)[0].ravel()
    probed = _nearest(queries, centres, _PROBES)[0]
    rows = np.zeros((*probed.shape, count), np.int32)
    cosines = np.full(rows.shape, -1, np.float32)
    for number in np.unique(cluster):
        members = np.flatnonzero(cluster == number)
        asking, probe = np.nonzero(probed == number)
        found, scores = _nearest(queries[asking], keys[members], count)
        rows[asking, probe, : found.shape[1]] = members[found]
        cosines[asking, probe, : found.shape[1]] = scores
    rows, cosines = rows.reshape(len(queries), -1), cosines.reshape(len(queries), -1)
    best = top(cosines, count)
    return np.take_along_axis(rows, best, 1), np.take_along_axis(cosines, best, 1)
