"""What layer III stores: a correction for each word, and the words that it adds."""

from dataclasses import dataclass
from enum import StrEnum

from scipy import sparse

from kbvec.layers.weights import Weights
from kbvec.vectors.store import Vectors


class Origin(StrEnum):
    """Where a word that the corpus lacks got its vector."""

    KEYWORD = "related words"
    PHRASE = "its words"
    INFLECTION = "its lemma"
    SPELLING = "its American spelling"


@dataclass(frozen=True, eq=False)
class Additions:
    """New words. Row k of `mix` (added × known, uint8) weighs the words that make word k."""

    words: list[str]
    origins: list[str]
    mix: sparse.csr_array


@dataclass(frozen=True, eq=False)
class Correction:
    """`shift` holds d_w, learned at `weights` and `relations`.

    An added word is the weighted mean of known words' vectors at those same settings, so no
    slider moves it.
    """

    shift: Vectors
    additions: Additions
    weights: Weights
    relations: tuple[str, ...]
