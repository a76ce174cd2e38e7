"""Rows of text cells from CSV, TSV, plain text and Excel files, as people really save them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from kbvec.errors import KbvecError
from kbvec.files.compressed import MAX_LINE_BYTES, read_blocks, unpacked_name
from kbvec.progress import Progress, silent

MAX_BYTES = 256 << 20
MAX_ROWS = 5_000_000
TITLE_ROWS = 30

_SAMPLE_LINES = 500
_COMMENT = re.compile(r'\s*"?#+(?: |$)')
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NOT_A_SEPARATOR = re.compile(r'"[^"]*"|(?<![^\s;|])[-+]?\d+,\d+(?![^\s;|])|(?<=[,;])\t')
_INVISIBLE = re.compile("[\ufeff\u200b\u00ad\x1a]")


class Row(NamedTuple):
    """`number` counts from 1, as an editor does. Cells are trimmed, and the last is not empty."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True, eq=False)
class Table:
    """A text file or one sheet, less its comments, empty rows and empty first columns."""

    path: Path
    rows: list[Row]
    separator: str = ""  # empty for a sheet
    sheet: str = ""
    caption: Row | None = None  # a comment just above the rows, which may name their columns

    def __str__(self) -> str:
        return f"{self.path}, sheet {self.sheet!r}" if self.sheet else str(self.path)

    def place(self, row: Row) -> str:
        """Where `row` is, to start a message with."""
        return f"{self}, {'row' if self.sheet else 'line'} {row.number:,}"

    def skipped(self, rows: list[Row], reason: str) -> list[str]:
        """A notice that `rows` were left out, if there are any."""
        if not rows:
            return []
        more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        return [f"{self.place(rows[0])}{more}: skipped {reason} ({rows[0].filled[0][:60]!r})."]

    def below_header(self, is_header: Callable[[Row], bool]) -> "tuple[Row | None, Table]":
        """The header, if only titles stand above one, and the rows below it less its repeats."""
        for position, row in enumerate(self.rows[:TITLE_ROWS]):
            if is_header(row) and _are_titles(self.rows[:position], row):
                below = [other for other in self.rows[position + 1 :] if other.cells != row.cells]
                return row, replace(self, rows=below)
        caption = self.caption
        return (caption if caption and is_header(caption) else None), self


def _are_titles(above: list[Row], header: Row) -> bool:
    """Whether these rows are set apart from `header`, or too short or wordy to be data."""
    if above and above[-1].number < header.number - 1 and len(above) < 10:
        return True
    return all(
        len(row.filled) < len(header.filled)
        or re.search(r":|\d{4}|\S+( \S+){3}", "\t".join(row.cells)[:300])
        for row in above
    )


def is_workbook(path: Path) -> bool:
    """Whether the name is that of an Excel workbook."""
    return unpacked_name(path).suffix.lower() in (".xlsx", ".xlsm")


def is_named_table(path: Path) -> bool:
    """Whether the name is that of a CSV or TSV file."""
    return unpacked_name(path).suffix.lower() in (".csv", ".tsv")


def read_tables(path: Path, *, progress: Progress = silent) -> list[Table]:
    """A text file's one table, or a table for each visible sheet that holds something."""
    if not is_workbook(path):
        return [split_lines(path, read_lines(path, progress=progress))]
    from kbvec.files.workbooks import read_sheets

    content = b"".join(read_blocks(path, limit=MAX_BYTES, progress=progress))
    tables = [
        _table(path, rows, sheet=name) for name, rows in read_sheets(path, content, limit=MAX_BYTES)
    ]
    if not any(table.rows for table in tables):
        raise KbvecError(f"{path} is empty. Name a workbook with rows in a visible sheet.")
    return [table for table in tables if table.rows]


def read_lines(path: Path, *, progress: Progress = silent) -> list[str]:
    """The lines of a file in UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
    from bs4.dammit import UnicodeDammit

    if unpacked_name(path).suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".docx"):
        raise KbvecError(f"kbvec cannot read {path} in that format. Save it as .xlsx or CSV.")
    content = b"".join(read_blocks(path, limit=MAX_BYTES, progress=progress))
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise KbvecError(f"{path} is not plain text. Save it as CSV in UTF-8, or as .xlsx.")
    if not text or text.isspace():
        raise KbvecError(f"{path} is empty. Name a file with rows in it.")
    if not text.isascii() or "\x1a" in text:
        text = _INVISIBLE.sub("", text)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_ROWS:
        raise KbvecError(f"{path} has more than {MAX_ROWS:,} lines, the limit. Split the file.")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_BYTES:
        raise KbvecError(
            f"{path}, line {lines.index(longest) + 1:,} is longer than {MAX_LINE_BYTES >> 20} MB, "
            "the limit. Check that it is the right file, with one row on each line."
        )
    return lines


def split_lines(path: Path, lines: list[str]) -> Table:
    """Split at tabs, semicolons, bars or commas, whichever most lines have, or else at spaces."""
    hint = _SEPARATOR_HINT.fullmatch(lines[0])
    if hint:
        lines = ["", *lines[1:]]
    content = ["" if "#" in line and _COMMENT.match(line) else line for line in lines]
    separator = hint[1] if hint else _choose_separator(path, content)
    table = _table(path, _split(path, content, separator), separator=separator)
    if not table.rows:
        raise KbvecError(f"{path} has only comments and empty rows. Name a file with rows in it.")
    above = table.rows[0].number - 1
    comment = _COMMENT.sub("", lines[above - 1]) if above else ""
    cells = _trimmed(comment.split(separator))
    return replace(table, caption=Row(above, cells) if cells else None)


def _choose_separator(path: Path, lines: list[str]) -> str:
    """The mark that is on the most lines, and on the most lines equally often."""
    first_lines = islice(filter(str.strip, lines), _SAMPLE_LINES)
    sample = [_NOT_A_SEPARATOR.sub("x", line.strip()[:10_000]) for line in first_lines]
    tallies = {
        mark: Counter(line.count(mark) for line in sample if mark in line) for mark in "\t;,|"
    }
    scores = {mark: t.total() + max(t.values(), default=0) for mark, t in tallies.items()}
    # Titles and cells hold commas and semicolons by chance, but seldom tabs.
    scores["\t"] *= 2
    best = max(scores, key=scores.__getitem__)
    if tallies[best].total() > len(sample) / 3:
        return best
    spaced = sum(" " in line for line in sample) > 0.8 * len(sample)
    return best if is_named_table(path) and not spaced else " "


def _split(path: Path, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number and its cells."""
    if separator == " ":
        yield from enumerate(map(str.split, lines), 1)
        return
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')
    quoted = (padding.sub('"', line) + "\n" if '"' in line else line + "\n" for line in lines)
    reader = csv.reader(quoted, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    try:
        for cells in reader:
            yield done + 1, cells
            done = reader.line_num
    except csv.Error as error:
        if separator != "\t":
            raise KbvecError(
                f"{path}, line {done + 1:,}: a quotation mark is out of place or never closed, "
                f"or a cell is too long ({error}). Mend the line."
            ) from error
        # Most programs write TSV without quoting, so there a stray mark is part of its word.
        yield from enumerate((line.split("\t") for line in lines[done:]), done + 1)


def _table(
    path: Path, rows: Iterable[tuple[int, list[str]]], *, separator: str = "", sheet: str = ""
) -> Table:
    kept = []
    for number, cells in rows:
        if trimmed := _trimmed(cells):
            kept.append(Row(number, trimmed))
    if kept and not any(row.cells[0] for row in kept):
        margin = min(row.cells.index(row.filled[0]) for row in kept)
        kept = [Row(number, cells[margin:]) for number, cells in kept]
    return Table(path, kept, separator, sheet)


def _trimmed(cells: list[str]) -> list[str]:
    cells = list(map(str.strip, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells
