"""Layer II, and layer III's correction on top, at any weights and without building the matrix.

A word's vector is a weighted sum of up to four parts: its layer I vector, the sums of its strong
and of its common words, and its correction. A `Blend` holds what does not depend on the weights.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from kbvec.knowledge.graph import Related
from kbvec.layers.added import AddedVectors
from kbvec.layers.weights import Number, coefficients
from kbvec.vectors.algebra import blocks, divide, dots
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary

_KEPT_ROWS = 4


def _gram(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """From two parts × words × dim arrays, every part's dot product: parts × parts × words."""
    products = left.transpose(1, 0, 2) @ right.transpose(1, 2, 0)
    return np.ascontiguousarray(products.transpose(1, 2, 0))


def weighted_dots(left: np.ndarray, gram: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The dot product of two weighted sums of parts, from the parts' own dot products."""
    size = len(gram)
    return np.einsum("p...w,pqw,q...w->...w", left[:size], gram, right[:size])


@dataclass(frozen=True, eq=False)
class PairProducts:
    """The dot products that give some word pairs' cosines at any weights."""

    covered: np.ndarray
    counts: tuple[np.ndarray, np.ndarray]
    own: tuple[np.ndarray, np.ndarray]
    across: np.ndarray

    def cosines(self, alpha: Number, beta: Number, gamma: Number, delta: Number) -> np.ndarray:
        """One cosine a pair, NaN if unknown. Weights of shape (..., 1) give (..., pairs)."""
        left, right = (coefficients(n, m, alpha, beta, gamma, delta) for n, m in self.counts)
        squares = weighted_dots(left, self.own[0], left) * weighted_dots(right, self.own[1], right)
        result = np.full((*squares.shape[:-1], len(self.covered)), np.nan)
        result[..., self.covered] = divide(
            weighted_dots(left, self.across, right), np.sqrt(squares.clip(0))
        )
        return result


@dataclass(frozen=True, eq=False)
class Blend:
    """Layer I's vectors with their related words; for layer III also `correction` and `added`."""

    layer1: Vectors
    related: Related
    correction: Vectors | None = None
    added: AddedVectors | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.added.vocabulary if self.added else self.layer1.vocabulary

    @property
    def stored(self) -> list[Vectors]:
        """The dense matrices: layer I, and any correction."""
        return [self.layer1] if self.correction is None else [self.layer1, self.correction]

    @cached_property
    def counts(self) -> np.ndarray:
        """The paper's n and m for every word, as 2 × words."""
        counts = np.zeros((2, len(self.vocabulary)), np.float32)
        counts[:, : len(self.layer1)] = [np.diff(matrix.indptr) for matrix in self.related]
        return counts

    def parts(self, indices: np.ndarray) -> np.ndarray:
        """The parts of these words: (3, or 4 with a correction) × words × dim."""
        parts = np.zeros((2 + len(self.stored), len(indices), self.layer1.dim), np.float32)
        in_corpus = indices < len(self.layer1)
        rows = indices[in_corpus]
        parts[0, in_corpus] = self.layer1.rows(rows)
        parts[1, in_corpus] = self.layer1.mixed(self.related.strong[rows])
        parts[2, in_corpus] = self.layer1.mixed(self.related.common[rows])
        if self.correction is not None:
            parts[3, in_corpus] = self.correction.rows(rows)
        if self.added and not in_corpus.all():
            parts[0, ~in_corpus] = self.added.rows(indices[~in_corpus])
        return parts

    @cached_property
    def gram(self) -> np.ndarray:
        """Each corpus word's parts' dot products with each other: parts × parts × words."""
        if self.added:
            return self.corpus.gram
        size, words = 2 + len(self.stored), len(self.layer1)
        gram = np.zeros((size, size, words), np.float32)
        # Most of a large vocabulary has no related words, and so only its stored parts.
        gram[0, 0] = self.layer1.lengths**2
        if self.correction is not None:
            gram[3, 3] = self.correction.lengths**2
            across = [
                dots(self.layer1.rows(b), self.correction.rows(b)) for b in blocks(words, 512)
            ]
            gram[0, 3] = gram[3, 0] = np.concatenate(across)
        linked = np.flatnonzero(self.counts.any(axis=0))
        for block in blocks(len(linked), 1024):
            parts = self.parts(linked[block])
            gram[:, :, linked[block]] = _gram(parts, parts)
        return gram

    @cached_property
    def corpus(self) -> "Blend":
        """Without the words that layer III adds."""
        return replace(self, added=None)

    @cached_property
    def asked(self) -> deque[int]:
        """The last few rows whose neighbours were asked for."""
        return deque(maxlen=_KEPT_ROWS)

    @cached_property
    def part_products(self) -> Callable[[int], list[np.ndarray]]:
        """A row's parts' dot products with layer I and with any correction: parts × words.

        The last few are kept, so that new weights find a word's neighbours without a dense product.
        """

        @lru_cache(maxsize=_KEPT_ROWS)
        def products(row: int) -> list[np.ndarray]:
            parts = self.parts(np.array([row]))[:, 0]
            return [each.products(parts) for each in self.stored]

        return products

    def covering(self, words: set[str]) -> "Blend":
        """With a row for each phrase among `words` that layer III can make from its words."""
        return self if self.added is None else replace(self, added=self.added.covering(words))

    def pair_products(self, left: np.ndarray, right: np.ndarray) -> PairProducts:
        """Prepare to score pairs of row numbers, where -1 is an unknown word."""
        covered = (left >= 0) & (right >= 0)
        left, right = left[covered], right[covered]
        first, second = self.parts(left), self.parts(right)
        counts = self.counts[:, left].astype(float), self.counts[:, right].astype(float)
        own = _gram(first, first).astype(float), _gram(second, second).astype(float)
        return PairProducts(covered, counts, own, _gram(first, second).astype(float))
