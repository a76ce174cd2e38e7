"""The two kinds of benchmark: rated word pairs and multiple-choice questions."""

from dataclasses import dataclass
from typing import NamedTuple


class Pair(NamedTuple):
    first: str
    second: str
    rating: float


class Question(NamedTuple):
    """`answer` is the position in `options` of the word closest to the keyword."""

    keyword: str
    options: tuple[str, ...]
    answer: int


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs rated for similarity, scored by Spearman's correlation with the cosines."""

    name: str
    items: tuple[Pair, ...]


@dataclass(frozen=True, eq=False)
class Questions:
    """Questions, scored by the share answered correctly."""

    name: str
    items: tuple[Question, ...]


Benchmark = Pairs | Questions
