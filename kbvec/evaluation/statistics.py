"""Correlations, 95% intervals and paired tests."""

import math

import numpy as np
import pandas as pd

from kbvec.vectors.algebra import dots

Z_95 = 1.959964


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks along the last axis; tied values share their mean rank.

    SciPy's `rankdata` is as fast, but importing `scipy.stats` adds 0.65 s to every command.
    """
    flat = pd.DataFrame(values.reshape(-1, values.shape[-1]))
    return flat.rank(axis=1).to_numpy().reshape(values.shape)


def spearman(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Spearman's ρ along the last axis; NaN for fewer than two items or a constant side."""
    count = left.shape[-1]
    if count < 2:
        return np.full(left.shape[:-1], np.nan)
    x, y = (ranks(side) - (count + 1) / 2 for side in (left, right))
    with np.errstate(invalid="ignore"):
        return dots(x, y) / np.sqrt(dots(x, x) * dots(y, y))


def spearman_interval(rho: float, count: int) -> tuple[float, float]:
    """Fisher's z interval, with Bonett and Wright's variance for a rank correlation."""
    if math.isnan(rho):
        return math.nan, math.nan
    if count < 4:
        return -1.0, 1.0
    z = math.atanh(max(-1 + 1e-12, min(1 - 1e-12, rho)))
    margin = Z_95 * math.sqrt((1 + rho**2 / 2) / (count - 3))
    return min(rho, math.tanh(z - margin)), max(rho, math.tanh(z + margin))


def share_interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's score interval for a share of `count` trials."""
    if count == 0:
        return math.nan, math.nan
    pull = Z_95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))


def spearman_influence(values: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """Each item's influence on Spearman's ρ, whose variance over n estimates ρ's own.

    It is the item's term in the correlation of the ranks, plus its effect on the other items'
    ranks. It agrees with the bootstrap, and is fast enough to follow a slider.
    """
    count = len(values)
    x, y = (ranks(side) - (count + 1) / 2 for side in (values, ratings))
    x_scale, y_scale = x.std() or math.nan, y.std() or math.nan
    x, y = x / x_scale, y / y_scale
    rho = np.mean(x * y)
    own = x * y - rho * (x**2 + y**2) / 2
    return own + _above(values, y - rho * x) / x_scale + _above(ratings, x - rho * y) / y_scale


def _above(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each item, the sum of `values` over items with a higher key; ties count half."""
    groups = np.unique(keys, return_inverse=True)[1]
    sums = np.bincount(groups, values)
    return (sums.sum() - sums.cumsum() + sums / 2)[groups]


def normal_test(difference: float, influence: np.ndarray) -> tuple[float, float, float]:
    """The 95% interval and two-sided p-value of a difference, from each item's influence on it."""
    error = float(influence.std(ddof=1)) / math.sqrt(len(influence))
    p_value = math.erfc(abs(difference) / error / math.sqrt(2)) if error else float(not difference)
    return difference - Z_95 * error, difference + Z_95 * error, p_value


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided p-value that gains and losses are equally likely."""
    from scipy.special import bdtr

    return (
        min(1.0, 2 * float(bdtr(min(gained, lost), gained + lost, 0.5))) if gained + lost else 1.0
    )
