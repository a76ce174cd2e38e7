"""From a table's rows to edges, once its layout is known."""

import re
from collections import defaultdict
from dataclasses import replace

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.cells import read_numbers
from kbvec.files.input.tables import Row, Table, plain_name
from kbvec.knowledge.collecting import Edges
from kbvec.knowledge.formats.table import terms as cells
from kbvec.knowledge.formats.table.layouts import Layout
from kbvec.knowledge.formats.table.listing import split_list
from kbvec.knowledge.formats.typed import untagged
from kbvec.knowledge.names import IGNORE, Meaning, RelationNames, name_of

_PREFERRED = re.compile(r"(non)?pref(erred)?(term|label)?|pt|main|primary|")
_LARGEST_WEIGHT = 1e30
_SYNONYM = Meaning("synonym")


def collect_edges(table: Table, layout: Layout, names: RelationNames, edges: Edges) -> None:
    """Link each row's term to those that it lists, and make each concept's terms synonyms."""
    _check_widths(table, layout)
    terms = _terms(table, layout)
    meanings = names.require(list(layout.lists.values()), str(table))
    lists = _lists(table, layout, terms, _comma_remedies(table, layout, meanings))
    cells.check_terms(table, layout, terms, lists.values())
    weights = _weights(table, layout)
    synonyms = [lists[c] for c, m in zip(layout.lists, meanings, strict=True) if m == _SYNONYM]
    concepts = _concepts(table, layout, names, terms, synonyms)
    for column, meaning in zip(layout.lists, meanings, strict=True):
        if meaning not in (_SYNONYM, Meaning(IGNORE)):
            _link(table, layout, column, concepts, lists[column], weights, edges)
    _group(table, layout, concepts, weights, edges)
    if layout.id is None:
        listing = map(any, zip(*lists.values(), strict=True))
        lone = [row for row, lists_any in zip(table.rows, listing, strict=True) if not lists_any]
        table.skip(lone, "for want of a second term")


def _check_widths(table: Table, layout: Layout) -> None:
    last_is_read = layout.width - 1 in (*layout.term_columns, layout.relation, layout.weight)
    if layout.overflows or not (last_is_read or layout.is_edges or len(layout.lists) > 1):
        return
    for row in table.rows:
        if len(row.cells) > layout.width:
            raise KbvecError(
                f"{table.place(row)} has {len(row.cells)} cells, and not {layout.width}. "
                "Put quotation marks around a term, a list or a number that holds a comma."
            )


def _terms(table: Table, layout: Layout) -> list[str]:
    if layout.term is None:
        return [""] * len(table.rows)
    terms = cells.without_placeholders(table, table.column(layout.term))
    return [untagged(term) if term.endswith((")", "]")) else term for term in terms]


def _comma_remedies(table: Table, layout: Layout, meanings: list[Meaning]) -> list[Remedy]:
    """The columns under singular names, which keep commas, and under plural ones."""
    lists = dict(zip(layout.lists, map(name_of, meanings), strict=True))
    return [
        table.reading.file.remedy(
            purpose, "columns", ",".join(replace(layout, lists=lists, plural=plural).names())
        )
        for purpose, plural in (("For one term", set()), ("For a list", set(lists)))
    ]


def _lists(
    table: Table, layout: Layout, terms: list[str], remedies: list[Remedy]
) -> dict[int, list[list[str]]]:
    """For each column of `layout.lists`, each row's terms."""
    lists = {}
    for column in layout.lists:
        if table.separator == " ":  # A lexicon's words hold no lists, and may be punctuation.
            end = None if layout.overflows else column + 1
            lists[column] = [row.cells[column:end] for row in table.rows]
            continue
        plural = column in layout.plural or table.separator == ":"
        if column == layout.width - 1 and any(len(r.cells) > layout.width for r in table.rows):
            lists[column] = _overflowing(table, column, terms, plural, remedies)
        else:
            lists[column] = cells.listed_terms(
                table, table.column(column), terms, plural=plural, remedies=remedies
            )
    return lists


def _overflowing(
    table: Table, column: int, terms: list[str], plural: bool, remedies: list[Remedy]
) -> list[list[str]]:
    """The terms of `column` and of all the cells after it."""
    places = [(at, cell) for at, row in enumerate(table.rows) for cell in row.cells[column:]]
    beside = [terms[at] for at, _ in places]
    found = cells.listed_terms(
        table, [cell for _, cell in places], beside, plural=plural, remedies=remedies
    )
    lists: list[list[str]] = [[] for _ in table.rows]
    for (at, _), listed in zip(places, found, strict=True):
        lists[at] += listed
    return lists


def _weights(table: Table, layout: Layout) -> list[float | None]:
    if layout.weight is None:
        return [None] * len(table.rows)
    weights = read_numbers(table, table.rows, layout.weight, "weight")
    for row, weight in zip(table.rows, weights, strict=True):
        if weight and not 1 / _LARGEST_WEIGHT <= weight <= _LARGEST_WEIGHT:
            raise KbvecError(
                f"{table.place(row)}: the weight {weight:g} is out of range. Use a number above 0, "
                "0 to drop the edge, or the relation antonym to push words apart."
            )
    return weights


def _missing(table: Table, row: Row, meaning: str) -> KbvecError:
    return KbvecError(
        f"{table.place(row)}: the {meaning} is missing. Fill it in, or delete the row."
    )


def _concepts(
    table: Table,
    layout: Layout,
    names: RelationNames,
    terms: list[str],
    synonyms: list[list[list[str]]],
) -> list[list[str]]:
    """Each row's own term, and then its synonyms."""
    if layout.lists:
        concepts = [[term] if term else [] for term in terms]
    else:
        concepts = [cells.bare_terms(split_list(term, commas=False)) for term in terms]
        _check_kinds(table, layout, names)
    needs_term = layout.term is not None and layout.id in (None, layout.term)
    for column in synonyms:
        for row, term, concept, listed in zip(table.rows, terms, concepts, column, strict=True):
            if term or not needs_term:
                concept += listed
            elif listed and not row.cell(layout.term or 0):
                raise _missing(table, row, "term")
    return concepts


def _check_kinds(table: Table, layout: Layout, names: RelationNames) -> None:
    """Under one id, a column such as `type` may mark terms that are not synonyms."""
    if layout.relation is None:
        return
    for kind, row in {row.cell(layout.relation): row for row in reversed(table.rows)}.items():
        if not _PREFERRED.fullmatch(plain_name(kind)) and (
            names.require([kind], str(table)) != [_SYNONYM]
        ):
            raise KbvecError(
                f"{table.place(row)}: terms under one id are synonyms, but this one is marked "
                f"{kind!r}. List such edges in a table with the header head,relation,tail."
            )


def _link(
    table: Table,
    layout: Layout,
    column: int,
    concepts: list[list[str]],
    lists: list[list[str]],
    weights: list[float | None],
    edges: Edges,
) -> None:
    """An edge from each row's first term to each term that `column` lists."""
    relations = [layout.lists[column]] * len(lists)
    if layout.relation is not None:
        relations = table.column(layout.relation)
    rows = [at for at, tails in enumerate(lists) if tails]
    for at in (at for at in rows if not (relations[at] and concepts[at])):
        if not relations[at]:
            raise _missing(table, table.rows[at], "relation")
        if not table.rows[at].cell(layout.term or 0):
            raise _missing(table, table.rows[at], "term")
    each = [at for at in rows if concepts[at] for _ in lists[at]]
    edges.extend(
        [concepts[at][0] for at in each],
        [tail for at in rows if concepts[at] for tail in lists[at]],
        [relations[at] for at in each],
        [weights[at] for at in each],
    )


def _group(
    table: Table,
    layout: Layout,
    concepts: list[list[str]],
    weights: list[float | None],
    edges: Edges,
) -> None:
    """Rows with one id are one concept, which weighs as the lightest of them."""
    groups: dict[str | int, list[int]] = defaultdict(list)
    if layout.id is not None and not layout.is_edges:
        for at, key in enumerate(table.column(layout.id)):
            groups[key or at].append(at)
    else:
        groups = {at: [at] for at, concept in enumerate(concepts) if len(concept) > 2}
        pairs = [at for at, concept in enumerate(concepts) if len(concept) == 2]
        heads, tails = ([concepts[at][end] for at in pairs] for end in (0, 1))
        edges.extend(heads, tails, ["synonym"] * len(pairs), [weights[at] for at in pairs])
    for members in groups.values():
        kept = [at for at in members if weights[at] != 0 or len(members) == 1]
        weight = min((each for at in kept if (each := weights[at]) is not None), default=None)
        terms = (term for at in kept for term in concepts[at])
        edges.group(table.place(table.rows[members[0]]), terms, weight)
