"""Vectors as CSV or TSV, as pandas, R, spreadsheets and TensorBoard's projector save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kbvec.errors import KbvecError
from kbvec.files.input.cells import parse_number
from kbvec.files.input.compressed import whole_lines
from kbvec.files.input.reading import Format, Reading
from kbvec.files.input.tables import TABLE_SETTINGS, choose_separator, note_separator
from kbvec.vectors.formats.batches import HEADER, MAX_BYTES, Batch
from kbvec.vectors.formats.columns import (
    Columns,
    choose_columns,
    counts_among,
    names_words,
    refuse_counts,
)
from kbvec.vectors.formats.parquet import as_batch

_SAMPLE_LINES = 30
_NUMBER = r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?"
_SEPARATED = re.compile(rf'[,;|] *"?{_NUMBER}"? *[,;|] *"?{_NUMBER}"?\W*$|[,;|\t]"?\[ *{_NUMBER}')
_FRACTION = re.compile(r"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?")
_LIST = re.compile(rf"\[\s*{_NUMBER}[\s,].*\]", re.DOTALL)


def _first_lines(start: bytes) -> list[str]:
    lines = start.decode(errors="replace").split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    return [line.rstrip("\r") for line in lines if line.strip()]


def recognizes(reading: Reading) -> bool:
    """Named as CSV, or with separators between its numbers, a header of names, or no words."""
    if reading.file.stated.keys() & {"columns", "separator", "words"}:
        return True
    lines = _first_lines(reading.start)
    if _has_spaced_header(lines):
        return True
    if HEADER.match(reading.start) or not lines:
        return False
    separated = sum(bool(_SEPARATED.search(line[:200] + line[-200:])) for line in lines)
    if reading.suffix == ".csv" or 2 * separated >= len(lines):
        return True
    tabs = lines[0].split("\t")
    has_header = len(tabs) > 1 and len(lines) > 1 and _is_header(tabs, lines[1].split("\t"))
    rows = [line.split() for line in lines]
    if has_header or counts_among(rows, range(1, len(rows[0]))):
        return True
    return all(_FRACTION.fullmatch(row[0]) for row in rows) or _all_quoted(lines)


def _all_quoted(lines: list[str]) -> bool:
    return all(re.match(r'"[^\t]+"[\t ]', line) for line in lines[-2:])


def _has_spaced_header(lines: list[str]) -> bool:
    """Whether a header has spaces between its names, as pandas and R write one."""
    if len(lines) < 2 or re.search(r"[\t,;|]", lines[0]):
        return False
    first, second = (line.rstrip().split(" ") for line in lines[:2])
    is_titled = not first[0] or names_words(first[0]) or "number" not in map(_kind, first)
    names_all = len(set(first)) >= max(2, list(map(_kind, second[1:])).count("number"))
    return is_titled and names_all and _is_header(first, second)


def _kind(cell: str) -> str:
    if _LIST.fullmatch(cell):
        return "list"
    return "text" if parse_number(cell) is None else "number"


def _is_header(first: list[str], second: list[str]) -> bool:
    """Whether `first` has names where `second` has numbers, or just counts its columns."""
    kinds = list(map(_kind, first))
    from_right = zip(kinds[::-1], map(_kind, second[::-1]), strict=False)
    over_numbers = [kind for kind, below in from_right if below != "text"]
    if over_numbers.count("text") > len(over_numbers) / 2:
        return True
    counted = [cell for cell, kind in zip(first, kinds, strict=True) if kind == "number"]
    counts = any(counted == list(map(str, range(n, n + len(counted)))) for n in (0, 1))
    titled = any(not cell or names_words(cell) for cell in first)
    return bool(counted) and counts and (titled or len(counted) > 4 or len(counted) == len(first))


def read(reading: Reading) -> Iterator[Batch]:
    from pyarrow import csv as arrow_csv

    blocks = whole_lines(reading.path, reading.narrow_blocks(MAX_BYTES))
    start = next(blocks, b"")
    lines = _first_lines(start)
    if not lines:
        raise KbvecError(f"{reading} is empty. Name a file of vectors.")
    # The ends of lines show the separator well enough, and cost far less to judge.
    ends = [re.sub(r'"?\[.*\]"?', "x", line)[-200:] for line in lines]
    separator = choose_separator(reading, ends)
    note_separator(reading, separator)
    # Between tabs or spaces, a quotation mark is a word unless the file shows that it quotes.
    quoted = separator not in "\t " or _all_quoted(lines) or _has_spaced_header(lines)
    skipped, names, sample = _head(reading, start, separator, quoted)
    kinds = [_column_kind(cells) for cells in zip(*sample, strict=False)]
    columns = choose_columns(reading, names, kinds)
    refuse_counts(reading, names, counts_among(sample, columns.numbers))
    places = list(map(str, range(len(kinds))))
    options = (
        arrow_csv.ReadOptions(column_names=places, block_size=1 << 24),
        arrow_csv.ParseOptions(
            delimiter=separator, quote_char=quoted and '"', invalid_row_handler=_skip_blank
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(places, pa.string()), check_utf8=False),
    )
    try:
        for block in filter(bytes.strip, chain([start[skipped:]], blocks)):
            for batch in arrow_csv.read_csv(pa.BufferReader(block), *options).to_batches():
                if len((arrays := _parsed(batch, columns, kinds))[0]):
                    yield as_batch(reading, arrays, columns)
    except pa.ArrowInvalid as error:
        raise KbvecError(
            f"{reading}: a row is cut off, has another length than the first, or has no number "
            f"where one belongs ({str(error)[:160]}). Mend or delete it."
        ) from error


def _skip_blank(row: Any) -> str:
    return "error" if row.text.strip() else "skip"


def _head(
    reading: Reading, start: bytes, separator: str, quoted: bool
) -> tuple[int, list[str] | None, list[list[str]]]:
    """The bytes that any titles and header take, the header's names, and the first rows."""
    stream = io.BytesIO(start)
    lines = (line.decode(errors="replace") for line in iter(stream.readline, b""))
    rows, ends = [], [0]
    try:
        for cells in csv.reader(lines, delimiter=separator, quotechar='"' if quoted else None):
            if any(map(str.strip, cells)):
                rows.append(list(map(str.strip, cells)))
                ends.append(stream.tell())
            if len(rows) == _SAMPLE_LINES:
                break
    except csv.Error as error:
        raise KbvecError(f"{reading} is not a table ({error}). Name a file of vectors.") from error
    titles = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    rows, ends = rows[titles:], ends[titles:]
    if len(rows) < 2 or not _is_header(rows[0], rows[1]):
        return ends[0], None, rows
    # R leaves the column of row names out of the header.
    return ends[1], [""] * (len(rows[1]) - len(rows[0])) + rows[0], rows[1:]


def _column_kind(cells: tuple[str, ...]) -> str:
    kinds = [_kind(cell) for cell in cells if cell]
    if not kinds:
        return "empty"
    return (
        "text" if 2 * kinds.count("text") >= len(kinds) else next(k for k in kinds if k != "text")
    )


def _parsed(batch: pa.RecordBatch, columns: Columns, kinds: list[str]) -> list[pa.Array]:
    """The columns with their numbers parsed, less the rows that are only separators."""
    batch = batch.filter(pc.not_equal(pc.binary_join_element_wise(*batch.columns[:3], ""), ""))
    arrays = batch.columns
    for column in columns.numbers:
        if kinds[column] == "list":
            inner = pc.utf8_trim(arrays[column], "[] \n")
            arrays[column] = pc.split_pattern_regex(inner, r"[,\s]+").cast(pa.list_(pa.float32()))
        else:
            pointed = pc.replace_substring(pc.ascii_trim_whitespace(arrays[column]), ",", ".")
            arrays[column] = pointed.cast(pa.float32())
    if columns.word is not None:
        arrays[columns.word] = pc.ascii_trim_whitespace(arrays[columns.word])
    return arrays


FORMAT = Format("table", "a table", recognizes, read, (*TABLE_SETTINGS, "words"))
