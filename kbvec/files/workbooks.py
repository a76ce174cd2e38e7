"""The cells of an Excel workbook, as text."""

import io
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl

from kbvec.errors import KbvecError
from kbvec.files.compressed import check_size

# Empty cells count, since a row with one cell in its last column takes the room of a full one.
MAX_CELLS = 20_000_000
# openpyxl has no error of its own for a damaged file.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    LookupError,
    SyntaxError,
    TypeError,
    ValueError,
    RuntimeError,
)


def read_sheets(
    path: Path, content: bytes, *, limit: int
) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Each visible sheet's name and numbered rows. A formula gives its saved result."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()), limit)
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [(sheet.title, list(_rows(path, sheet))) for sheet in visible]
    except _DAMAGE as error:
        raise KbvecError(
            f"{path} is damaged, has a password, or is not an Excel workbook ({error}). "
            "Save it again as .xlsx or CSV."
        ) from error


def _rows(path: Path, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    # Some programs record a wrong size for a sheet, and openpyxl would stop there.
    sheet.reset_dimensions()
    cells = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(values) or 1
        if cells > MAX_CELLS:
            raise KbvecError(
                f"{path}, sheet {sheet.title!r} has more than {MAX_CELLS:,} cells, the limit. "
                "Delete the rows and columns that you do not need."
            )
        if values:
            yield number, ["" if value is None else str(value) for value in values]
