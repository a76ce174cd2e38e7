"""Lay the same words out in two dimensions at each stage, so that the layouts can be compared."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from kbvec.vectors.algebra import divide

_EXAGGERATED_STEPS = 100
_FIRST_STEPS = 400
_LATER_STEPS = 100


def principal(points: np.ndarray) -> np.ndarray:
    """The first two principal components of words × dim, their signs fixed by the data."""
    from sklearn.decomposition import PCA

    padded = np.pad(points, ((0, 0), (0, 1)))  # Vectors of one dimension get a second.
    with np.errstate(invalid="ignore"):  # Equal points have no variance to share out.
        layout = PCA(2, svd_solver="full").fit_transform(padded)
    return layout * np.sign(layout[np.abs(layout).argmax(axis=0), [0, 1]])


def aligned(layout: np.ndarray, target: np.ndarray) -> np.ndarray:
    """`layout` centred, then turned or mirrored to lie as close to `target` as it can."""
    from scipy.linalg import orthogonal_procrustes

    centred = layout - layout.mean(axis=0)
    return centred @ orthogonal_procrustes(centred, target)[0]


def pca_layouts(spaces: Sequence[np.ndarray]) -> np.ndarray:
    """Stages × words × 2: each stage's own components, aligned to the stage before."""
    layouts = [principal(spaces[0])]
    for points in spaces[1:]:
        layouts.append(aligned(principal(points), layouts[-1]))
    return np.array(layouts)


def tsne_layouts(spaces: Sequence[np.ndarray], perplexity: float, seed: int) -> np.ndarray:
    """Stages × words × 2, from unit vectors. Each stage starts from the layout before it.

    A stage whose distances equal those before keeps that layout, as further steps would only add
    drift. t-SNE's scale means nothing, so every layout gets a mean squared radius of 1.
    """
    components = principal(spaces[0])
    noise = np.random.default_rng(seed).normal(size=components.shape)
    layout = 1e-4 * (_unit_radius(components) + noise / 2)
    layouts: list[np.ndarray] = []
    before = None
    for points in spaces:
        distances = (1 - points @ points.T).clip(0).round(5)
        np.fill_diagonal(distances, 0)
        if before is None or np.abs(distances - before).max() > 2e-5:
            moved = _descend(distances.tobytes(), layout.tobytes(), perplexity, before is None)
            layout = aligned(moved, principal(moved) if before is None else layout)
        layouts.append(_unit_radius(layout))
        before = distances
    return np.array(layouts)


def _unit_radius(layout: np.ndarray) -> np.ndarray:
    return divide(layout, np.sqrt((layout**2).sum(axis=1).mean()))


@lru_cache(maxsize=48)
def _descend(distances: bytes, start: bytes, perplexity: float, first: bool) -> np.ndarray:
    """Keyed by content, so that a slider recomputes only the stages that it changes."""
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PerplexityBasedNN

    layout = np.frombuffer(start).reshape(-1, 2).copy()
    square = np.frombuffer(distances).reshape(len(layout), -1).copy()
    count = min(len(layout) - 1, int(3 * perplexity))
    affinities = PerplexityBasedNN(square, perplexity, metric="precomputed", k_neighbors=count)
    embedding = TSNEEmbedding(layout, affinities, negative_gradient_method="bh", n_jobs=1)
    if first:
        embedding.optimize(_EXAGGERATED_STEPS, exaggeration=4, momentum=0.5, inplace=True)
    # A gentle rate keeps a later stage near its start, wherever the distances allow that.
    steps, rate = (_FIRST_STEPS, len(layout) / 2) if first else (_LATER_STEPS, len(layout) / 4)
    embedding.optimize(steps, learning_rate=rate, inplace=True)
    return np.array(embedding)


def overlap(points: np.ndarray, others: np.ndarray, count: int) -> float:
    """The mean share of a word's `count` nearest words that two spaces have in common."""
    from sklearn.neighbors import kneighbors_graph

    here, there = (kneighbors_graph(space, count) for space in (points, others))
    return float(here.multiply(there).sum() / (count * len(points)))
