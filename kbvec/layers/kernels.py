"""The inner loops of retrofitting and of layer III's fit. Links come as CSR arrays."""

import numpy as np

from kbvec.parallel.intrinsics import float_kernel


@float_kernel
def retrofit_rows(
    vectors: np.ndarray,
    original: np.ndarray,
    scales: np.ndarray,
    offsets: np.ndarray,
    others: np.ndarray,
    iterations: int,
) -> None:
    """In turn, set each linked row to (its scaled original + its linked rows' mean) / 2."""
    dim = vectors.shape[1]
    total = np.empty(dim, np.float32)
    for _ in range(iterations):
        for row in range(len(vectors)):
            degree = offsets[row + 1] - offsets[row]
            if degree == 0:
                continue
            own, start = vectors[row], original[row]
            for k in range(dim):
                total[k] = np.float32(degree) * scales[row] * start[k]
            for link in range(offsets[row], offsets[row + 1]):
                other = vectors[others[link]]
                for k in range(dim):
                    total[k] += other[k]
            share = np.float32(0.5 / degree)
            for k in range(dim):
                own[k] = total[k] * share


@float_kernel
def settle(
    vectors: np.ndarray,
    forces: np.ndarray,
    steps: np.ndarray,
    offsets: np.ndarray,
    others: np.ndarray,
    weights: np.ndarray,
    repelled: np.float32,
) -> None:
    """Move each unit vector in turn along its force and its links, and keep it on the sphere.

    A positive weight pulls by weight × 2 (1 - cosine)², so that a rare sense's far synonyms get
    their turn. A negative one pushes by weight × (cosine - `repelled`), until the cosine is that
    low. `forces` is used up.
    """
    dim = vectors.shape[1]
    for row in range(len(vectors)):
        own, force = vectors[row], forces[row]
        for link in range(offsets[row], offsets[row + 1]):
            other, weight = vectors[others[link]], weights[link]
            cosine = np.float32(0)
            for k in range(dim):
                cosine += own[k] * other[k]
            if weight > 0:
                gap = np.float32(2) * (np.float32(1) - cosine) * (np.float32(1) - cosine)
            else:
                gap = max(cosine - repelled, np.float32(0))
            for k in range(dim):
                force[k] += weight * gap * other[k]
        outward, square = np.float32(0), np.float32(1e-20)
        for k in range(dim):
            outward += own[k] * force[k]
        for k in range(dim):
            own[k] += steps[row] * (force[k] - outward * own[k])
            square += own[k] * own[k]
        scale = np.float32(1) / np.sqrt(square)
        for k in range(dim):
            own[k] *= scale
