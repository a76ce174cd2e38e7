"""Layer II, and layer III's correction on top, at any weights and without building the matrix.

A word's vector is a weighted sum of up to four parts: its layer I vector, the sums of its strong
and of its common words, and its correction. A `Blend` holds what does not depend on the weights.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from kbvec.knowledge.english import phrase_words
from kbvec.knowledge.graph import Related
from kbvec.layers.correction import FORMS, Origin, mixed_with
from kbvec.layers.weights import Number, Weights, coefficients
from kbvec.vectors.algebra import blocks, divide, dots, scaled
from kbvec.vectors.store import Neighbor, Vectors
from kbvec.vectors.vocabulary import Vocabulary

_KEPT_ROWS = 4


def _gram(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """From two parts × words × dim arrays, every part's dot product: parts × parts × words."""
    products = left.transpose(1, 0, 2) @ right.transpose(1, 2, 0)
    return np.ascontiguousarray(products.transpose(1, 2, 0))


def _form(left: np.ndarray, gram: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The dot product of two weighted sums of parts, from the parts' own dot products."""
    size = len(gram)
    return np.einsum("p...w,pqw,q...w->...w", left[:size], gram, right[:size])


@dataclass(frozen=True, eq=False)
class PairProducts:
    """The dot products that give some word pairs' cosines at any weights."""

    known: np.ndarray
    counts: tuple[np.ndarray, np.ndarray]
    own: tuple[np.ndarray, np.ndarray]
    across: np.ndarray

    def cosines(self, alpha: Number, beta: Number, gamma: Number, delta: Number) -> np.ndarray:
        """One cosine a pair, NaN if unknown. Weights of shape (..., 1) give (..., pairs)."""
        left, right = (coefficients(n, m, alpha, beta, gamma, delta) for n, m in self.counts)
        squares = _form(left, self.own[0], left) * _form(right, self.own[1], right)
        result = np.full((*squares.shape[:-1], len(self.known)), np.nan)
        result[..., self.known] = divide(_form(left, self.across, right), np.sqrt(squares.clip(0)))
        return result


@dataclass(frozen=True, eq=False)
class Added:
    """Words past the corpus vocabulary's end: fixed sums of `anchor`'s rows and of `directions`.

    `mix` has their shares, and `origins` says where each word came from.
    """

    vocabulary: Vocabulary
    mix: sparse.csr_array
    anchor: "BlendedVectors"
    directions: np.ndarray
    origins: list[str]

    def mixed(self, mix: sparse.csr_array) -> np.ndarray:
        """The vectors for rows like those of `mix`."""
        return mixed_with(mix, self.anchor, self.directions)

    @cached_property
    def is_form(self) -> np.ndarray:
        """Which added words are inflections or spellings, and only repeat their lemma's vector."""
        return np.array([origin in FORMS for origin in self.origins], bool)

    def origin(self, word: str) -> str | None:
        """Where an added word or a missing phrase gets its vector; None for any other word."""
        row = self.vocabulary.find(word)
        if row is None:
            return None if self.compose(word) is None else Origin.PHRASE.value
        return self.origins[row - len(self.anchor)] if row >= len(self.anchor) else None

    def compose(self, phrase: str) -> sparse.csr_array | None:
        """A row like those of `mix` for a phrase that has no row but whose words all do."""
        if self.vocabulary.find(phrase) is not None:
            return None
        rows = self.vocabulary.find_all(phrase_words(phrase))
        if not len(rows) or (rows < 0).any():
            return None
        size, columns = len(self.anchor), self.mix.shape[1]
        each = [
            self.mix[[row - size]] if row >= size else sparse.eye_array(1, columns, k=row)
            for row in rows.tolist()
        ]
        return sparse.csr_array(sum(each) / len(each), dtype=np.float32)

    @cached_property
    def lengths(self) -> np.ndarray:
        known = np.vstack([self.anchor.rows(np.arange(len(self.anchor))), self.directions])
        parts = (self.mix[block] @ known for block in blocks(self.mix.shape[0]))
        return np.concatenate(
            [np.empty(0, np.float32), *(np.linalg.norm(p, axis=1) for p in parts)]
        )


@dataclass(frozen=True, eq=False)
class Blend:
    """Layer I's vectors with their related words; for layer III also `shift` and `added`."""

    layer1: Vectors
    related: Related
    shift: Vectors | None = None
    added: Added | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.added.vocabulary if self.added else self.layer1.vocabulary

    @property
    def stored(self) -> list[Vectors]:
        """The dense matrices: layer I, and any shift."""
        return [self.layer1] if self.shift is None else [self.layer1, self.shift]

    @cached_property
    def counts(self) -> np.ndarray:
        """The paper's n and m for every word, as 2 × words."""
        counts = np.zeros((2, len(self.vocabulary)), np.float32)
        counts[:, : len(self.layer1)] = [np.diff(matrix.indptr) for matrix in self.related]
        return counts

    def parts(self, indices: np.ndarray) -> np.ndarray:
        """The parts of these words: (3, or 4 with a correction) × words × dim."""
        shape = (3 if self.shift is None else 4, len(indices), self.layer1.dim)
        parts = np.zeros(shape, np.float32)
        known = indices < len(self.layer1)
        rows = indices[known]
        parts[0, known] = self.layer1.rows(rows)
        parts[1, known] = self.layer1.mixed(self.related.strong[rows])
        parts[2, known] = self.layer1.mixed(self.related.common[rows])
        if self.shift is not None:
            parts[3, known] = self.shift.rows(rows)
        if self.added and not known.all():
            mix = self.added.mix[indices[~known] - len(self.layer1)]
            parts[0, ~known] = self.added.mixed(mix)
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
        if self.shift is not None:
            gram[3, 3] = self.shift.lengths**2
            across = [dots(self.layer1.rows(b), self.shift.rows(b)) for b in blocks(words, 512)]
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
        """For a row: its parts' dot products with layer I, and with any shift, as parts × words.

        The last few are kept, so that new weights find a word's neighbours without a dense product.
        """

        @lru_cache(maxsize=_KEPT_ROWS)
        def products(row: int) -> list[np.ndarray]:
            parts = self.parts(np.array([row]))[:, 0]
            return [each.products(parts) for each in self.stored]

        return products

    def covering(self, words: Iterable[str]) -> "Blend":
        """With a row for each phrase among `words` that layer III can make from its words."""
        if self.added is None:
            return self
        made = {word: row for word in words if (row := self.added.compose(word)) is not None}
        if not made:
            return self
        vocabulary = Vocabulary([*self.vocabulary.words, *made])
        origins = self.added.origins + [Origin.PHRASE.value] * len(made)
        mix = sparse.vstack([self.added.mix, *made.values()], format="csr")
        return replace(
            self, added=replace(self.added, vocabulary=vocabulary, mix=mix, origins=origins)
        )

    def pair_products(self, left: np.ndarray, right: np.ndarray) -> PairProducts:
        """Prepare to score pairs of row numbers, where -1 is an unknown word."""
        known = (left >= 0) & (right >= 0)
        left, right = left[known], right[known]
        first, second = self.parts(left), self.parts(right)
        counts = self.counts[:, left].astype(float), self.counts[:, right].astype(float)
        own = _gram(first, first).astype(float), _gram(second, second).astype(float)
        return PairProducts(known, counts, own, _gram(first, second).astype(float))


class BlendedVectors(Vectors):
    """A `Blend` at one setting of the weights. Rows are computed when they are asked for."""

    def __init__(self, blend: Blend, weights: Weights, *, name: str = "blend") -> None:
        self.blend = blend
        self.weights = weights
        self.vocabulary = blend.vocabulary
        self.dim = blend.layer1.dim
        self.name = name

    def get(self, word: str) -> np.ndarray | None:
        if (added := self.blend.added) and (mix := added.compose(word)) is not None:
            return added.mixed(mix)[0]
        return super().get(word)

    def coefficients(self, indices: np.ndarray | slice) -> np.ndarray:
        """What multiplies each part of these words: 4 × words."""
        strong, common = self.blend.counts[:, indices]
        return coefficients(strong, common, *astuple(self.weights))

    @cached_property
    def _factors(self) -> np.ndarray:
        return self.coefficients(slice(len(self.blend.layer1)))

    def rows(self, indices: np.ndarray) -> np.ndarray:
        layer1, shift, added = self.blend.layer1, self.blend.shift, self.blend.added
        known = indices < len(layer1)
        if added and not known.all():
            result = np.empty((len(indices), self.dim), np.float32)
            result[known] = self.rows(indices[known])
            result[~known] = added.mixed(added.mix[indices[~known] - len(layer1)])
            return result
        own, per_strong, per_common, per_shift = self.coefficients(indices)
        strong, common = (pairs[indices] for pairs in self.blend.related)
        itself = sparse.csr_array((own, indices, np.arange(len(indices) + 1)), shape=strong.shape)
        result = layer1.mixed(itself + scaled(strong, per_strong) + scaled(common, per_common))
        if shift is not None:
            result += per_shift[:, None] * shift.rows(indices)
        return result

    @cached_property
    def lengths(self) -> np.ndarray:
        known = np.sqrt(_form(self._factors, self.blend.gram, self._factors).clip(0))
        return np.concatenate([known, self.blend.added.lengths]) if self.blend.added else known

    def neighbors(
        self, word: str, count: int = 10, among: int | None = None, *, added: bool = False
    ) -> list[Neighbor]:
        if self.blend.added is None or among is not None:
            return super().neighbors(word, count, among)
        if not added:
            return super().neighbors(word, count, len(self.blend.layer1))
        return self._neighbors_among(word, count, self.lemma_rows(), self[word])

    def lemma_rows(self) -> np.ndarray:
        rows = super().lemma_rows()
        if added := self.blend.added:
            return np.delete(rows, len(self.blend.layer1) + np.flatnonzero(added.is_form))
        return rows

    def nearest(
        self, indices: np.ndarray, count: int, among: int | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        if (indices < len(self.blend.layer1)).all() and (corpus := self._first(among)) is not self:
            return corpus.nearest(indices, count, among)
        return super().nearest(indices, count, among)

    def _first(self, among: int | None) -> "BlendedVectors":
        if self.blend.added and among is not None and among <= len(self.blend.layer1):
            return BlendedVectors(self.blend.corpus, self.weights)
        return self

    def row_products(self, indices: np.ndarray) -> np.ndarray:
        if len(indices) != 1:
            return super().row_products(indices)
        # The parts' products cost several plain ones, so they pay only for a word that comes again.
        if indices.item() not in tuple(self.blend.asked):
            self.blend.asked.append(indices.item())
            return super().row_products(indices)
        factors = self.coefficients(indices).T
        by_part = self.blend.part_products(indices.item())
        stored = [factors[:, : len(each)] @ each for each in by_part]
        return self._with_added(self.rows(indices), *stored)

    def products(self, queries: np.ndarray) -> np.ndarray:
        return self._with_added(queries, *(each.products(queries) for each in self.blend.stored))

    def _with_added(
        self, queries: np.ndarray, own: np.ndarray, shifted: np.ndarray | None = None
    ) -> np.ndarray:
        known, added = self._combine(own, shifted), self.blend.added
        if added is None:
            return known
        parts = np.vstack([added.anchor._combine(own, shifted).T, added.directions @ queries.T])
        return np.hstack([known, (added.mix @ parts).T])

    def _combine(self, own: np.ndarray, shifted: np.ndarray | None) -> np.ndarray:
        """The corpus words' products with some queries, from those of layer I and the shift."""
        result = self._factors[0] * own
        columns = np.ascontiguousarray(own.T)
        for factor, matrix in zip(self._factors[1:3], self.blend.related, strict=True):
            result += factor * (matrix @ columns).T
        if shifted is not None:
            result += self._factors[3] * shifted
        return result
