"""Rows of word2vec binary: a word, a space, little-endian float32s, and perhaps a newline."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from kbvec.errors import KbvecError
from kbvec.files.input.reading import Format, Reading
from kbvec.vectors.formats.batches import HEADER, MAX_BYTES, Batch, check_dimensions, counted
from kbvec.vectors.formats.text import count_numbers

MAX_WORD_BYTES = 10_000
_FURTHER_WORD = re.compile(rb"[^\x00-\x20]{1,100} ")


def recognizes(reading: Reading) -> bool:
    """Judged by the first row, since published files of both kinds end in just `.gz`."""
    if not (header := HEADER.match(reading.start)):
        return False
    start, dim = reading.start[header.end() :], int(header[2])
    if count_numbers(start.lstrip().partition(b"\n")[0]) >= dim:
        return False
    numbers = start.partition(b" ")[2][: 4 * dim].decode(errors="replace")[:-1]
    return bool(re.search(r"[\x00-\x08\x0e-\x1f\ufffd]", numbers)) or reading.suffix == ".bin"


def read(reading: Reading) -> Iterator[Batch]:
    blocks = reading.blocks(MAX_BYTES)
    start = next(blocks, b"")
    header = HEADER.match(start)
    check_dimensions(reading, int(header[2]) if header else 0)
    assert header is not None
    body = filter(None, chain([start[header.end() :]], blocks))
    return counted(reading, _read_rows(str(reading), body, int(header[2])), int(header[1]))


def _read_rows(path: str, blocks: Iterable[bytes], dim: int) -> Iterator[Batch]:
    """Parse the bytes after the header."""
    width, rows, data = 4 * dim, 0, b""
    for block in chain(blocks, [b""]):
        data += block
        # Until the last block, leave any row whose end might lie beyond this one.
        stop = len(data) - (2 * MAX_WORD_BYTES + width if block else 0)
        words, parts, start = [], [], 0
        while start < stop:
            space = data.find(b" ", start, start + MAX_WORD_BYTES)
            if space < 0 or space + width >= len(data):
                break
            offset = space + 1
            if _FURTHER_WORD.match(data, offset):
                offset = _numbers_start(data, offset, dim)
            words.append(data[start : offset - 1].lstrip(b"\r\n"))
            start = offset + width
            parts.append(data[offset:start])
        matrix = np.frombuffer(b"".join(parts), "<f4").reshape(-1, dim)
        _check_finite(path, rows, words, matrix)
        rows += len(words)
        if start < stop and (block or data[start:].strip()):
            raise KbvecError(
                f"{path}, row {rows + 1:,}: the file is cut off or damaged, or its vectors do not "
                f"have the {dim:,} numbers that its header says. Get a whole copy."
            )
        data = data[start:]
        yield Batch(words, matrix)


def _numbers_start(data: bytes, offset: int, dim: int) -> int:
    """`offset`, unless the word goes on after its first space.

    gensim writes such words as they are. Letters and misaligned bytes, read as float32, give
    absurd magnitudes, so the numbers start after the first space that is followed by none.
    """
    candidate = offset
    while candidate + 4 * dim <= len(data) and candidate - offset < MAX_WORD_BYTES:
        sizes = np.abs(np.frombuffer(data, "<f4", dim, candidate))
        if ((sizes < 1e6) & ((sizes > 1e-15) | (sizes == 0))).all():
            return candidate
        if not (further := _FURTHER_WORD.match(data, candidate)):
            break
        candidate = further.end()
    return offset


def _check_finite(path: str, rows_before: int, words: list[bytes], matrix: np.ndarray) -> None:
    finite = np.isfinite(matrix).all(axis=1)
    if not finite.all():
        row = int(np.argmin(finite))
        raise KbvecError(
            f"{path}, row {rows_before + row + 1:,}: the vector of "
            f"{words[row][:60].decode(errors='replace')!r} holds NaN or an infinite number. "
            "Export the vectors again without it, or get an undamaged copy."
        )


FORMAT = Format("binary", "word2vec binary", recognizes, read)
