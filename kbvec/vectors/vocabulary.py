"""An ordered word list, and the look-up that forgives case and separators."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from kbvec.errors import KbvecError
from kbvec.languages.tokens import phrase_tokens

_PUNCTUATED = re.compile(r"[^\w '-]")
_CAPITALIZED_SHARE = 0.2


def fold(word: str) -> str:
    """The spelling that all of a word's case, space, hyphen and underscore variants share."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word).replace("’", "'")
    return word.lower().replace(" ", "_").replace("-", "_")


def is_acronym(word: str) -> bool:
    """Whether `word` has two or more letters and is all capitals, as ALL and AIDS are."""
    return word.isupper() and sum(map(str.isalpha, word)) > 1


class Vocabulary:
    """Distinct words in row order."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self.index = dict(zip(self.words, range(len(self.words)), strict=True))
        if len(self.index) != len(self.words):
            word, times = Counter(self.words).most_common(1)[0]
            raise KbvecError(f"The word {word!r} stands {times} times; each word needs one row.")

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _variants(self) -> dict[str, int]:
        """The first row for each lower-cased or folded spelling that is not itself a word."""
        unusual = [(word, row) for word, row in self.index.items() if fold(word) != word][::-1]
        folded = {fold(word): row for word, row in unusual}
        return folded | {word.lower(): row for word, row in unusual}

    def find(self, word: str) -> int | None:
        """The row of `word`: exact, then in another case, then with other punctuation."""
        if (row := self.index.get(word)) is not None:
            return row
        for spelling in (word.strip().lower(), fold(word.strip())):
            if (row := self.index.get(spelling)) is not None:
                return row
            if (row := self._variants.get(spelling)) is not None:
                return row
        if _PUNCTUATED.search(word) and (joined := "_".join(phrase_tokens(word))):
            return self.index.get(joined, self._variants.get(fold(joined)))
        return None

    def uses_capitals(self, words: Iterable[str]) -> bool:
        """Whether the initial capitals of `words` are spelling, as in German, and not typography.

        Rows go by frequency, so they are if many of the words come first with their capital.
        """
        last = len(self)
        rows = [(self.index.get(w, last), self.index.get(w.lower(), last)) for w in set(words)]
        capitalized = sum(typed < lower for typed, lower in rows)
        return capitalized > _CAPITALIZED_SHARE * sum(min(pair) < last for pair in rows)

    def find_all(self, words: Iterable[str]) -> np.ndarray:
        """`find` for each word, as int32, with -1 for an unknown word."""
        return np.array([-1 if (row := self.find(w)) is None else row for w in words], np.int32)

    def require(self, word: str) -> int:
        """`find`, but an unknown word is an error that suggests known ones."""
        row = self.find(word)
        if row is None:
            raise self.unknown(word)
        return row

    def unknown(self, word: str) -> KbvecError:
        """The error for a word that is not here."""
        close = self.suggest(word)
        hint = f" Did you mean {', '.join(close)}?" if close else ""
        return KbvecError(f"{word!r} is not in the vocabulary.{hint}")

    def suggest(self, word: str, count: int = 5) -> list[str]:
        """Known words that are spelled nearly like `word`, the closest first."""
        typed = fold(word.strip())
        first, last = typed[:1], typed[-2:]
        candidates = [
            listed
            for listed in self.words
            if abs(len(listed) - len(typed)) <= 2 and (listed[:1] == first or listed[-2:] == last)
        ]
        return difflib.get_close_matches(typed, candidates, count, cutoff=0.7)
