"""The layout of a table without a header, from what its cells hold."""

import re
from typing import NoReturn

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.cells import parse_number
from kbvec.files.input.tables import Row, Table, is_named_table
from kbvec.knowledge.formats.table.layouts import LINKED, Layout
from kbvec.knowledge.names import Meaning, RelationNames, is_technical

_KEY = re.compile(r"\S+\.[nvars]\.\d+|https?://\S+")
_SAMPLE_ROWS = 2000
_SAMPLE_COLUMNS = 8
_MOST_RELATIONS = 300


def sampled(rows: list[Row]) -> list[Row]:
    return rows[:: 1 + len(rows) // _SAMPLE_ROWS]


def shape(cell: str) -> str:
    """`C0` for `C0027051`."""
    return re.sub(r"\d+", "0", cell)


def holds_ids(rows: list[Row], column: int) -> bool:
    """Whether a column has codes of one pattern, such as `17` or `C0027051`, or `dog.n.01`.

    Terms have digits too (B12, IL6), so the pattern must vary in number, and be this column's own.
    """
    rows = [row for row in sampled(rows) if len(row.filled) > 1]
    cells = {row.cell(column) for row in rows} - {""}
    if cells and all(map(_KEY.fullmatch, cells)):
        return True
    shapes = set(map(shape, cells))
    if len(shapes) != 1 or not (len(cells) > 1 or re.search(r"^\d+$|\d{3}", min(cells))):
        return False
    beside = sum(shape(row.cell(column + 1)) in shapes for row in rows)
    return "0" in min(shapes) and 2 * beside < len(rows)


def _columns(table: Table) -> tuple[dict[int, list[str]], int]:
    """The filled cells of the first columns of a sample, and that sample's number of rows."""
    sample = [row for row in sampled(table.rows) if len(row.cells) > 1]
    width = min(_SAMPLE_COLUMNS, max((len(row.cells) for row in sample), default=0))
    columns = {i: [cell for row in sample if (cell := row.cell(i))] for i in range(width)}
    return {column: cells for column, cells in columns.items() if cells}, len(sample)


def _weight_column(table: Table) -> int | None:
    columns, rows = _columns(table)
    if len(columns) < 3:
        return None
    last = columns[max(columns)]
    numbers = sum(parse_number(cell) is not None for cell in last)
    # In a lexicon, a few long lines may end in a number by chance.
    common = 2 * len(last) > rows or table.separator != " "
    return max(columns) if 2 * numbers > len(last) and common else None


def has_data_columns(table: Table) -> bool:
    """Whether there is a column of ids or of weights."""
    return _weight_column(table) is not None or holds_ids(table.rows, 0)


def headerless_layout(table: Table, names: RelationNames) -> Layout:
    """Edges if there are relations or weights, concepts if there are ids, or else lists."""
    columns, rows = _columns(table)
    layout = Layout(width=max(columns, default=0) + 1, weight=_weight_column(table))
    weights = [] if layout.weight is None else columns.pop(layout.weight)
    has_ids = table.separator != " " and holds_ids(table.rows, 0)
    if has_ids and len(columns) > 3:
        del columns[0]
    layout.relation = _relation_column(table, columns, rows, names)
    if layout.relation is not None:
        del columns[layout.relation]
    elif has_ids and (layout.width > 2 or _repeats_ids(table)):
        if layout.weight is not None:
            _unclear(table)
        return Layout(id=0, lists={1: "synonym"}, width=2, overflows=True)
    if len(columns) == 2:
        _check_first_row(table, names)
        term, tail = columns
        layout.term, layout.lists = term, {tail: "synonyms" if table.separator == ":" else LINKED}
        return layout
    if layout.relation is not None or 2 * len(weights) > rows:
        _unclear(table)
    return _lists(table)


def _check_first_row(table: Table, names: RelationNames) -> None:
    """`adjective,opposite` may be a header, and `reverse,opposite` a pair of synonyms."""
    row, file = table.rows[0], table.reading.file
    if len(row.filled) == 2 and names.find(row.cells[-1]) == Meaning("antonym"):
        raise KbvecError(
            f"{table.place(row)} may be a header that makes the rows antonyms, or a pair of terms.",
            file.remedy("For a header", "columns", f"{row.filled[0]}=term"),
            file.remedy("For terms", "columns", "term,synonym"),
        )


def _lists(table: Table) -> Layout:
    """A lexicon links its keyword to each other word. On a table's row, all are synonyms."""
    if _is_lexicon(table):
        return Layout(term=0, lists={1: LINKED}, width=2, overflows=True)
    widths = {len(row.cells) for row in table.rows if len(row.cells) > 1}
    if widths == {3} and not table.from_one_column:
        file = table.reading.file
        raise KbvecError(
            f"{table.place(table.rows[0])}: every row has three cells, which may be synonyms or "
            "an edge with its relation.",
            file.remedy("For synonyms", "columns", "term,synonym,synonym"),
            file.remedy("For edges", "columns", "head,relation,tail"),
        )
    return Layout(term=0, lists={1: "synonym"}, width=2, overflows=True)


def _unclear(table: Table) -> NoReturn:
    widest = max(sampled(table.rows), key=lambda row: len(row.cells))
    if _weight_column(table) is None:
        remedy = as_terms(table, "If all are synonyms", "term,synonym")
    else:
        remedy = table.reading.file.remedy("To name them", "columns", "head,relation,tail,weight")
    raise KbvecError(
        f"{table.place(widest)}: cannot tell its {len(widest.cells)} columns apart. Put quotation "
        "marks around any term or number that holds a comma.",
        remedy,
    )


def as_terms(table: Table, purpose: str, columns: str) -> Remedy:
    """The setting that makes every word a term: these `columns`, or a lexicon's own format."""
    if _is_lexicon(table):
        return table.reading.file.remedy(purpose, "format", "lexicon")
    return table.reading.file.remedy(purpose, "columns", columns)


def _is_lexicon(table: Table) -> bool:
    return table.separator == " " or (table.separator == "\t" and not is_named_table(table.reading))


def _repeats_ids(table: Table) -> bool:
    return len({row.cells[0] for row in table.rows}) < len(table.rows)


def _relation_column(
    table: Table, columns: dict[int, list[str]], rows: int, names: RelationNames
) -> int | None:
    """The column that holds relations' names, known or not, if most rows have three cells."""
    full = [column for column, cells in columns.items() if len(cells) >= 0.8 * rows]
    if len(full) < 3:
        return None
    likeliest = (full[1], full[2], full[0])
    for column in likeliest:
        # Names such as `use` and `parent` are also ordinary words in a list of synonyms.
        relations = sum(bool(names.find(cell)) for cell in columns[column])
        if 2 * relations > rows or 5 * sum(map(is_technical, columns[column])) > rows:
            return column
    distinct = {column: len(set(columns[column])) for column in likeliest}
    fewest = min(likeliest, key=distinct.__getitem__)
    repeats = rows >= 6 and distinct[fewest] <= min(rows / 3, _MOST_RELATIONS)
    return fewest if repeats and not holds_ids(table.rows, fewest) else None
