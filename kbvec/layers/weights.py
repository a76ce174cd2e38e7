"""α, β, γ and δ, and the one place where the formula turns them into coefficients."""

import math
from dataclasses import asdict, dataclass, replace

import numpy as np

from kbvec.errors import KbvecError

LARGEST_WEIGHT = 1e6
Number = float | np.ndarray


@dataclass(frozen=True)
class Weights:
    """`v = γ (α Σ strong + Σ common) / (α n + m) + β v_i + δ d`.

    Args:
        alpha: α, a strong pair's weight against a common one.
        beta: β, the weight of the word's own layer I vector.
        gamma: γ, the weight of its related words' mean.
        delta: δ, how much of layer III's correction to add.

    >>> kbvec.Weights(alpha=2.5).changed(gamma=0.5)
    Weights(alpha=2.5, beta=1.0, gamma=0.5, delta=1.0)
    """

    alpha: float = 6.0
    beta: float = 1.0
    gamma: float = 0.75
    delta: float = 1.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not (math.isfinite(value) and 0 <= value <= LARGEST_WEIGHT):
                raise KbvecError(f"{name} must be from 0 to {LARGEST_WEIGHT:,.0f}, not {value}.")
        if self.beta == self.gamma == 0:
            raise KbvecError("beta and gamma cannot both be 0: that would erase every vector.")

    def changed(self, **values: float | None) -> "Weights":
        """These weights, with each value that is not None put in."""
        return replace(self, **{name: v for name, v in values.items() if v is not None})


def coefficients(
    strong: np.ndarray,
    common: np.ndarray,
    alpha: Number,
    beta: Number,
    gamma: Number,
    delta: Number,
) -> np.ndarray:
    """What multiplies a word's own vector, strong sum, common sum and correction: 4 × shape.

    `strong` and `common` are the counts n and m. All arguments broadcast, so one call covers a
    grid of settings. A word with nothing to average keeps its own vector.
    """
    total = alpha * strong + common
    alone = total == 0
    share = gamma / np.where(alone, np.inf, total)
    terms = np.broadcast_arrays(np.where(alone, 1, beta), alpha * share, share, delta)
    return np.stack(terms, dtype=share.dtype)
