"""The two kinds of benchmark: rated word pairs and multiple-choice questions."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from kbvec.vectors.vocabulary import Vocabulary, fold


class Pair(NamedTuple):
    """Two words, and how alike people find them.

    Args:
        first: A word or a phrase.
        second: Another.
        rating: On any scale where more is more alike.

    >>> kbvec.Pair("sofa", "couch", 9.5).rating
    9.5
    """

    first: str
    second: str
    rating: float


class Question(NamedTuple):
    """Which option is closest to the keyword?

    Args:
        keyword: The word that is asked about.
        options: The words to choose from.
        answer: The right one's position in `options`.

    >>> kbvec.Question("big", ("red", "large"), answer=1).keyword
    'big'
    """

    keyword: str
    options: tuple[str, ...]
    answer: int


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Benchmark:
    """`readings` and `notices` say how its file was read.

    Where initial capitals were taken for typography, `capitalized` is the same benchmark with
    them. It is looked up instead in a vocabulary that uses them, as German's does.
    """

    capitalized: Self | None = None
    readings: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    @property
    def words(self) -> set[str]:
        raise NotImplementedError

    def cased_for(self, vocabulary: Vocabulary) -> Self:
        typed = self.capitalized
        return typed if typed and vocabulary.uses_capitals(typed.words - self.words) else self


@dataclass(frozen=True, eq=False, repr=False)
class Pairs(_Benchmark):
    """Pairs rated for similarity, scored by Spearman's correlation with the cosines.

    Args:
        name: What results call it.
        items: The pairs.
        capitalized: The same as typed, if its words were lower-cased on reading.
        readings: How its files were read.
        notices: What reading skipped or assumed.

    >>> sorted(kbvec.Pairs("mine", (kbvec.Pair("sofa", "couch", 9.5),)).words)
    ['couch', 'sofa']
    """

    name: str
    items: tuple[Pair, ...]

    @cached_property
    def ratings(self) -> np.ndarray:
        return np.array([pair.rating for pair in self.items], float)

    @property
    def tested(self) -> list[tuple[str, str]]:
        """The two words whose similarity each item is about."""
        return [(pair.first, pair.second) for pair in self.items]

    @property
    def words(self) -> set[str]:
        return {word for pair in self.tested for word in pair}

    def rows(self, vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
        """The rows of each pair's first and second word; -1 for an unknown word."""
        tested = self.cased_for(vocabulary).tested
        rows = vocabulary.find_all(word for pair in tested for word in pair)
        return rows[::2], rows[1::2]

    def __repr__(self) -> str:
        return f"<Pairs {self.name}: {len(self.items):,} pairs>"


@dataclass(frozen=True, eq=False, repr=False)
class Questions(_Benchmark):
    """Questions, scored by the share answered correctly.

    Args:
        name: What results call it.
        items: The questions.
        opposites: Whether the answer is the option least similar to the keyword.
        capitalized: The same as typed, if its words were lower-cased on reading.
        readings: How its files were read.
        notices: What reading skipped or assumed.

    >>> kbvec.Questions("mine", (kbvec.Question("big", ("red", "large"), 1),)).tested
    [('big', 'large')]
    """

    name: str
    items: tuple[Question, ...]
    opposites: bool = False

    @cached_property
    def answers(self) -> np.ndarray:
        return np.array([question.answer for question in self.items], np.int64)

    @property
    def tested(self) -> list[tuple[str, str]]:
        """Each question's keyword and right answer."""
        return [(item.keyword, item.options[item.answer]) for item in self.items]

    @property
    def words(self) -> set[str]:
        return {word for item in self.items for word in (item.keyword, *item.options)}

    def rows(self, vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
        """Keywords' and options' rows, each questions × most options; -1 is unknown or absent."""
        items = self.cased_for(vocabulary).items
        width = max((len(item.options) for item in items), default=1)
        options = np.full((len(items), width), -1, np.int32)
        for row, item in zip(options, items, strict=True):
            row[: len(item.options)] = vocabulary.find_all(item.options)
        keywords = vocabulary.find_all(item.keyword for item in items)
        return np.repeat(keywords[:, None], width, axis=1), options

    def __repr__(self) -> str:
        return f"<Questions {self.name}: {len(self.items):,} questions>"


Benchmark = Pairs | Questions


def fingerprints(benchmark: Benchmark) -> np.ndarray:
    """A uint64 for each pair or question, the same whatever its file, case or word order."""
    kind = "pair" if isinstance(benchmark, Pairs) else "question"
    texts = ("\t".join([kind, *sorted(map(fold, pair))]).encode() for pair in benchmark.tested)
    return np.frombuffer(b"".join(hashlib.sha256(text).digest()[:8] for text in texts), "<u8")
