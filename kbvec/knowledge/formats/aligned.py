"""Tables whose columns are lined up with spaces, as a terminal or an editor shows them."""

import re

from kbvec.errors import KbvecError
from kbvec.files.input.reading import Format, Reading
from kbvec.files.input.tables import Table, is_workbook, tidy_rows
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context
from kbvec.knowledge.formats.table import read_rows
from kbvec.knowledge.formats.table.headers import is_header
from kbvec.knowledge.formats.typed import content, first_lines

# A run of spaces that comes before any separator, and does not just pad one.
_GAP = re.compile(r"[^,;|\t]*[^\s,;|]  +[^\s,;|]")
_CELL = re.compile(r"\S+(?: \S+)*")


def recognizes(reading: Reading) -> bool:
    """Most lines have such a gap, and it matters, since a cell holds a space or a comma."""
    if is_workbook(reading) or reading.file.separator:
        return False
    sample = first_lines(reading)
    gapped = [line for line in sample if _GAP.match(line[:300])]
    return 2 * len(gapped) > len(sample) and any(
        re.search(r"\S \S|[,;]", line) for _, line in content(reading)
    )


def read(reading: Reading, context: Context) -> KnowledgeBase:
    lines = dict(content(reading))
    widest = max(map(_starts, first_lines(reading)), key=len, default=[])
    rows = tidy_rows((number, _cells(line, widest)) for number, line in lines.items())
    table, file = Table(reading, rows, separator="\t"), reading.file
    # Unless a header or a first term shows otherwise, only a lexicon's keywords may be padded.
    if not (
        file.format
        or file.columns
        or any(is_header(row, table, context.names) for row in rows[:3])
        or any(" " in row.cells[0] or "," in row.cells[-1] for row in rows if len(row.cells) > 1)
    ):
        raise KbvecError(
            f"{reading}: a single space may stand inside a term, or between two.",
            file.remedy("For inside", "format", "aligned"),
            file.remedy("For between", "format", "lexicon"),
        )
    return read_rows([table], context)


def _starts(line: str) -> list[int]:
    return [cell.start() for cell in _CELL.finditer(line)]


def _cells(line: str, columns: list[int]) -> list[str]:
    """A line's cells. In a short line, one that starts under a later column belongs to that."""
    found = list(_CELL.finditer(line))
    cells: list[str] = []
    for cell in found:
        if len(found) < len(columns) and cell.start() in columns:
            cells += [""] * (columns.index(cell.start()) - len(cells))
        cells.append(cell[0])
    return cells


FORMAT = Format("aligned", "aligned columns", recognizes, read, ("columns", "encoding", "missing"))
