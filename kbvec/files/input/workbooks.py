"""The cells of an Excel or OpenDocument workbook, as text."""

import datetime
import io
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

from kbvec.errors import KbvecError
from kbvec.files.input.compressed import check_size
from kbvec.files.input.reading import MAX_TEXT_BYTES, Reading

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# Empty cells count, since a row with one cell in its last column takes the room of a full one.
MAX_CELLS = 20_000_000
# A spreadsheet keeps 15 digits, so a longer number was typed as a code, such as 2310009E13.
_LONGEST_NUMBER = 1e15


class Sheet(NamedTuple):
    """`converted` has the address of each cell that holds a date or a rounded number, by text."""

    name: str
    rows: list[list[str]]
    converted: dict[str, str]


def read_sheets(reading: Reading) -> list[Sheet]:
    """The visible sheets. A formula gives its saved result."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = io.BytesIO(b"".join(reading.blocks(MAX_TEXT_BYTES)))
    sheets = []
    try:
        if zipfile.is_zipfile(content):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
            check_size(reading.path, unpacked, MAX_TEXT_BYTES)
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        tells_merges = reading.suffix != ".ods"
        for name in (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
            sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
            last_row, last_column = sheet.end or (0, 0)
            if (last_row + 1) * (last_column + 1) > MAX_CELLS:
                raise KbvecError(
                    f"{reading}, sheet {name!r} has more than {MAX_CELLS:,} cells, the limit. "
                    "Delete the rows and columns that you do not need."
                )
            sheets.append(_as_text(name, sheet.to_python(skip_empty_area=False)))
            _fill_down(sheets[-1].rows, sheet.merged_cell_ranges if tells_merges else [])
    except (CalamineError, zipfile.BadZipFile, OSError, ValueError) as error:
        raise KbvecError(
            f"{reading} is damaged, has a password, or is not a workbook ({error}). "
            "Save it again as .xlsx or CSV."
        ) from error
    return sheets


def _as_text(name: str, values: list[list]) -> Sheet:
    converted: dict[str, str] = {}

    def text(value: object, row: int, column: int) -> str:
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, float | int) and abs(value) < _LONGEST_NUMBER:
            return f"{value:.15g}"
        if isinstance(value, float | datetime.date | datetime.time | datetime.timedelta):
            converted.setdefault(str(value), f"{_column_letters(column)}{row + 1}")
        return str(value)

    rows = [
        [
            cell if type(cell) is str else text(cell, row, column)
            for column, cell in enumerate(cells)
        ]
        for row, cells in enumerate(values)
    ]
    return Sheet(name, rows, converted)


def _fill_down(rows: list[list[str]], merged: Sequence[tuple[tuple[int, int], ...]]) -> None:
    """A cell that is merged over several rows belongs to each of them."""
    for (top, column), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]


def _column_letters(column: int) -> str:
    rest, last = divmod(column, 26)
    return (_column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
