"""How one set of vectors does on one benchmark, item by item."""

import math
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kbvec.evaluation import statistics
from kbvec.evaluation.benchmarks.items import Benchmark, Pairs, Questions
from kbvec.layers.blend import Blend
from kbvec.layers.blended import BlendedVectors
from kbvec.layers.weights import Number
from kbvec.vectors.store import Vectors

# Cosines come from float32 vectors, so closer values than this are the same value.
_DECIMALS = 6

_prepared: WeakKeyDictionary[Blend | Vectors, WeakKeyDictionary[Benchmark, Any]]
_prepared = WeakKeyDictionary()


def choices(benchmark: Questions, cosines: np.ndarray) -> np.ndarray:
    """The option chosen for each question, or -1 for a tie or no known option."""
    signed = np.nan_to_num(-cosines if benchmark.opposites else cosines, nan=-np.inf)
    best = signed.max(axis=-1, keepdims=True)
    single = (signed >= best - 10.0**-_DECIMALS).sum(axis=-1) == 1
    return np.where(single & np.isfinite(best[..., 0]), signed.argmax(axis=-1), -1)


def scores(benchmark: Benchmark, cosines: np.ndarray, items: np.ndarray) -> np.ndarray:
    """The score on the items that a boolean array marks. Leading axes of `cosines` are kept."""
    if isinstance(benchmark, Questions):
        right = (choices(benchmark, cosines) == benchmark.answers)[..., items]
        return right.mean(axis=-1) if items.any() else np.full(right.shape[:-1], np.nan)
    scored = items & ~np.isnan(cosines).any(axis=tuple(range(cosines.ndim - 1)))
    return statistics.spearman(cosines[..., scored].round(_DECIMALS), benchmark.ratings[scored])


class Difference(NamedTuple):
    """One score less another on their `items` common items, with a 95% interval."""

    difference: float
    low: float
    high: float
    p_value: float
    items: int


@dataclass(frozen=True, eq=False)
class Outcome:
    """`cosines` has one value a pair, or one row a question, with NaN for unknown words.

    Only the items that the boolean array `counted` marks are scored.
    """

    benchmark: Benchmark
    cosines: np.ndarray
    counted: np.ndarray

    def on(self, items: np.ndarray) -> "Outcome":
        """The outcome on just the items that a boolean array marks."""
        return replace(self, counted=self.counted & items)

    @cached_property
    def scored(self) -> np.ndarray:
        """The counted items whose two words, or whose keyword and answer, have vectors."""
        tested = self.cosines
        if isinstance(self.benchmark, Questions):
            tested = tested[np.arange(len(tested)), self.benchmark.answers]
        return self.counted & ~np.isnan(tested)

    @cached_property
    def chosen(self) -> np.ndarray:
        """For questions: the option chosen in each, or -1."""
        assert isinstance(self.benchmark, Questions)
        return choices(self.benchmark, self.cosines)

    @property
    def correct(self) -> np.ndarray:
        """For questions: which were answered correctly."""
        assert isinstance(self.benchmark, Questions)
        return self.chosen == self.benchmark.answers

    @cached_property
    def score(self) -> float:
        """Spearman's ρ over the covered pairs, or the share of all questions answered correctly."""
        return float(scores(self.benchmark, self.cosines, self.counted))

    @property
    def covered(self) -> int:
        return int(self.scored.sum())

    @property
    def total(self) -> int:
        return int(self.counted.sum())

    @property
    def interval(self) -> tuple[float, float]:
        """The score's 95% interval."""
        return self.interval_around(self.score)

    def interval_around(self, score: float) -> tuple[float, float]:
        """The 95% interval of any score that was taken on these items."""
        if isinstance(self.benchmark, Pairs):
            return statistics.spearman_interval(score, self.covered)
        return statistics.share_interval(score, self.total)

    def summary(self) -> dict[str, Any]:
        """The columns that every table of results has."""
        low, high = self.interval
        counts = {"covered": self.covered, "total": self.total}
        return {
            "benchmark": self.benchmark.name,
            "score": self.score,
            "low": low,
            "high": high,
        } | counts

    def minus(self, other: "Outcome") -> Difference:
        """A paired test on the items both cover: McNemar's for questions, a z-test for pairs."""
        common = self.scored & other.scored
        count = int(common.sum())
        change = self.on(common).score - other.on(common).score
        if count < 4 or math.isnan(change):
            return Difference(change, math.nan, math.nan, math.nan, count)
        if isinstance(self.benchmark, Questions):
            flips = self.correct[common].astype(int) - other.correct[common]
            low, high, _ = statistics.normal_test(change, flips)
            p_value = statistics.mcnemar(int((flips > 0).sum()), int((flips < 0).sum()))
            return Difference(change, low, high, p_value, count)
        ratings = self.benchmark.ratings[common]
        mine, theirs = (
            statistics.spearman_influence(each.cosines[common].round(_DECIMALS), ratings)
            for each in (self, other)
        )
        return Difference(change, *statistics.normal_test(change, mine - theirs), count)


def blend_cosines(blend: Blend, benchmark: Benchmark, *weights: Number) -> np.ndarray:
    """A benchmark's cosines at α, β, γ and δ; weights of shape (..., 1) add their leading axes.

    The first call prepares the dot products, and later ones touch no vector.
    """
    prepared = _prepared.setdefault(blend, WeakKeyDictionary())
    if benchmark not in prepared:
        covering = blend.covering(benchmark.words)
        left, right = benchmark.rows(covering.vocabulary)
        prepared[benchmark] = covering.pair_products(left.ravel(), right.ravel()), left.shape
    products, shape = prepared[benchmark]
    cosines = products.cosines(*weights)
    return cosines.reshape(cosines.shape[:-1] + shape)


def judge(vectors: Vectors, benchmark: Benchmark) -> Outcome:
    """Run a benchmark on vectors. Doing so again, at any weights, is instant.

    Args:
        vectors: Any vectors, such as a model's stage.
        benchmark: Pairs or questions.

    >>> kbvec.judge(kbvec.load("best").vectors(), kbvec.iq_style()).covered
    323
    """
    if isinstance(vectors, BlendedVectors):
        cosines = blend_cosines(vectors.blend, benchmark, *astuple(vectors.weights))
    else:
        prepared = _prepared.setdefault(vectors, WeakKeyDictionary())
        if benchmark not in prepared:
            prepared[benchmark] = vectors.cosines(*benchmark.rows(vectors.vocabulary))
        cosines = prepared[benchmark]
    return Outcome(benchmark, cosines, np.ones(len(benchmark.items), bool))
