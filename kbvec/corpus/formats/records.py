"""Text in one field of each record: JSON lines, a JSON list, Parquet, CSV or a workbook."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from statistics import mode

from kbvec.corpus.formats.fields import MOST_WORDS_IN_A_NAME, SAMPLE_RECORDS, TEXT_NAMES, texts_in
from kbvec.corpus.formats.html import tokenize_fields
from kbvec.corpus.formats.text import MAX_BYTES, Task, as_plain_text, batches
from kbvec.errors import KbvecError
from kbvec.files.input.compressed import BlockStream
from kbvec.files.input.reading import MAX_TEXT_BYTES, Format, Reading
from kbvec.files.input.tables import (
    TABLE_SETTINGS,
    TITLE_ROWS,
    choose_separator,
    is_named_table,
    is_workbook,
    note_separator,
    plain_name,
    read_sheets,
)

_QUOTED = re.compile(r'"[^"]*"')
_LONGEST_CELL = 1 << 26


def _tasks(reading: Reading, records: Iterable[object]) -> Iterator[Task]:
    for batch in filter(None, batches(texts_in(reading, records))):
        yield partial(tokenize_fields, batch)


def _lines(reading: Reading, limit: int = MAX_BYTES) -> io.TextIOWrapper:
    stream = io.BufferedReader(BlockStream(reading.text_blocks(limit)), 1 << 20)
    return io.TextIOWrapper(stream, "utf-8", newline="")


def _is_json(reading: Reading) -> bool:
    starts_so = re.match(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', reading.start)
    return reading.suffix in (".jsonl", ".ndjson", ".json") or bool(starts_so)


def _json_values(reading: Reading) -> Iterator[object]:
    """One on each line, or those of a document that spans the file."""
    is_document = re.match(rb"\s*(\{\s*\n|\[\s*[\n{])", reading.start) or (
        reading.suffix == ".json" and reading.start.lstrip().startswith(b"[")
    )
    number = 0
    try:
        if is_document:
            document = json.load(_lines(reading, MAX_TEXT_BYTES))
            yield from document if isinstance(document, list) else [document]
            return
        for line in _lines(reading):
            if line.strip():
                yield json.loads(line)
            number += 1
    except (ValueError, RecursionError) as error:
        raise KbvecError(
            f"{reading}, line {number + getattr(error, 'lineno', 1):,} is not JSON, or is cut off.",
            as_plain_text(reading),
        ) from error


def _read_json(reading: Reading) -> Iterator[Task]:
    return _tasks(reading, _json_values(reading))


def _read_parquet(reading: Reading) -> Iterator[Task]:
    from kbvec.files.parquet import open_parquet

    with open_parquet(reading, MAX_BYTES) as (_, parts):
        yield from _tasks(reading, (row for part in parts for row in part.to_pylist()))


def _read_table(reading: Reading) -> Iterator[Task]:
    if is_workbook(reading):
        for table in read_sheets(reading):
            yield from _tasks(reading, _named(reading, (row.cells for row in table.rows)))
    else:
        yield from _tasks(reading, _named(reading, _csv_rows(reading)))


def _csv_rows(reading: Reading) -> Iterator[list[str]]:
    lines = _lines(reading)
    first = list(islice(lines, SAMPLE_RECORDS))
    # Prose is full of commas, so a header tells the separator better than the rows do.
    headers = [line for line in first if _names_text(reading, re.split(r"[\t;,|]", line))]
    separator = choose_separator(reading, headers[:1] or [_QUOTED.sub("x", line) for line in first])
    if separator == " " or (reading.suffix == ".tsv" and not headers):
        separator = reading.file.separator_mark or "\t"
    note_separator(reading, separator)
    csv.field_size_limit(_LONGEST_CELL)
    quote = None if separator == "\t" else '"'
    rows = csv.reader(chain(first, lines), delimiter=separator, quotechar=quote, strict=True)
    try:
        yield from (row for row in rows if any(row))
    except csv.Error as error:
        raise KbvecError(
            f"{reading}, line {rows.line_num:,}: a quotation mark is out of place ({error}).",
            as_plain_text(reading),
        ) from error


def _names_text(reading: Reading, cells: list[str]) -> bool:
    """Whether these are the names of columns, with the text's among them."""
    stated = (reading.file.columns or "").split(",")
    wanted = {*TEXT_NAMES, *map(plain_name, stated)} - {""}
    return all(map(_is_name, cells)) and bool(wanted & set(map(plain_name, cells)))


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= MOST_WORDS_IN_A_NAME


def _named(reading: Reading, rows: Iterable[list[str]]) -> Iterator[dict[str, str]]:
    """Rows by their header's names, or without one by their columns' numbers.

    Titles above the header are passed over. Cells past its last name go on with an unquoted text.
    """
    rows = iter(rows)
    first = list(islice(rows, TITLE_ROWS))
    if not first:
        return
    header = next((at for at, row in enumerate(first) if _names_text(reading, row)), None)
    if header is None:
        width = mode(map(len, first))
        start = next(at for at, row in enumerate(first) if len(row) == width)
        header = start if all(map(_is_name, first[start])) else None
    names = [str(column + 1) for column in range(width)] if header is None else first[header]
    last = len(names) - 1
    for row in chain(first[0 if header is None else header + 1 :], rows):
        if row != names:
            yield dict(zip(names, [*row[:last], " ".join(row[last:])], strict=False))


def _is_table(reading: Reading) -> bool:
    return is_named_table(reading) or is_workbook(reading)


JSON = Format("jsonl", "JSON", _is_json, _read_json, ("columns", "encoding"))
PARQUET = Format(
    "parquet", "Parquet", lambda reading: reading.suffix == ".parquet", _read_parquet, ("columns",)
)
TABLE = Format("table", "a table", _is_table, _read_table, TABLE_SETTINGS)
