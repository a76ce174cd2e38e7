"""What each trainer can be told."""

import math
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import ClassVar, NamedTuple, Self

from kbvec.errors import KbvecError

_WHOLE_RANGES = {
    "dim": (1, 4096),
    "window": (1, 1000),
    "epochs": (1, 100_000),
    "negative": (1, 1000),
    "seed": (0, 2**63 - 1),
}


class Schedule(NamedTuple):
    """A corpus of n tokens gets `scale / √n` passes, within these bounds."""

    scale: float
    fewest: int
    most: int


@dataclass(frozen=True)
class _Settings:
    """By default a small corpus gets more `epochs`, since vectors part only after many steps."""

    schedule: ClassVar[Schedule]

    dim: int = 200
    window: int = 5
    epochs: int | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            if (value := getattr(self, field.name)) is not None or field.default is not None:
                object.__setattr__(self, field.name, _check(field.name, value))

    def epochs_for(self, tokens: int) -> int:
        """The passes over a corpus of so many tokens."""
        scale, fewest, most = self.schedule
        return self.epochs or min(most, max(fewest, round(scale / math.sqrt(tokens))))

    def settled(self, tokens: int) -> Self:
        """With every setting that depends on the corpus's size filled in."""
        return replace(self, epochs=self.epochs_for(tokens))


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

    Args:
        dim: The number of dimensions.
        window: The furthest context word on each side.
        epochs: Passes over the text. By default a small corpus gets more.
        negative: Negative samples for each pair.
        sample: Words with more than about this share of the corpus are thinned out.
        learning_rate: The first rate, which falls linearly to almost 0.
        seed: Seeds every random choice.

    >>> kbvec.SkipGramSettings(dim=50).negative
    5
    """

    schedule = Schedule(12_000, 5, 1000)

    negative: int = 5
    sample: float | None = None
    learning_rate: float = 0.05
    seed: int = 1

    def sample_for(self, tokens: int) -> float:
        """By default 0.0001, or in a small corpus the share of a word that is seen 30 times."""
        if self.sample is not None:
            return self.sample
        return min(0.5, max(1e-4, 30 / tokens))

    def settled(self, tokens: int) -> Self:
        return replace(super().settled(tokens), sample=self.sample_for(tokens))


@dataclass(frozen=True)
class GloveSettings(_Settings):
    """GloVe. A cell with the count x has the weight `min(1, x / x_max) ** 0.75`.

    Args:
        dim: The number of dimensions.
        window: Context words on each side; one at the distance k counts 1 / k.
        epochs: Passes over the cells. By default a small corpus gets more.
        x_max: The count from which a cell has its full weight.
        learning_rate: AdaGrad's first rate.
        seed: Seeds every random choice.

    >>> kbvec.GloveSettings(dim=50).window
    10
    """

    schedule = Schedule(24_000, 15, 60)

    window: int = 10
    x_max: float = 10.0
    learning_rate: float = 0.05
    seed: int = 1
