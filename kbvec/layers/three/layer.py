"""`Layer3`: what a model stores of layer III."""

from dataclasses import dataclass

from kbvec.layers.added import AddedWords
from kbvec.layers.three.mapper import Mapper
from kbvec.layers.weights import Weights
from kbvec.vectors.store import Vectors


@dataclass(frozen=True, eq=False)
class Layer3:
    """`correction` holds each corpus word's d_w, which was learned at `weights` and `relations`.

    The `added` words are made of the corpus words' vectors at those same settings, so no slider
    moves them. Format version 1 has no `mapper`.
    """

    correction: Vectors
    added: AddedWords
    mapper: Mapper | None
    weights: Weights
    relations: tuple[str, ...]
