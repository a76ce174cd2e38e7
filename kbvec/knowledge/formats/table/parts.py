"""Refuse several tables that are typed as one: below each other, or side by side."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kbvec.errors import KbvecError
from kbvec.files.input.tables import Row, Table, plain_name
from kbvec.knowledge.formats import headings
from kbvec.knowledge.formats.table.headerless import sampled
from kbvec.knowledge.formats.table.headers import role_of
from kbvec.knowledge.formats.table.layouts import is_plural
from kbvec.knowledge.names import RelationNames, is_technical

_ADVICE = "Give each table a file or sheet of its own."
# Unlike a term that has no synonyms, a heading is plural, or has a mark at one end.
_HEADING = re.compile(r"^\W|:$|(nym|opposite)s\b", re.IGNORECASE)


def check_one_part(table: Table, body: Table, meant: set[str], names: RelationNames) -> None:
    """Refuse a heading in `table` that names another relation than those `meant`."""
    lines = [] if table.sheet else headings.comments(table.reading)
    spacing = _spacing(table)
    for above, row in pairwise([Row(-1, []), *table.rows]):
        if len(row.cells) == 2 and table.separator != " " and "#" not in row.cells[0]:
            continue
        is_alone = len(row.cells) == 1 or (len(row.cells) > 2 and len(row.filled) == 1)
        is_phrase = table.separator == " " and row.cells[-1].endswith((":", "--", "==", "]"))
        if is_alone or is_phrase or row.cells[0].startswith("#"):
            text = " ".join(row.filled)
            is_plural_name = is_plural(text) and names.find(text)
            if row.number > above.number + spacing or _HEADING.search(text) or is_plural_name:
                lines.append(row)
    headings.check_headings(body, lines, meant)


def check_one_table(header: Row | None, body: Table, names: RelationNames) -> None:
    """Refuse a second header below the first, or a second table to its right."""
    for row in _later_headers(header, body, names):
        raise KbvecError(
            f"{body.place(row)}: {','.join(row.cells)!r} is the header of a second table. {_ADVICE}"
        )
    if column := _second_table(header, body, names):
        raise KbvecError(f"{body}: a second table starts in column {column + 1}. {_ADVICE}")


def _spacing(table: Table) -> int:
    """How far apart rows usually are: 2 if each has an empty line after it."""
    return min((row.number - above.number for above, row in pairwise(table.rows[:50])), default=1)


def _later_headers(header: Row | None, body: Table, names: RelationNames) -> Iterator[Row]:
    own = [cell.lower() for cell in header.cells] if header else []
    spacing = _spacing(body)
    starts = {"word", "term", *own[:1]}
    for above, row in pairwise(body.rows):
        is_apart = row.number > above.number + spacing
        if len(row.cells) < 2 or not (is_apart or row.cells[0].lower() in starts):
            continue
        first, *others = cells = [cell.lower() for cell in row.filled]
        if not others or cells == own or not all(role_of(c) or names.find(c) for c in others):
            continue
        names_terms = first in starts or role_of(first) == "term" or is_technical(first)
        if (is_apart and first in own[:1]) or (names_terms and any(map(is_technical, others))):
            yield row


def _second_table(header: Row | None, body: Table, names: RelationNames) -> int | None:
    """The column that repeats the first one's name, or starts a pair after an empty column."""
    titles = header or Row(0, [])
    rows = [titles, *sampled(body.rows)]
    filled = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    for column in sorted(c for c in filled if c > 1 and c + 1 in filled):
        title, beside = titles.cell(column), titles.cell(column + 1)
        follows_gap = column > 2 and column - 1 not in filled
        if follows_gap and (header is None or (names.find(title) and not beside)):
            return column
        repeats = plain_name(title) == plain_name(titles.cell(0))
        if role_of(title) == "term" and names.find(beside) and (follows_gap or repeats):
            return column
    return None
