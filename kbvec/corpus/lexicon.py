"""Number distinct byte strings in the order in which they first appear."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kbvec.parallel.intrinsics import eight_bytes, kernel

PADDING = 8
_SLOT = np.dtype([("head", np.uint64), ("length", np.int32), ("number", np.int32)])
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Spans(NamedTuple):
    """Strings as `data[starts[i]:ends[i]]`. `data` runs `PADDING` bytes past the last of them."""

    data: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, words: Iterable[str]) -> "Spans":
        """Encode `words` as UTF-8."""
        encoded = [word.encode() for word in words]
        offsets = np.cumsum([0, *map(len, encoded)])
        data = np.frombuffer(bytearray().join([*encoded, bytes(PADDING)]), np.uint8)
        return cls(data, offsets[:-1], offsets[1:])

    def decode(self, chosen: np.ndarray) -> list[str]:
        """The strings at the positions `chosen`."""
        data = self.data.tobytes()
        bounds = zip(self.starts[chosen].tolist(), self.ends[chosen].tolist(), strict=True)
        return [data[start:end].decode() for start, end in bounds]


class Lexicon:
    """A hash table of strings. The empty string, which stands for a line break, is number 0."""

    def __init__(self, capacity: int = 1 << 16) -> None:
        self._allocate(1 << capacity.bit_length(), 16 * capacity)

    def _allocate(self, capacity: int, text_size: int) -> None:
        self._slots = np.zeros(2 * capacity, _SLOT)
        self._text = np.zeros(text_size + PADDING, np.uint8)
        self._offsets = np.zeros(capacity + 1, np.int64)
        self.size = 1

    @property
    def spans(self) -> Spans:
        """The strings so far, by number."""
        offsets = self._offsets[: self.size + 1]
        return Spans(self._text[: offsets[-1] + PADDING], offsets[:-1], offsets[1:])

    def number(self, spans: Spans) -> np.ndarray:
        """The int32 number of each string, adding those that are new."""
        numbers = np.empty(len(spans.starts), np.int32)
        done = 0
        while True:
            done, self.size = _number(
                *spans, numbers, done, self._slots, self._text, self._offsets, self.size
            )
            if done == len(numbers):
                return numbers
            stored = self.spans
            needed = len(stored.data) + spans.ends[done] - spans.starts[done]
            self._allocate(1 << (self.size.bit_length()), 3 * needed)
            self.number(stored)


@kernel
def _piece(data: np.ndarray, start: int, end: int) -> np.uint64:
    """The first eight bytes of a non-empty span, filled up with zeros."""
    return eight_bytes(data, start) << np.uint64(64 - 8 * min(end - start, 8))


@kernel
def _number(
    data: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    numbers: np.ndarray,
    done: int,
    slots: np.ndarray,
    text: np.ndarray,
    offsets: np.ndarray,
    size: int,
) -> tuple[int, int]:
    """Fill `numbers` from `done` on, until the table is full. Returns the new `done` and `size`."""
    last_slot = np.uint64(len(slots) - 1)
    for index in range(done, len(starts)):
        start, end = starts[index], ends[index]
        length = end - start
        if length == 0:
            numbers[index] = 0
            continue
        head = _piece(data, start, end)
        mixed = (head ^ (head >> np.uint64(32))) * _MIX
        for at in range(start + 8, end, 8):
            mixed ^= _piece(data, at, end)
            mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIX
        place = (mixed >> np.uint64(32)) & last_slot
        while slots[place].number != 0:
            if slots[place].head == head and slots[place].length == length:
                shift = offsets[slots[place].number] - start
                at = start + 8
                while at < end and _piece(data, at, end) == _piece(text, at + shift, end + shift):
                    at += 8
                if at >= end:
                    break
            place = (place + np.uint64(1)) & last_slot
        if slots[place].number == 0:
            if size + 1 == len(offsets) or offsets[size] + length + PADDING > len(text):
                return index, size
            for at in range(length):
                text[offsets[size] + at] = data[start + at]
            offsets[size + 1] = offsets[size] + length
            slots[place].head, slots[place].length, slots[place].number = head, length, size
            size += 1
        numbers[index] = slots[place].number
    return len(starts), size
