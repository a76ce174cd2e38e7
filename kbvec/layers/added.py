"""The words that layer III adds, as they are stored and as vectors."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
from scipy import sparse

from kbvec.languages import Language
from kbvec.vectors.algebra import blocks, row_shares
from kbvec.vectors.store import Vectors
from kbvec.vectors.vocabulary import Vocabulary


class Origin(StrEnum):
    """Where a word that the corpus lacks got its vector."""

    KEYWORD = "related words"
    PHRASE = "its words"
    INFLECTION = "its lemma"
    SPELLING = "its American spelling"


@dataclass(frozen=True, eq=False)
class AddedWords:
    """Row k of `means` (added × corpus words, uint8) weighs the words whose mean is word k.

    Row k of `offsets` is added to that, to tell the word from its siblings and antonyms. Its
    columns are shares of the corpus words, and then of the rows of `directions`.
    """

    words: list[str]
    origins: list[str]
    means: sparse.csr_array
    offsets: sparse.csr_array
    directions: np.ndarray


def weighted_sums(shares: sparse.csr_array, corpus: Vectors, directions: np.ndarray) -> np.ndarray:
    """Sums of `corpus`' rows and then of `directions`, which have a column of `shares` each."""
    return corpus.mixed(shares[:, : len(corpus)]) + shares[:, len(corpus) :] @ directions


@dataclass(frozen=True, eq=False)
class AddedVectors:
    """Each added word's `shares` of `corpus` and of `directions`. `vocabulary` has both kinds."""

    vocabulary: Vocabulary
    origins: list[str]
    shares: sparse.csr_array
    corpus: Vectors
    directions: np.ndarray
    language: Language

    @staticmethod
    def of(added: AddedWords, corpus: Vectors, language: Language) -> "AddedVectors":
        means = row_shares(added.means)
        means.resize(added.offsets.shape)
        vocabulary, shares = Vocabulary(corpus.words + added.words), means + added.offsets
        return AddedVectors(vocabulary, added.origins, shares, corpus, added.directions, language)

    def sums(self, shares: sparse.csr_array) -> np.ndarray:
        """The vectors for rows like those of `shares`."""
        return weighted_sums(shares, self.corpus, self.directions)

    def rows(self, indices: np.ndarray) -> np.ndarray:
        """The vectors of these rows of `vocabulary`, which are all added words'."""
        return self.sums(self.shares[indices - len(self.corpus)])

    def products(self, queries: np.ndarray) -> np.ndarray:
        """Each added word's dot product with each of `queries`: queries × words."""
        parts = np.vstack([self.corpus.products(queries).T, self.directions @ queries.T])
        return (self.shares @ parts).T

    @cached_property
    def lengths(self) -> np.ndarray:
        parts = np.vstack([self.corpus.rows(np.arange(len(self.corpus))), self.directions])
        lengths = np.empty(len(self.origins), np.float32)
        for block in blocks(len(lengths)):
            lengths[block] = np.linalg.norm(self.shares[block] @ parts, axis=1)
        return lengths

    @cached_property
    def form_rows(self) -> np.ndarray:
        """The rows of inflections and spellings, which only repeat their lemma's vector."""
        forms = Origin.INFLECTION, Origin.SPELLING
        return len(self.corpus) + np.flatnonzero([origin in forms for origin in self.origins])

    def origin(self, word: str) -> str | None:
        """Where an added word or a missing phrase gets its vector; None for any other word."""
        row = self.vocabulary.find(word)
        if row is None:
            return None if self.compose(word) is None else Origin.PHRASE.value
        return self.origins[row - len(self.corpus)] if row >= len(self.corpus) else None

    def compose(self, phrase: str) -> sparse.csr_array | None:
        """A row of shares for a phrase that has no row but whose words all do."""
        if self.vocabulary.find(phrase) is not None:
            return None
        rows = self.vocabulary.find_all(self.language.phrase_words(phrase))
        if not len(rows) or (rows < 0).any():
            return None
        size, columns = len(self.corpus), self.shares.shape[1]
        each = [
            self.shares[[row - size]] if row >= size else sparse.eye_array(1, columns, k=row)
            for row in rows.tolist()
        ]
        return sparse.csr_array(sum(each) / len(each), dtype=np.float32)

    def covering(self, words: set[str]) -> "AddedVectors":
        """With a row for each phrase among `words` that can be composed."""
        made = {word: row for word in sorted(words) if (row := self.compose(word)) is not None}
        if not made:
            return self
        return replace(
            self,
            vocabulary=Vocabulary([*self.vocabulary.words, *made]),
            origins=self.origins + [Origin.PHRASE.value for _ in made],
            shares=sparse.vstack([self.shares, *made.values()], format="csr"),
        )
