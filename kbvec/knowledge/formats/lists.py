"""Lists as people type them: a keyword, a colon or dash, and synonyms (`big: large, huge`)."""

import re
from collections.abc import Iterator
from itertools import islice

from kbvec.files.input.reading import Format, Reading
from kbvec.files.input.tables import Table, is_workbook, tidy_rows
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context
from kbvec.knowledge.formats.table import read_rows

# The colon of an id (HP:0001250) or of an address (http://) starts no list.
_MARK = re.compile(r":(?![\d/])|\s[-–—]\s|->|→|=")
_SAMPLE_LINES = 200


def _cells(line: str) -> list[str]:
    cells = _MARK.split(line, maxsplit=1)
    return [line] if re.search(r'[,;|\t"]', cells[0].strip()) else cells


def _content(reading: Reading) -> Iterator[tuple[int, str]]:
    lines = enumerate(reading.lines, 1)
    return ((number, line) for number, line in lines if line.strip() and not line.startswith("#"))


def recognizes(reading: Reading) -> bool:
    """Most lines have such a mark, and what stands before it is no prefix that they share."""
    if is_workbook(reading) or reading.file.separator:
        return False
    rows = [_cells(line) for _, line in islice(_content(reading), _SAMPLE_LINES)]
    marked = [cells for cells in rows if len(cells) == 2]
    spaced = sum(cells[1][:1].isspace() for cells in marked)
    distinct = len({cells[0] for cells in marked})
    return 2 * len(marked) > len(rows) and 2 * max(spaced, distinct) > len(marked)


def read(reading: Reading, context: Context) -> KnowledgeBase:
    rows = tidy_rows((number, _cells(line)) for number, line in _content(reading))
    return read_rows([Table(reading, rows, separator=":")], context)


FORMAT = Format(
    "lists", "keywords with lists", recognizes, read, ("columns", "encoding", "missing")
)
