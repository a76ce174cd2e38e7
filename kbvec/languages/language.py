"""`Language`: all that kbvec does differently from one language to another."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    """The neutral rules, which suit any language with spaces. A subclass may know more.

    Args:
        code: Its ISO 639 code, as `--language` takes it and the manifest records it.
        snowball: The name of its stemmer in NLTK, such as `german`.
        function_words: Words that add nothing to a phrase's or a definition's meaning.
        negations: Words that reverse a phrase, so that its words' mean cannot stand for it.
        denials: Words that open a definition by what its term is not, as `lacking` does.

    >>> dutch = kbvec.Language("nl", "dutch", frozenset({"de", "van"}), frozenset({"niet"}))
    >>> dutch.stem("katten")
    'kat'
    >>> dutch.phrase_words("dag van de arbeid"), dutch.phrase_words("niet goed")
    (['dag', 'arbeid'], [])
    """

    code: str
    snowball: str | None = None
    function_words: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    denials: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"<Language {self.code}>"

    @cached_property
    def _stemmer(self) -> Callable[[str], str]:
        if self.snowball is None:
            return str
        from nltk.stem.snowball import SnowballStemmer

        return SnowballStemmer(self.snowball).stem

    def stem(self, word: str) -> str:
        """What a lower-case word shares with its family."""
        return self._stemmer(word)

    def inflections(self, lemma: str) -> Iterable[str]:
        """The other forms of a lower-case word, if it is a lemma."""
        return ()

    def other_spellings(self, lemma: str) -> Iterable[str]:
        """A lemma and its inflections as another region spells them."""
        return ()

    def negated_words(self, word: str) -> Iterable[str]:
        """The words that `word` seems to negate by an affix, as unhappy does happy."""
        return ()

    def is_ordinary(self, word: str) -> bool:
        """Whether a lower-case spelling is a known word, and so not just an acronym's."""
        return word in self.function_words

    @property
    def antonyms(self) -> frozenset[tuple[str, str]]:
        """Well-known opposites, both ways round. They check users' files, and train nothing."""
        return frozenset()

    def phrase_words(self, phrase: str) -> list[str]:
        """The words whose mean can stand for a phrase; none for a single word or a negation."""
        words = re.split(r"[\s_-]+", phrase.strip(" _-"))
        if len(words) < 2 or any(word.lower() in self.negations for word in words):
            return []
        return [word for word in words if word.lower() not in self.function_words] or words
