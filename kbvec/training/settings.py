"""What each trainer can be told."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real

from kbvec.errors import KbvecError

_WHOLE_RANGES = {
    "dim": (1, 4096),
    "window": (1, 1000),
    "epochs": (1, 100_000),
    "negative": (1, 1000),
    "seed": (0, 2**63 - 1),
}


@dataclass(frozen=True)
class _Settings:
    def __post_init__(self) -> None:
        for field in fields(self):
            checked = _check(field.name, getattr(self, field.name))
            object.__setattr__(self, field.name, checked)


def _check(name: str, value: float) -> float:
    """`value` as a plain int or float, so that equal settings have one cache key."""
    if name in _WHOLE_RANGES:
        low, high = _WHOLE_RANGES[name]
        if not (isinstance(value, Integral) and low <= value <= high):
            raise KbvecError(f"{name} is {value!r}. Give a whole number from {low} to {high:,}.")
        return int(value)
    if name == "sample":
        if not (isinstance(value, Real) and 0 <= value < 1):
            raise KbvecError(f"sample is {value!r}. Give a share below 1, or 0 to keep all words.")
    elif not (isinstance(value, Real) and 0 < value < math.inf):
        raise KbvecError(f"{name} is {value!r}. Give a number above 0.")
    return float(value)


@dataclass(frozen=True)
class SkipGramSettings(_Settings):
    """Skip-gram with negative sampling.

    `window` is the furthest context word on each side. Words with more than about `sample` of
    the corpus are thinned out. The rate falls linearly from `learning_rate` to almost 0.
    """

    dim: int = 200
    window: int = 5
    epochs: int = 5
    negative: int = 5
    sample: float = 1e-4
    learning_rate: float = 0.05
    seed: int = 1


@dataclass(frozen=True)
class GloveSettings(_Settings):
    """GloVe. A cell with the count x has the weight `min(1, x / x_max) ** 0.75`."""

    dim: int = 200
    window: int = 10
    epochs: int = 15
    x_max: float = 10.0
    learning_rate: float = 0.05
    seed: int = 1
