"""Which column of a thesaurus holds what: by its header, or else by its cells."""

import re
from dataclasses import dataclass, field
from typing import NoReturn

from kbvec.errors import KbvecError
from kbvec.files.cells import parse_number, plain_name
from kbvec.files.compressed import unpacked_name
from kbvec.files.tables import Row, Table
from kbvec.knowledge.collecting import MAX_GROUP
from kbvec.knowledge.names import RelationNames

_NOUN = "(word|term|concept|node|entity|lemma)"
_PLAIN_HEADS = "term|word|keyword|headword|lemma|preferredterm|preflabel|descriptor|concept"
_ROLES = {
    "id": r"(concept|synset|group|cluster|term|word|row|set)?(id|no|number|code)|cui|synset|group"
    r"|cluster|uri|index",
    "head": rf"{_PLAIN_HEADS}|(preferred|canonical|main|concept)(term|label|name|form)?|name|label"
    rf"|entry|(head|source|start|from|subject|first|left){_NOUN}?|{_NOUN}(1|a)|w1|src|terms|words",
    "tail": rf"(tail|target|end|to|object|second|right){_NOUN}?|{_NOUN}(\d+|b)|w2|dst|related"
    r"|relatedwords?|neighbou?rs?",
    "relation": r"(relation(ship)?|rel|edge|link)(type|name)?|type|predicate",
    "weight": r"(edge)?weight|score|strength|confidence|similarity",
    "remark": r"definition|description|gloss|(scope)?notes?|sn|comments?|remarks?|examples?|pos"
    r"|partofspeech|sources|dataset|lang(uage)?|date|status|author",
}
_KEY = re.compile(r"\S+\.[nvars]\.\d+|https?://\S+")
_SAMPLE_ROWS = 2000
_SAMPLE_COLUMNS = 8
_MOST_RELATIONS = 300


@dataclass
class Layout:
    """Positions of columns. `named` has the columns whose header is a relation's name."""

    head: int | None = None
    tail: int | None = None
    relation: int | None = None
    weight: int | None = None
    id: int | None = None
    named: dict[int, str] = field(default_factory=dict)
    width: int = 0  # cells beyond this continue the last column
    default_relation: str = "linked"
    notices: list[str] = field(default_factory=list)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _holds_ids(rows: list[Row], column: int) -> bool:
    """Whether a column has codes of one pattern, such as `17` or `C0027051`, or `dog.n.01`.

    Terms have digits too (B12, IL6), so the pattern must vary in number, and be this column's own.
    """
    rows = [row for row in rows[:: 1 + len(rows) // _SAMPLE_ROWS] if len(row.filled) > 1]
    cells = {row.cell(column) for row in rows} - {""}
    if cells and all(map(_KEY.fullmatch, cells)):
        return True
    shapes = set(map(_shape, cells))
    if len(shapes) != 1 or not (len(cells) > 1 or re.search(r"^\d+$|\d{3}", min(cells))):
        return False
    beside = sum(_shape(row.cell(column + 1)) in shapes for row in rows)
    return "0" in min(shapes) and 2 * beside < len(rows)


def _role(name: str) -> str | None:
    key = plain_name(name)
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), None)


def _column_names(header: Row) -> list[str]:
    """The header's cells less hints, as in `Synonyms (comma separated)`."""
    return [cell.partition(" (")[0] if cell.endswith(")") else cell for cell in header.cells]


def is_header(row: Row, table: Table, names: RelationNames) -> bool:
    """Whether `row` names columns. Its names are words too, so one of them alone is not enough."""
    cells = [cell for cell in _column_names(row) if cell not in ("", "#")]
    if not 2 <= len(cells) <= 2 * MAX_GROUP or any(parse_number(c) is not None for c in cells):
        return False
    below = [other.filled for other in table.rows[:50] if other.number > row.number][:5]
    if any(other[0] != cells[0] and _shape(other[0]) == _shape(cells[0]) for other in below):
        return False
    roles = [_role(cell) or (names.find(cell) and "named") for cell in cells]
    if all(roles):
        return "head" in roles or "named" in roles
    if table.separator == " " or roles[:3] == [None, "named", None]:
        return False
    keys = list(map(plain_name, cells))
    if any(re.fullmatch(r"relation(ship)?(type)?", key) for key in keys):
        return len(cells) > 2
    for position, key in enumerate(keys):
        if re.fullmatch(r"(syn|ant)onym(s|\d+)?", key):
            # In a row of data, the column goes on with other relations' names.
            named = sum(bool(names.find(c)) for other in below for c in other[position:][:1])
            return 2 * named < len(below) or len(cells) == 2
    return bool(re.fullmatch(_PLAIN_HEADS, keys[0])) or sum(map(bool, roles)) > 2


def named_layout(table: Table, header: Row, names: RelationNames) -> Layout:
    """The layout that `header` describes. `table` has the rows below it."""
    header = Row(header.number, _column_names(header))
    layout = Layout(width=len(header.cells))
    roles = [_role(name) for name in header.cells]
    if "head" in roles and plain_name(header.cells[roles.index("head")]) == "source":
        # Beside another head and no target, `source` is where a row came from.
        roles[roles.index("head")] = "head" if roles.count("head") == 1 else "remark"
    spare = []
    for column, (name, role) in enumerate(zip(header.cells, roles, strict=True)):
        if role in ("id", "head", "tail", "relation", "weight") and getattr(layout, role) is None:
            setattr(layout, role, column)
        elif names.find(name) or (not name and column - 1 in layout.named):
            layout.named[column] = name or layout.named[column - 1]
        elif role != "remark" and plain_name(name) not in ("", "source", "unnamed0"):
            spare.append(column)
    if layout.relation is not None:
        _complete_ends(layout, spare)
    elif layout.tail is not None and (layout.named or "tail" in (roles[c] for c in spare)):
        _tails_as_lists(layout, header, [c for c in spare if roles[c] == "tail"], spare)
    elif layout.tail is None:
        _complete_sheet(layout, header, spare)
    if layout.id is not None and layout.id == layout.head and _holds_ids(table.rows, layout.id):
        layout.head = None
    if layout.head is None and (layout.tail is not None or layout.id is None) and spare:
        layout.head = spare.pop(0)
    if layout.tail is None and not layout.named and layout.id is None:
        raise KbvecError(
            f"{table.place(header)}: cannot tell which columns hold the terms. Name them "
            "term,synonym or id,term or head,relation,tail."
        )
    if spare:
        listed = ", ".join(repr(header.cells[column]) for column in spare)
        layout.notices.append(
            f"{table}: did not read the columns {listed}. To read one, map its name to a relation."
        )
    return layout


def _complete_ends(layout: Layout, spare: list[int]) -> None:
    """With a column of relations, the ends are the first other columns, whatever their names."""
    free = sorted([*spare, *layout.named])
    if layout.head is None and free:
        layout.head = free.pop(0)
    if layout.tail is None and free:
        layout.tail = free.pop(0)
    layout.named, spare[:] = {}, free


def _tails_as_lists(layout: Layout, header: Row, others: list[int], spare: list[int]) -> None:
    """`term1,term2,term3` are synonyms; in `term,synonyms,related`, the last is a relation."""
    for column in [layout.tail, *others]:
        if column is not None:
            numbered = re.fullmatch(rf"{_NOUN}\d+", plain_name(header.cells[column]))
            layout.named[column] = "synonym" if numbered else "related_to"
    layout.tail, spare[:] = None, [column for column in spare if column not in others]


def _complete_sheet(layout: Layout, header: Row, spare: list[int]) -> None:
    """Without a tail, `concept,term` is a group, and an unknown name must be a relation's."""
    terms = [column for column in spare if _role(header.cells[column]) == "head"]
    if layout.head is not None and terms and not layout.named and layout.id is None:
        layout.named = dict.fromkeys(terms, "synonym")
    elif layout.head is not None and not layout.named and layout.id is None:
        layout.named = {column: header.cells[column] for column in spare}
    elif layout.head is None and len(layout.named) > 1 and layout.id is None and not spare:
        layout.head = min(layout.named)
        del layout.named[layout.head]
    if layout.head is not None and layout.id is None:
        keyed = re.fullmatch(r"concept|canonical.*", plain_name(header.cells[layout.head]))
        layout.id = layout.head if keyed and layout.named else None
    spare[:] = [column for column in spare if column not in layout.named]


def unnamed_layout(table: Table, names: RelationNames) -> Layout | None:
    """The layout of a table without a header, or None if each row is just a list of terms."""
    step = max(1, len(table.rows) // _SAMPLE_ROWS)
    sample = [row for row in table.rows[::step] if len(row.cells) > 1]
    width = min(_SAMPLE_COLUMNS, max((len(row.cells) for row in sample), default=0))
    columns = {i: [cell for row in sample if (cell := row.cell(i))] for i in range(width)}
    columns = {column: cells for column, cells in columns.items() if cells}
    if len(columns) < 2:
        return None
    layout = Layout(width=width, default_relation=_relation_in_name(table))
    last = columns.get(width - 1, [])
    weighted = len(columns) > 2 and 2 * _count_numbers(last) > len(last)
    if weighted and (2 * len(last) > len(sample) or table.separator != " "):
        layout.weight = width - 1
        del columns[layout.weight]
    has_ids = table.separator != " " and 0 in columns and _holds_ids(table.rows, 0)
    if has_ids and len(columns) > 3:
        del columns[0]
    layout.relation = _relation_column(table, columns, len(sample), names)
    if layout.relation is not None:
        del columns[layout.relation]
    elif has_ids and (width > 2 or _count_distinct(table.rows) < len(table.rows)):
        notice = f"{table} has no header, so terms with one id in the first column are synonyms."
        by_id = Layout(id=0, named={1: "synonym"}, width=2, notices=[notice])
        return by_id if layout.weight is None else _unclear(table, sample)
    if len(columns) != 2:
        numbers = layout.weight is not None and 2 * len(last) > len(sample)
        return _unclear(table, sample) if numbers or layout.relation is not None else None
    layout.head, layout.tail = columns
    if layout.relation is None:
        layout.notices.append(
            f"{table} has no header, so each row is read as one edge from its first term to its "
            f"second, with the relation {layout.default_relation}. Under a header term,synonym "
            "they would be mutual synonyms."
        )
    return layout


def _unclear(table: Table, sample: list[Row]) -> NoReturn:
    widest = max(sample, key=lambda row: len(row.cells))
    raise KbvecError(
        f"{table.place(widest)}: cannot tell its {len(widest.cells)} columns apart. Add a header "
        "such as head,relation,tail,weight, and quote any term or number that holds a comma."
    )


def _count_distinct(rows: list[Row]) -> int:
    return len({row.cells[0] for row in rows})


def _count_numbers(cells: list[str]) -> int:
    return sum(parse_number(cell) is not None for cell in cells)


def _relation_in_name(table: Table) -> str:
    """A file or sheet called `antonyms` must not pull its words together."""
    name = (table.sheet + unpacked_name(table.path).stem * (not table.sheet)).lower()
    return "antonym" if re.search("antonym|opposite", name) and "syn" not in name else "linked"


def _relation_column(
    table: Table, columns: dict[int, list[str]], rows: int, names: RelationNames
) -> int | None:
    """The column that holds relations' names, known or not, if most rows have three cells."""
    full = [column for column, cells in columns.items() if len(cells) >= 0.8 * rows]
    if len(full) < 3:
        return None
    likeliest = (full[1], full[2], full[0])
    known = {c: sum(bool(names.find(cell)) for cell in columns[c]) for c in likeliest}
    best = max(likeliest, key=known.__getitem__)
    # Names such as `use` and `parent` are also ordinary words in a lexicon or a list of synonyms.
    even = table.separator != " " and len(full) == len(columns)
    if known[best] > rows / (5 if even else 2):
        return best
    distinct = {column: len(set(columns[column])) for column in likeliest}
    fewest = min(likeliest, key=distinct.__getitem__)
    repeats = rows >= 6 and distinct[fewest] <= min(rows / 3, _MOST_RELATIONS)
    return fewest if repeats and not _holds_ids(table.rows, fewest) else None
