"""The layout that a header describes."""

import re

from kbvec.errors import KbvecError
from kbvec.files.input.cells import parse_number
from kbvec.files.input.tables import Row, Table, plain_name
from kbvec.knowledge.collecting import MAX_GROUP
from kbvec.knowledge.formats.table.headerless import holds_ids, sampled, shape
from kbvec.knowledge.formats.table.layouts import LINKED, Layout, is_plural
from kbvec.knowledge.names import IGNORE, Meaning, RelationNames, UnknownRelations, is_technical

_NOUN = "(word|term|concept|node|entity|lemma)"
_PLAIN_TERMS = (
    "term|word|keyword|headword|lemma|preferredterm|preflabel|descriptor|concept|mot|terme|wort"
    "|begriff|stichwort|palabra|t[eé]rmino|parola|termine|palavra|termo|woord|ord|słowo|wyraz"
    "|slovo|слово|термин"
)
_ROLES = {
    "id": r"(concept|synset|group|cluster|term|word|row|set)?(id|no|number|code)|cui|synset|group"
    r"|cluster|uri|index",
    "term": rf"{_PLAIN_TERMS}|(preferred|canonical|main|concept)(term|label|name|form)?|name|label"
    rf"|entry|(head|source|start|from|subject|first|left){_NOUN}?|{_NOUN}(1|a)|w1|src|terms|words",
    "tail": rf"(tail|target|end|to|object|second|right){_NOUN}?|{_NOUN}(\d+|b)|w2|dst|related"
    r"|tails|relatedwords?|neighbou?rs?",
    "relation": r"(relation(ship)?|rel|edge|link)(type|name)?|type|predicate",
    "weight": r"(edge)?weight|score|strength|confidence|similarity",
    "remark": r"definition|description|gloss|(scope)?notes?|sn|comments?|remarks?|examples?|pos"
    r"|partofspeech|sources|dataset|lang(uage)?|date|status|author|created|updated|modified|url"
    r"|unnamed0",
}
# A column of so few different numbers may be a code for the relation, such as 1 for antonyms.
_MOST_CODES = 3


def role_of(name: str) -> str | None:
    key = plain_name(name)
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), None)


def _column_names(header: Row) -> list[str]:
    """The header's cells less hints, as in `Synonyms (comma separated)`."""
    return [cell.partition(" (")[0] if cell.endswith(")") else cell for cell in header.cells]


def _untitled(column: int) -> str:
    return f"column {column + 1}"


def is_header(row: Row, table: Table, names: RelationNames) -> bool:
    """Whether `row` names columns. Its names are words too, so one of them alone is not enough."""
    cells = [cell for cell in _column_names(row) if cell not in ("", "#")]
    if not 2 <= len(cells) <= 2 * MAX_GROUP or any(parse_number(c) is not None for c in cells):
        return False
    below = [other.filled for other in table.rows[:50] if other.number > row.number][:5]
    if any(other[0] != cells[0] and shape(other[0]) == shape(cells[0]) for other in below):
        return False
    roles = [role_of(cell) or (names.find(cell) and "list") for cell in cells]
    if all(roles):
        return "term" in roles or "list" in roles
    if table.separator == " " or roles[:3] == [None, "list", None]:
        return False
    if any(re.fullmatch(r"relation(ship)?(type)?", plain_name(cell)) for cell in cells):
        return len(cells) > 2
    for position, cell in enumerate(cells):
        if is_technical(cell):
            # In a row of data, the column goes on with other relations' names.
            named = sum(bool(names.find(c)) for other in below for c in other[position:][:1])
            return 2 * named < len(below) or len(cells) == 2
    if "term" in roles and "tail" in roles:
        return True
    if table.separator == "," and not table.reading.suffix.endswith("sv") and not table.sheet:
        return sum(map(bool, roles)) > 2  # `word, term, expression` is a row of synonyms.
    return bool(re.fullmatch(_PLAIN_TERMS, plain_name(cells[0]))) or sum(map(bool, roles)) > 2


def header_layout(table: Table, header: Row, names: RelationNames) -> Layout:
    """The layout that `header` describes. `table` has the rows below it."""
    titles = _column_names(header)
    layout, tails, unread = _by_name(titles, names)
    if layout.relation is None and len(tails) == 1 and not layout.lists:
        layout.relation = _find_relations(table, unread, names)
    if layout.relation is not None and (tails or layout.id is None):
        _complete_edges(layout, tails, unread)
    else:
        _complete_concepts(table, layout, titles, tails, unread)
        # Beside another relation, a cell too many may have pushed terms into the wrong column,
        # unless the header shows that each name spans several.
        spans = any(not titles[column] for column in layout.lists)
        layout.overflows &= spans or len(set(map(names.find, layout.lists.values()))) == 1
    if not layout.lists and layout.id is None:
        raise KbvecError(
            f"{table.place(header)}: cannot tell which columns hold the terms.",
            table.reading.file.remedy("To name them", "columns", "term,synonym"),
        )
    _check_unread(table, titles, unread)
    layout.plural = {c for c, name in layout.lists.items() if is_plural(titles[c] or name)}
    return layout


def _by_name(titles: list[str], names: RelationNames) -> tuple[Layout, list[int], list[int]]:
    """The columns whose name tells their use, those of second terms, and all the others."""
    layout, tails, unread = Layout(width=len(titles)), [], []
    roles = list(map(role_of, titles))
    for column, (title, role) in enumerate(zip(titles, roles, strict=True)):
        meaning = names.find(title or _untitled(column))
        if meaning == Meaning(IGNORE):
            continue
        if plain_name(title) == "source" and roles.count("term") > 1:
            unread.append(column)  # It says where a row came from.
        elif role in ("id", "term", "relation", "weight") and getattr(layout, role) is None:
            setattr(layout, role, column)
        elif role == "tail" and not names.is_mapped(title):
            tails.append(column)
        elif meaning:
            layout.lists[column] = title or _untitled(column)
        elif not title and column - 1 in layout.lists:
            layout.lists[column] = layout.lists[column - 1]
        else:
            unread.append(column)
    return layout, tails, unread


def _find_relations(table: Table, unread: list[int], names: RelationNames) -> int | None:
    """Take the column whose cells are all relations' names, whatever its own name is."""
    for column in unread:
        if all(names.find(row.cell(column)) for row in sampled(table.rows) if len(row.cells) > 1):
            unread.remove(column)
            return column
    return None


def _complete_edges(layout: Layout, tails: list[int], unread: list[int]) -> None:
    """With a column of relations, the ends are the first other columns, whatever their names."""
    free = [*tails, *sorted([*layout.lists, *unread])]
    if layout.term is None and len(free) > 1:
        layout.term = free.pop(1 if tails and len(free) > len(tails) else 0)
    layout.lists = {free.pop(0): LINKED} if free else {}
    unread[:] = free


def _complete_concepts(
    table: Table, layout: Layout, titles: list[str], tails: list[int], unread: list[int]
) -> None:
    """Without one, each column is a relation's. `concept,term` and `term1,term2,term3` group."""
    if len(tails) == 1 and not layout.lists:
        layout.lists = {tails[0]: LINKED}
    else:
        for column in tails:
            numbered = re.fullmatch(rf"{_NOUN}\d+", plain_name(titles[column]))
            layout.lists[column] = "synonym" if numbered else "related_to"
    if not layout.lists and layout.id is None:
        layout.lists = {column: "synonym" for column in unread if role_of(titles[column]) == "term"}
    unread[:] = [column for column in unread if column not in layout.lists]
    if layout.term is None and (layout.id is None or tails):
        named = [column for column in unread if role_of(titles[column]) != "remark"]
        if named:
            layout.term = named[0]
            unread.remove(layout.term)
        elif len(layout.lists) > 1 and not titles[min(layout.lists)].lower().endswith("s"):
            layout.term = min(layout.lists)
            del layout.lists[layout.term]
    if layout.term is not None and layout.id is None:
        if not layout.lists:
            unknown = [column for column in unread if role_of(titles[column]) != "remark"]
            layout.lists = {column: titles[column] for column in unknown}
            unread[:] = [column for column in unread if column not in unknown]
        if re.fullmatch(r"concept|canonical.*", plain_name(titles[layout.term])):
            layout.id = layout.term
            layout.term = None if holds_ids(table.rows, layout.id) else layout.term
    layout.overflows = (
        layout.weight is None and layout.lists.get(layout.width - 1, LINKED) != LINKED
    )


def _check_unread(table: Table, titles: list[str], unread: list[int]) -> None:
    """Refuse to pass over a column that may hold related terms, or say what a row means."""
    doubtful = []
    for column in unread:
        cells = {row.cell(column) for row in table.rows} - {""}
        if naming := sorted(filter(is_technical, (cell for cell in cells if len(cell) < 20))):
            title = titles[column]
            raise KbvecError(
                f"{table}: the column {title!r} says {naming[0]!r}, which may be what a row means.",
                table.reading.file.remedy("If it is", "columns", f"{title}=relation"),
                table.reading.file.remedy("If not", "columns", f"{title}=ignore"),
            )
        if role_of(titles[column]) in ("remark", "id") or plain_name(titles[column]) == "source":
            continue
        is_measure = all(parse_number(cell) is not None for cell in cells) and (
            len(cells) > _MOST_CODES or not plain_name(titles[column])
        )
        if cells and not is_measure:
            doubtful.append(titles[column] or _untitled(column))
    if doubtful:
        raise UnknownRelations(doubtful, str(table))
