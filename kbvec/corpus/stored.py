"""A tokenised corpus on disk."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from kbvec.corpus.blocks import Tokenized
from kbvec.corpus.lexicon import Lexicon, Spans
from kbvec.errors import KbvecError
from kbvec.files.cache import read_slice

UNKNOWN = -1
LINE_BREAK = -2

_SAMPLES, _SAMPLE_IDS = 64, 1 << 14
_MOST_ALONE = 0.7


class Corpus:
    """Token ids in a file, and in memory only the distinct words.

    Ids number the words as they first appear, and 0 is a line break. `length` counts both
    words and breaks; `tokens` counts words. `counts` (int64) goes with `words`.
    `readings` says how each file or folder was read, and `notices` what was skipped or assumed.
    """

    readings: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()

    def __init__(self, folder: Path, sources: list[dict[str, Any]]) -> None:
        self.key = folder.name
        self.sources = sources
        self._ids_file = folder / "ids.int32"
        text, offsets, counts = (np.load(folder / f"{name}.npy") for name in _ARRAYS)
        self.spans = Spans(text, offsets[:-1], offsets[1:])
        self.length = int(counts.sum())
        seen = np.flatnonzero(counts[1:]) + 1
        self._ranking = seen[np.argsort(-counts[seen], kind="stable")]
        self.counts: np.ndarray = counts[self._ranking]
        self.tokens = int(self.counts.sum())

    @cached_property
    def words(self) -> list[str]:
        """Every distinct word, most frequent first, and ties in order of first appearance."""
        return self.spans.decode(self._ranking)

    def vocabulary(self, min_count: int = 5, max_words: int | None = None) -> list[str]:
        """The words that occur `min_count` times or more, at most `max_words` of them."""
        if max_words is not None and max_words < 1:
            raise KbvecError(f"max_words is {max_words}. Give 1 or more.")
        chosen = self._ranking[self.counts >= min_count][:max_words]
        if len(chosen) == 0:
            raise KbvecError(
                f"No word occurs {min_count} times in these {self.tokens:,} tokens. "
                "Give more text, or lower the minimum count."
            )
        return self.spans.decode(chosen)

    def read(self, start: int, stop: int) -> np.ndarray:
        """The int32 ids from `start` to `stop`, or to the end."""
        return read_slice(self._ids_file, np.int32, start, min(stop, self.length))

    def check_lines(self) -> None:
        """Refuse text whose words stand alone on their lines, since a window ends with its line."""
        alone = words = 0
        for start in range(0, self.length, max(_SAMPLE_IDS, self.length // _SAMPLES)):
            is_word = np.pad(self.read(start, start + _SAMPLE_IDS) > 0, 1)
            alone += int(np.sum(is_word[1:-1] & ~is_word[:-2] & ~is_word[2:]))
            words += int(is_word.sum())
        if alone > _MOST_ALONE * words:
            raise KbvecError(
                f"In {self.sources[0]['name']}, {alone / words:.0%} of the words stand alone on "
                "their line, and so have no context to learn from. Put a sentence or a paragraph "
                "on each line."
            )

    def select(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each id's int32 place in `words` (or `UNKNOWN`, `LINE_BREAK`), and each word's count."""
        lexicon = Lexicon(len(self.spans.starts))
        lexicon.number(self.spans)
        ids = lexicon.number(Spans.of(words))
        counts = np.zeros(lexicon.size, np.int64)
        counts[self._ranking] = self.counts
        if len(ids) == 0:
            raise KbvecError("The list of words to train is empty.")
        if not counts[ids].all():
            raise KbvecError(f"The corpus lacks the word {words[counts[ids].argmin()]!r}.")
        rows = np.full(lexicon.size, UNKNOWN, np.int32)
        rows[0] = LINE_BREAK
        rows[ids] = np.arange(len(ids))
        if (repeated := np.flatnonzero(rows[ids] != np.arange(len(ids)))).size:
            raise KbvecError(f"The word {words[repeated[0]]!r} is listed twice. List it once.")
        return rows, counts[ids]


_ARRAYS = ("text", "offsets", "counts")


def write_corpus(folder: Path, blocks: Iterable[Tokenized]) -> None:
    """Give the blocks' words one numbering, and store them as `Corpus` reads them."""
    lexicon = Lexicon()
    counts = np.zeros(1, np.int64)
    with (folder / "ids.int32").open("wb") as file:
        for block in blocks:
            numbers = lexicon.number(block.words)
            if lexicon.size > len(counts):
                counts = np.pad(counts, (0, lexicon.size))
            np.add.at(counts, numbers, block.counts)
            file.write(numbers.take(block.ids).data)
    save_words(folder, lexicon.spans, counts[: lexicon.size])


def save_words(folder: Path, spans: Spans, counts: np.ndarray) -> None:
    """Store a lexicon's strings, and the count of each."""
    for name, array in zip(_ARRAYS, (spans.data, np.append(0, spans.ends), counts), strict=True):
        np.save(folder / f"{name}.npy", array)
