"""`BlendedVectors`: layer II or III at one setting of the weights."""

from dataclasses import astuple
from functools import cached_property

import numpy as np
from scipy import sparse

from kbvec.layers.blend import Blend, weighted_dots
from kbvec.layers.weights import Weights, coefficients
from kbvec.vectors.algebra import scaled
from kbvec.vectors.store import Neighbor, Vectors


class BlendedVectors(Vectors):
    """Rows are computed when they are asked for, and a search needs no matrix of them."""

    def __init__(self, blend: Blend, weights: Weights, *, name: str = "blend") -> None:
        self.blend = blend
        self.weights = weights
        self.vocabulary = blend.vocabulary
        self.dim = blend.layer1.dim
        self.name = name

    def get(self, word: str) -> np.ndarray | None:
        if (added := self.blend.added) and (shares := added.compose(word)) is not None:
            return added.sums(shares)[0]
        return super().get(word)

    def coefficients(self, indices: np.ndarray | slice) -> np.ndarray:
        """What multiplies each part of these words: 4 × words."""
        strong, common = self.blend.counts[:, indices]
        return coefficients(strong, common, *astuple(self.weights))

    @cached_property
    def _factors(self) -> np.ndarray:
        return self.coefficients(slice(len(self.blend.layer1)))

    def rows(self, indices: np.ndarray) -> np.ndarray:
        blend = self.blend
        in_corpus = indices < len(blend.layer1)
        if blend.added and not in_corpus.all():
            result = np.empty((len(indices), self.dim), np.float32)
            result[in_corpus] = self.rows(indices[in_corpus])
            result[~in_corpus] = blend.added.rows(indices[~in_corpus])
            return result
        own, per_strong, per_common, per_correction = self.coefficients(indices)
        strong, common = (pairs[indices] for pairs in blend.related)
        itself = sparse.csr_array((own, indices, np.arange(len(indices) + 1)), shape=strong.shape)
        result = blend.layer1.mixed(
            itself + scaled(strong, per_strong) + scaled(common, per_common)
        )
        if blend.correction is not None:
            result += per_correction[:, None] * blend.correction.rows(indices)
        return result

    @cached_property
    def lengths(self) -> np.ndarray:
        lengths = np.sqrt(weighted_dots(self._factors, self.blend.gram, self._factors).clip(0))
        return np.concatenate([lengths, self.blend.added.lengths]) if self.blend.added else lengths

    def lemma_rows(self) -> np.ndarray:
        rows = super().lemma_rows()
        return np.delete(rows, self.blend.added.form_rows) if self.blend.added else rows

    def neighbors(
        self, word: str, count: int = 10, among: int | None = None, *, added: bool = False
    ) -> list[Neighbor]:
        if self.blend.added is None or among is not None:
            return super().neighbors(word, count, among)
        if added:
            return self._neighbors_among(word, count, self.lemma_rows(), self[word])
        return super().neighbors(word, count, len(self.blend.layer1))

    def nearest(
        self, indices: np.ndarray, count: int, among: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        searched = self._first(among)
        if searched is not self and (indices < len(searched)).all():
            return searched.nearest(indices, count, among)
        return super().nearest(indices, count, among)

    def _first(self, among: int | None) -> "BlendedVectors":
        if self.blend.added and among is not None and among <= len(self.blend.layer1):
            return BlendedVectors(self.blend.corpus, self.weights)
        return self

    def row_products(self, indices: np.ndarray) -> np.ndarray:
        if len(indices) != 1 or self.blend.added:
            return super().row_products(indices)
        # The parts' products cost several plain ones, so they pay only for a word that comes again.
        if indices.item() not in tuple(self.blend.asked):
            self.blend.asked.append(indices.item())
            return super().row_products(indices)
        factors = self.coefficients(indices).T
        by_part = self.blend.part_products(indices.item())
        return self._combine(*(factors[:, : len(each)] @ each for each in by_part))

    def products(self, queries: np.ndarray) -> np.ndarray:
        products = self._combine(*(each.products(queries) for each in self.blend.stored))
        added = self.blend.added
        return np.hstack([products, added.products(queries)]) if added else products

    def _combine(self, layer1: np.ndarray, correction: np.ndarray | None = None) -> np.ndarray:
        """The corpus words' products with some queries, from those of the stored matrices."""
        own, per_strong, per_common, per_correction = self._factors
        columns, related = np.ascontiguousarray(layer1.T), self.blend.related
        result = own * layer1
        result += per_strong * (related.strong @ columns).T
        result += per_common * (related.common @ columns).T
        if correction is not None:
            result += per_correction * correction
        return result
