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
    centred = points - points.mean(axis=0)
    values, axes = np.linalg.eigh(centred @ centred.T)
    layout = axes[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    return layout * np.sign(layout[np.abs(layout).argmax(axis=0), [0, 1]])


def aligned(layout: np.ndarray, target: np.ndarray) -> np.ndarray:
    """`layout` centred, then turned or mirrored to lie as close to `target` as it can."""
    centred = layout - layout.mean(axis=0)
    left, _, right = np.linalg.svd(centred.T @ target)
    return centred @ left @ right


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


def neighbor_ranks(points: np.ndarray) -> np.ndarray:
    """Words × words: 1 for each word's nearest other word, 2 for the next; 0 for itself."""
    squares = (points**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * points @ points.T
    np.fill_diagonal(distances, -np.inf)
    return distances.argsort(axis=1, kind="stable").argsort(axis=1)


def overlap(ranks: np.ndarray, others: np.ndarray, count: int) -> float:
    """The mean share of a word's `count` nearest words that two rankings have in common."""
    both = (ranks <= count) & (others <= count) & (ranks > 0)
    return float(both.sum() / (count * len(ranks)))


def trustworthiness(full: np.ndarray, shown: np.ndarray, count: int) -> float:
    """Venna and Kaski's measure: 1 if all that look near are near, and about 0.5 by chance."""
    size = len(full)
    excess = (full[shown <= count] - count).clip(0).sum()
    return float(1 - 2 * excess / (size * count * (2 * size - 3 * count - 1)))
