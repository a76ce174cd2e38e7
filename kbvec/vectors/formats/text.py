"""Rows of word2vec, GloVe and fastText text: a word, then its numbers."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kbvec.errors import KbvecError
from kbvec.files.input.compressed import whole_lines
from kbvec.files.input.reading import Format, Reading
from kbvec.vectors.formats.batches import HEADER, MAX_BYTES, Batch, check_dimensions, counted

_NUMBER = re.compile(rb"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.I)
_DECIMAL_COMMA = re.compile(rb"[-+]?\d+,\d+")
_QUOTED_PHRASE = re.compile(rb'"([^"]+ [^"]+)"')
# So many numbers with equally many decimals are a fixed format, not a coincidence.
_FIXED_FORMAT_NUMBERS = 20


def count_numbers(line: bytes) -> int:
    """How many numbers end `line`, leaving one field for the word."""
    fields = line.split()[:0:-1]
    numeric = (_NUMBER.fullmatch(field) or _DECIMAL_COMMA.fullmatch(field) for field in fields)
    return next((count for count, match in enumerate(numeric) if not match), len(fields))


def _guess_dimensions(start: bytes) -> int:
    """The commonest count of numbers on the first lines of a file without a header."""
    return mode(
        [count_numbers(line) for line in start.split(b"\n", 20)[:20] if line.strip()] or [0]
    )


def read(reading: Reading) -> Iterator[Batch]:
    blocks = reading.narrow_blocks(MAX_BYTES)
    start = next(blocks)
    header = HEADER.match(start)
    promised, dim = map(int, header.groups()) if header else (None, _guess_dimensions(start))
    check_dimensions(reading, dim)
    skipped = header[0] if header else b""
    lines = whole_lines(reading.path, chain([start[len(skipped) :]], blocks))
    rows = _read_rows(str(reading), lines, dim, line=skipped.count(b"\n") + 1, promised=promised)
    return counted(reading, rows, promised)


def _read_rows(
    path: str, blocks: Iterable[bytes], dim: int, *, line: int, promised: int | None
) -> Iterator[Batch]:
    """Parse blocks of whole lines that start at `line`. `promised` is the header's row count."""
    rows = 0
    for block in blocks:
        if not block.endswith(b"\n") and block.strip():
            _check_last_line(f"{path}, line {line:,}", block, dim, (promised or 0) > rows + 1)
        lines = io.BytesIO(block).readlines()
        batch = _parse_regular(lines, dim) or _parse_irregular(path, lines, dim, line)
        line += len(lines)
        rows += len(batch.matrix)
        yield batch


def _parse_regular(lines: list[bytes], dim: int) -> Batch | None:
    """The rows, if each is a word without spaces and `dim` finite numbers, one space apart."""
    rows = [line.partition(b" ") for line in lines if not line.isspace()]
    words = [word for word, _, _ in rows]
    matrix = _parse_numbers([numbers.rstrip() for _, _, numbers in rows], dim)
    return None if matrix is None or b"\t" in b"".join(words) else Batch(words, matrix)


def _parse_numbers(rows: list[bytes], dim: int) -> np.ndarray | None:
    # Arrays go in and out as buffers, since Arrow's own conversions import pandas.
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(rows))]
    fields = pc.split_pattern(pa.Array.from_buffers(pa.binary(), len(rows), buffers), " ")
    if (np.diff(np.from_dlpack(fields.offsets)) != dim).any():
        return None
    try:
        matrix = np.from_dlpack(fields.values.cast(pa.float32())).reshape(-1, dim)
    except pa.ArrowInvalid:
        return None
    return matrix if np.isfinite(matrix).all() else None


def _parse_irregular(path: str, lines: list[bytes], dim: int, first: int) -> Batch:
    """The rows, whatever whitespace is in their words or between their numbers; or the fault."""
    places = [(f"{path}, line {n:,}", line) for n, line in enumerate(lines, first) if line.strip()]
    rows = [_split(place, line, dim) for place, line in places]
    matrix = _parse_numbers([numbers for _, numbers in rows], dim)
    if matrix is not None:
        return Batch([word for word, _ in rows], matrix)
    for (place, _), (word, numbers) in zip(places, rows, strict=True):
        for field in numbers.split():
            if not _NUMBER.fullmatch(field) or not abs(float(field)) < 3.4e38:
                remedy = "Use decimal points." if b"," in field else "Mend or delete the row."
                raise KbvecError(
                    f"{place}: {_shown(word)} has {_shown(field)} where a finite number "
                    f"belongs. {remedy}"
                )
    raise KbvecError(f"{path}: the numbers after line {first:,} are damaged. Get a whole copy.")


def _split(place: str, line: bytes, dim: int) -> tuple[bytes, bytes]:
    """A line's word, which may hold spaces or be nothing but whitespace, and its last fields."""
    word, *numbers = line.rsplit(None, dim)
    if len(numbers) == dim - 1 and line[:1].isspace() and _NUMBER.fullmatch(word.strip()):
        return line[: len(line) - len(line.lstrip()) - 1], b" ".join(line.split())
    if len(numbers) < dim or _ends_in_component(word, numbers):
        raise KbvecError(
            f"{place}: {_shown(line.split()[0])} has {count_numbers(line):,} numbers, but the "
            f"file's vectors have {dim:,}. Mend or delete the row, or correct the header."
        )
    if quoted := _QUOTED_PHRASE.fullmatch(word.strip()):
        word = quoted[1]
    return word.strip(), b" ".join(numbers)


def _ends_in_component(word: bytes, numbers: list[bytes]) -> bool:
    """Whether the word's end is one number too many, and not as in `route 66` or `web 2.0`."""
    *before, last = word.split()
    if not before or not _NUMBER.fullmatch(last):
        return False
    precise = _decimals(last) >= min(2, max(map(_decimals, numbers)))
    return precise or last.startswith((b"0", b"-"))


def _check_last_line(place: str, line: bytes, dim: int, rows_missing: bool) -> None:
    """Refuse a line without a newline if it stops short, even inside its last number."""
    decimals = [_decimals(field) for field in line.split()[1:][-dim:]]
    others = decimals[:-1]
    fixed = len(others) >= _FIXED_FORMAT_NUMBERS and len(set(others)) == 1
    clipped = bool(others) and decimals[-1] < min(others) and (rows_missing or fixed)
    if len(decimals) < dim or clipped:
        raise KbvecError(
            f"{place}: the file is cut off inside the row of {_shown(line.split()[0])}, which "
            f"needs {dim:,} whole numbers. Get a whole copy, or delete the row."
        )


def _decimals(number: bytes) -> int:
    return len(number.partition(b".")[2])


def _shown(text: bytes) -> str:
    return repr(text[:60].decode(errors="replace"))


FORMAT = Format("text", "word2vec or GloVe text", lambda reading: True, read)
