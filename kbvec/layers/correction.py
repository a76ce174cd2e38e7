"""What layer III stores: a correction for each word, and the words that it adds."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy import sparse

from kbvec.layers.weights import Weights
from kbvec.vectors.store import Vectors


class Origin(StrEnum):
    """Where a word that the corpus lacks got its vector."""

    KEYWORD = "related words"
    PHRASE = "its words"
    INFLECTION = "its lemma"
    SPELLING = "its American spelling"


FORMS = (Origin.INFLECTION, Origin.SPELLING)


@dataclass(frozen=True, eq=False)
class Additions:
    """New words. Row k of `mix` (added × known, uint8) weighs the words that make word k.

    Row k of `offsets` is added to that mean, to tell the word from its siblings and antonyms. Its
    columns are shares of the known words, and then of the rows of `directions`.
    """

    words: list[str]
    origins: list[str]
    mix: sparse.csr_array
    offsets: sparse.csr_array
    directions: np.ndarray


def mixed_with(shares: sparse.csr_array, corpus: Vectors, directions: np.ndarray) -> np.ndarray:
    """Sums of `corpus`' rows and then of `directions`, which have a column of `shares` each."""
    return corpus.mixed(shares[:, : len(corpus)]) + shares[:, len(corpus) :] @ directions


@dataclass(frozen=True, eq=False)
class Correction:
    """`shift` holds d_w, learned at `weights` and `relations`.

    An added word is made of known words' vectors at those same settings, so no slider moves it.
    """

    shift: Vectors
    additions: Additions
    weights: Weights
    relations: tuple[str, ...]
