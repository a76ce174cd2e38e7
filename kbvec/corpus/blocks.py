"""Tokenise one block of bytes: the shard function that threads and clusters both run.

A kernel applies the rule to ASCII and takes every other byte for a letter. Each distinct string
that holds such a byte then goes through `tokenize` once, so the result is exactly the plain rule's.
"""

from typing import NamedTuple

import numpy as np

from kbvec.corpus.lexicon import PADDING, Lexicon, Spans
from kbvec.languages.tokens import tokenize
from kbvec.parallel.intrinsics import kernel

# Ready-made tokens may hold any character, so bytes that UTF-8 never uses separate them.
TOKEN_END = b"\xff"
LINE_END = b"\xfe"

_GAP, _WORD, _BREAK = 0, 1, 2


class Tokenized(NamedTuple):
    """A block as int32 `ids` into `words`, with how often each occurs. "" is a line break."""

    ids: np.ndarray
    words: Spans
    counts: np.ndarray


def tokenize_text(block: bytes) -> Tokenized:
    """Split valid UTF-8 text."""
    ids, words = _number_runs(*_classify_text(_padded(block)))
    pieces, words = _split_beyond_ascii(words)
    ids, counts = _expand(ids, np.concatenate([[0], np.cumsum(pieces)]))
    return Tokenized(ids, words, counts)


def tokenize_given(block: bytes) -> Tokenized:
    """Number tokens that end in `TOKEN_END`, on lines that end in `LINE_END`."""
    data = _padded(block, TOKEN_END)
    kinds = np.full(256, _WORD, np.uint8)
    kinds[ord(TOKEN_END)], kinds[ord(LINE_END)] = _GAP, _BREAK
    ids, words = _number_runs(data.copy(), kinds[data])
    return Tokenized(ids, words, np.bincount(ids, minlength=len(words.starts)))


def _padded(block: bytes, gap: bytes = b" ") -> np.ndarray:
    return np.frombuffer(b"".join([gap, block, gap * PADDING]), np.uint8)


def _number_runs(data: np.ndarray, kinds: np.ndarray) -> tuple[np.ndarray, Spans]:
    lexicon = Lexicon(len(data) // 64 + 16)
    return lexicon.number(Spans(data, *_find_runs(kinds))), lexicon.spans


def _split_beyond_ascii(words: Spans) -> tuple[np.ndarray, Spans]:
    """Replace each string that is not ASCII by its words. Also returns how many each became."""
    beyond = np.zeros(len(words.starts), bool)
    beyond[np.searchsorted(words.ends, np.flatnonzero(words.data >= 128), "right")] = True
    split = [tokenize(text) for text in words.decode(beyond)]
    added = Spans.of(word for parts in split for word in parts)
    pieces = np.ones(len(beyond), np.int64)
    pieces[beyond] = [len(parts) for parts in split]
    starts, ends, replaced = (np.repeat(old, pieces) for old in (words.starts, words.ends, beyond))
    starts[replaced] = added.starts + len(words.data)
    ends[replaced] = added.ends + len(words.data)
    return pieces, Spans(np.concatenate([words.data, added.data]), starts, ends)


@kernel
def _is_letter(byte: int) -> np.bool_:
    return (byte >= 128) | (np.uint8((byte | 32) - 97) < 26) | (np.uint8(byte - 48) < 10)


@kernel
def _keep_sign(data: np.ndarray, kinds: np.ndarray, at: int) -> None:
    """Add `+`, `++` or `#` to the word before it, unless an ASCII word follows at once."""
    if data[at - 1] < 128 and _is_letter(data[at - 1]):
        end = at + 2 if data[at] == data[at + 1] == ord("+") else at + 1
        if data[end] >= 128 or not _is_letter(data[end]):
            kinds[at:end] = _WORD


@kernel
def _classify_text(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes in lower case, and each one's kind. With no branch, the first loop vectorises."""
    lower = np.zeros(len(data), np.uint8)
    kinds = np.zeros(len(data), np.uint8)
    for before in range(len(data) - 2):
        byte = data[before + 1]
        joiner = (byte == ord("-")) | (byte == ord("'")) | (byte == ord("_"))
        inner = joiner & _is_letter(data[before]) & _is_letter(data[before + 2])
        line_end = (byte == ord("\n")) | (byte == ord("\r"))
        kinds[before + 1] = _WORD * (_is_letter(byte) | inner) + _BREAK * line_end
        lower[before + 1] = byte + 32 * (np.uint8(byte - 65) < 26)
    for at in range(1, len(data) - 2):
        if (data[at] == ord("+")) | (data[at] == ord("#")):
            _keep_sign(data, kinds, at)
    return lower, kinds


@kernel
def _find_runs(kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each word starts and ends. A run of line breaks is an empty word."""
    edges = np.empty(len(kinds), np.int32)
    found = np.uint64(0)
    for before in range(len(kinds) - 1):
        edges[found] = before + 1
        found += np.uint64(kinds[before] != kinds[before + 1])
    starts, ends = np.empty(found, np.int64), np.empty(found, np.int64)
    kept = np.uint64(0)
    for run in range(np.int64(found) - 1):
        kind = kinds[np.uint32(edges[run])]
        starts[kept] = edges[run]
        ends[kept] = edges[run + (kind == _WORD)]
        kept += np.uint64(kind != _GAP)
    return starts[:kept], ends[:kept]


@kernel
def _expand(ids: np.ndarray, firsts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Replace each id `i` by `range(firsts[i], firsts[i + 1])`, and count the new ids."""
    total = 0
    for old in ids:
        total += firsts[old + 1] - firsts[old]
    expanded = np.empty(total, np.int32)
    counts = np.zeros(firsts[-1], np.int64)
    done = 0
    for old in ids:
        new = firsts[old]
        while new < firsts[old + 1]:
            expanded[done] = new
            counts[new] += 1
            done += 1
            new += 1
    return expanded, counts
