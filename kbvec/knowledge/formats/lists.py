"""Lists as people type them: a keyword, a colon or dash, and synonyms (`big: large, huge`)."""

import re

from kbvec.files.input.reading import Format, Reading
from kbvec.files.input.tables import Row, Table, is_workbook, tidy_rows
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context
from kbvec.knowledge.formats.table import read_rows
from kbvec.knowledge.formats.typed import content, first_lines

# The colon of an id (HP:0001250) or of an address (http://) starts no list.
_MARK = re.compile(r":(?![\d/])|\s[-–—]\s|<?-+>|<=>|[→↔：=]")
_VERSUS = re.compile(r"\s(?:vs\.?|versus|!=|≠)\s", re.IGNORECASE)


def _cells(line: str, mark: re.Pattern[str]) -> list[str]:
    cells = mark.split(line, maxsplit=1)
    return [line] if re.search(r'[,;|\t"]', cells[0].strip()) else cells


def _mark(reading: Reading) -> re.Pattern[str]:
    """A word such as `vs` is the mark only where most lines have it, and no other."""
    sample = first_lines(reading)
    parts = (_VERSUS.split(line) for line in sample)
    opposed = sum(len(ends) == 2 and not any(map(_MARK.search, ends)) for ends in parts)
    return _VERSUS if 2 * opposed > len(sample) else _MARK


def recognizes(reading: Reading) -> bool:
    """Most lines have such a mark, and what stands before it is no prefix that they share."""
    if is_workbook(reading) or reading.file.separator:
        return False
    mark = _mark(reading)
    rows = [_cells(line, mark) for line in first_lines(reading)]
    marked = [cells for cells in rows if len(cells) == 2]
    spaced = sum(cells[1][:1].isspace() for cells in marked)
    distinct = len({cells[0] for cells in marked})
    return 2 * len(marked) > len(rows) and 2 * max(spaced, distinct) > len(marked)


def read(reading: Reading, context: Context) -> KnowledgeBase:
    mark = _mark(reading)
    rows = tidy_rows((number, _cells(line, mark)) for number, line in content(reading))
    caption = Row(0, ["term", "antonyms"]) if mark is _VERSUS else None
    return read_rows([Table(reading, rows, separator=":", caption=caption)], context)


FORMAT = Format(
    "lists", "keywords with lists", recognizes, read, ("columns", "encoding", "missing")
)
