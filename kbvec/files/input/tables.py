"""Rows of text cells from CSV, TSV, plain text and workbooks, as people really save them."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from kbvec.errors import KbvecError
from kbvec.files.input import workbooks
from kbvec.files.input.reading import Reading

TITLE_ROWS = 30
TABLE_SETTINGS = ("columns", "encoding", "separator")
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}

_SAMPLE_LINES = 200
_COMMENT = re.compile(r'\s*"?#+(?: |$)')
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<![^\s;|])([-+]?\d+),(\d+)(?![^\s;|])")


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
    """A text file or one sheet, less its comments, empty rows and empty first columns.

    `caption` is a comment just above the rows, which may name their columns. `converted` is a
    sheet's, as in `workbooks.Sheet`. `from_one_column` says that each row was a single cell.
    """

    reading: Reading
    rows: list[Row]
    separator: str = ""
    sheet: str = ""
    caption: Row | None = None
    converted: dict[str, str] = field(default_factory=dict)
    from_one_column: bool = False

    def __str__(self) -> str:
        return f"{self.reading}, sheet {self.sheet!r}" if self.sheet else str(self.reading)

    def column(self, column: int) -> list[str]:
        """Each row's cell."""
        return [cells[column] if column < len(cells) else "" for _, cells in self.rows]

    def place(self, row: Row) -> str:
        """Where `row` is, to start a message with."""
        if not row.number:
            return str(self)
        return f"{self}, {'row' if self.sheet else 'line'} {row.number:,}"

    def skip(self, rows: list[Row], reason: str) -> None:
        """Give notice that `rows` were left out, if there are any."""
        if rows:
            more = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
            first = rows[0].filled[0][:60]
            self.reading.notices.append(
                f"{self.place(rows[0])}{more}: skipped {reason} ({first!r})."
            )

    def note(self, fact: str, *, assumed: bool = False) -> None:
        """`Reading.note`, for this sheet."""
        self.reading.note(f"sheet {self.sheet!r}: {fact}" if self.sheet else fact, assumed=assumed)

    def below_header(self, is_header: Callable[[Row], bool]) -> "tuple[Row | None, Table]":
        """The header, as the file's stated `columns` have it, and the rows below it."""
        stated = self.reading.file.columns
        if stated is None:
            return self._below(is_header)
        if renames := stated_renames(self.reading):
            header, body = self._below(lambda row: renames.keys() <= {*map(plain_name, row.cells)})
            if header is None:
                raise KbvecError(
                    f"{self} has no header with the names in {stated!r}. Its first row is "
                    f"{', '.join(self.rows[0].cells)[:200]}."
                )
            return Row(header.number, [renames.get(plain_name(c), c) for c in header.cells]), body
        header, body = self._below(is_header)
        names = [name.strip() or "ignore" for name in stated.split(",")]
        return Row(header.number if header else 0, names), body

    def _below(self, is_header: Callable[[Row], bool]) -> "tuple[Row | None, Table]":
        """The header, if only titles stand above one, and the rows below it less its repeats."""
        for position, row in enumerate(self.rows[:TITLE_ROWS]):
            if is_header(row) and _are_titles(self.rows[:position], row):
                below = [other for other in self.rows[position + 1 :] if other.cells != row.cells]
                return row, replace(self, rows=below)
        caption = self.caption
        return (caption if caption and is_header(caption) else None), self


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Only the letters and digits, in lower case: `Word 1`, `word_1` and `WORD1` are one name."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).lower())


def stated_renames(reading: Reading) -> dict[str, str]:
    """From `Wort=term,Note=ignore`: each new name by the `plain_name` of the old."""
    entries = [entry.rpartition("=") for entry in (reading.file.columns or "").split(",")]
    renames = {plain_name(old): new.strip() for old, equals, new in entries if equals}
    if 0 < len(renames) < len(entries):
        raise KbvecError(
            f"{reading}: the columns {reading.file.columns!r} mix two forms. Write every column's "
            "name in order, as term,antonym, or only changes, as Wort=term,Gegenteil=antonym."
        )
    return renames


def _are_titles(above: list[Row], header: Row) -> bool:
    """Whether these rows are set apart from `header`, or too short or wordy to be data."""
    if above and above[-1].number < header.number - 1 and len(above) < 10:
        return True
    return all(
        len(row.filled) < len(header.filled)
        or re.search(r":|\d{4}|\S+( \S+){3}", "\t".join(row.cells)[:300])
        for row in above
    )


def is_workbook(reading: Reading) -> bool:
    return reading.suffix in workbooks.SUFFIXES


def is_named_table(reading: Reading) -> bool:
    """Whether the name is that of a CSV or TSV file."""
    return reading.suffix in (".csv", ".tsv")


def read_tables(reading: Reading) -> list[Table]:
    """A text file's one table, or a table for each visible sheet that holds something."""
    tables = read_sheets(reading) if is_workbook(reading) else [split_lines(reading, reading.lines)]
    return list(map(_split_again, tables))


def read_sheets(reading: Reading) -> list[Table]:
    tables = [
        Table(reading, tidy_rows(enumerate(rows, 1)), sheet=name, converted=converted)
        for name, rows, converted in workbooks.read_sheets(reading)
    ]
    if not any(table.rows for table in tables):
        raise KbvecError(f"{reading} is empty. Name a workbook with rows in a visible sheet.")
    return [table for table in tables if table.rows]


def _split_again(table: Table) -> Table:
    """A table of one column may be the lines of another, pasted or opened without being split."""
    if any(len(row.cells) > 1 for row in table.rows):
        return table
    lines = [""] * table.rows[-1].number
    for row in table.rows:
        lines[row.number - 1] = row.cells[0].replace("\n", " ")
    if not _common_marks(lines):
        return table
    inner = split_lines(table.reading, lines)
    return replace(inner, sheet=table.sheet, converted=table.converted, from_one_column=True)


def split_lines(reading: Reading, lines: list[str]) -> Table:
    """Split at the separator that is stated or found, and note which that is."""
    hint = _SEPARATOR_HINT.fullmatch(lines[0])
    if hint:
        lines = ["", *lines[1:]]
    content = ["" if "#" in line and _COMMENT.match(line) else line for line in lines]
    separator = hint[1] if hint else choose_separator(reading, content)
    rows = tidy_rows(_split(reading, content, separator))
    if not rows:
        raise KbvecError(
            f"{reading} has only comments and empty rows. Name a file with rows in it."
        )
    above = rows[0].number - 1
    comment = _COMMENT.sub("", lines[above - 1]) if above else ""
    cells = _trimmed(comment.split(separator))
    note_separator(reading, separator)
    return Table(reading, rows, separator, caption=Row(above, cells) if cells else None)


def note_separator(reading: Reading, separator: str) -> None:
    reading.note(f"split at {(SEPARATORS | {' ': 'spaces'}).get(separator, repr(separator))}")


def _sample(lines: Iterable[str]) -> list[str]:
    first = islice(filter(str.strip, lines), _SAMPLE_LINES)
    return [_DECIMAL_COMMA.sub(r"\1.\2", line.strip()[:2000]) for line in first]


def _common_marks(lines: Iterable[str]) -> list[str]:
    """The separators that stand on a third of the first lines."""
    sample = _sample(lines)
    return [mark for mark in SEPARATORS if 3 * sum(mark in line for line in sample) > len(sample)]


def choose_separator(reading: Reading, lines: list[str]) -> str:
    """The stated separator, the only common one, or CleverCSV's choice among several."""
    if stated := reading.file.separator_mark:
        return stated
    sample, marks = _sample(lines), _common_marks(lines)
    if not marks:
        spaced = sum(" " in line for line in sample) > 0.8 * len(sample)
        if spaced or not is_named_table(reading):
            return " "
        marks = [mark for mark in SEPARATORS if any(mark in line for line in sample)] or [","]
    if len(marks) == 1:
        return marks[0]
    from clevercsv import Detector

    dialect = Detector().detect("\n".join(sample), delimiters=marks)
    if dialect and dialect.delimiter:
        return str(dialect.delimiter)
    if "\t" in marks:  # Cells hold commas and semicolons by chance, but seldom tabs.
        return "\t"
    names = " or by ".join(SEPARATORS[mark] for mark in marks)
    raise KbvecError(
        f"{reading}: its cells may be separated by {names}.",
        *(reading.file.remedy(f"For {SEPARATORS[mark]}", "separator", mark) for mark in marks),
    )


def _split(reading: Reading, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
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
                f"{reading}, line {done + 1:,}: a quotation mark is out of place or never closed, "
                f"or a cell is too long ({error}). Mend the line."
            ) from error
        # Most programs write TSV without quoting, so there a stray mark is part of its word.
        yield from enumerate((line.split("\t") for line in lines[done:]), done + 1)


def tidy_rows(rows: Iterable[tuple[int, list[str]]]) -> list[Row]:
    """Numbered cells as `Row`s, less the empty rows and any empty first columns."""
    kept = [Row(number, trimmed) for number, cells in rows if (trimmed := _trimmed(cells))]
    if kept and not any(row.cells[0] for row in kept):
        margin = min(row.cells.index(row.filled[0]) for row in kept)
        kept = [Row(number, cells[margin:]) for number, cells in kept]
    return kept


def _trimmed(cells: list[str]) -> list[str]:
    cells = list(map(str.strip, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells
