"""Edges from a user's own file: a table, a sheet of synonyms, a lexicon or Solr's rules."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

from kbvec.errors import KbvecError
from kbvec.files.cells import plain_name, read_numbers
from kbvec.files.tables import (
    Row,
    Table,
    is_named_table,
    is_workbook,
    read_lines,
    read_tables,
    split_lines,
)
from kbvec.knowledge.collecting import Edges
from kbvec.knowledge.layouts import Layout, is_header, named_layout, unnamed_layout
from kbvec.knowledge.names import Meaning, RelationNames
from kbvec.knowledge.solr import has_mappings, read_solr
from kbvec.progress import Progress

_LIST_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # but not the comma in 1,2-dichloroethane
_PREFERRED = re.compile(r"(non)?pref(erred)?(term|label)?|pt|main|primary|")
_LARGEST_WEIGHT = 1e30


def read_thesaurus(path: Path, names: RelationNames, progress: Progress) -> Edges:
    """The edges in any of the formats that docs/formats.md lists, but for ConceptNet's."""
    edges = Edges(path)
    if is_workbook(path):
        _read_tables(read_tables(path, progress=progress), names, edges)
        return edges
    lines = read_lines(path, progress=progress)
    first = next(filter(str.strip, lines), "")
    if re.match(r"\s*(<\?xml|<rdf|@prefix|format-version:|[\[{]\s*($|[\"{\[]))", first):
        raise KbvecError(
            f"{path} is JSON, XML, RDF or OBO, which kbvec does not read. "
            "Export it as a table with the header head,relation,tail."
        )
    if has_mappings(path, lines) or _is_solr(table := split_lines(path, lines), names):
        read_solr(lines, edges)
    else:
        _read_tables([table], names, edges)
    return edges


def _is_solr(table: Table, names: RelationNames) -> bool:
    """Whether a file of lines with commas is Solr's, with its escapes and `#comments`."""
    if table.separator != "," or is_named_table(table.path):
        return False
    if _below_header(table, names)[0]:
        return False
    layout = unnamed_layout(table, names)
    called_solr = bool(re.search("syn|solr", table.path.name, re.IGNORECASE))
    if layout is None:
        return called_solr or not _might_be_triples(table)
    return called_solr and (layout.relation, layout.weight, layout.id) == (None, None, None)


def _below_header(table: Table, names: RelationNames) -> tuple[Row | None, Table]:
    return table.below_header(lambda row: is_header(row, table, names))


def _read_tables(tables: list[Table], names: RelationNames, edges: Edges) -> None:
    split = [_below_header(table, names) for table in tables]
    for table, (header, body) in zip(tables, split, strict=True):
        if header:
            titles = [row for row in table.rows[:100] if row.number < header.number]
            edges.notices += table.skipped(titles, "as a title")
            _read_layout(body, named_layout(body, header, names), names, edges)
        elif any(other for other, _ in split):
            edges.notices.append(
                f"{table}: skipped, since other sheets have a header and it has none."
            )
        else:
            _read_unnamed(body, names, edges)


def _read_unnamed(table: Table, names: RelationNames, edges: Edges) -> None:
    if table.separator != " ":
        rows = list(dropwhile(lambda row: len(row.filled) < 2, table.rows))
        edges.notices += table.skipped(table.rows[: len(table.rows) - len(rows)], "as a title")
        table = replace(table, rows=rows)
    if layout := unnamed_layout(table, names):
        _read_layout(table, layout, names, edges)
    elif table.separator == " " or (table.separator == "\t" and not is_named_table(table.path)):
        for row in table.rows:
            edges.link(row.filled[0], row.filled[1:], "linked")
        edges.notices.append(f"{table}: read each line as a keyword and its related words.")
    elif _might_be_triples(table):
        raise KbvecError(
            f"{table.place(table.rows[0])}: every row has three cells, which may be synonyms or "
            "an edge with its relation. Add the header term,synonym,synonym or head,relation,tail, "
            "or name a Solr file synonyms.txt."
        )
    elif table.rows:
        for row in table.rows:
            edges.group(table.place(row), row.cells)
        edges.notices.append(f"{table} has no header, so the terms on each row are synonyms.")


def _might_be_triples(table: Table) -> bool:
    return {len(row.cells) for row in table.rows if len(row.cells) > 1} == {3}


def _read_layout(table: Table, layout: Layout, names: RelationNames, edges: Edges) -> None:
    edges.notices += layout.notices
    if layout.head is not None and layout.tail is not None:
        _read_edges(table, layout, (layout.head, layout.tail), edges)
    else:
        _read_concepts(table, layout, names, edges)


def _weights(table: Table, rows: list[Row], layout: Layout) -> list[float | None]:
    if layout.weight is None:
        return [None] * len(rows)
    weights = read_numbers(table, rows, layout.weight, "weight")
    for row, weight in zip(rows, weights, strict=True):
        if weight and not 1 / _LARGEST_WEIGHT <= weight <= _LARGEST_WEIGHT:
            raise KbvecError(
                f"{table.place(row)}: the weight {weight:g} is out of range. Use a number above 0, "
                "0 to drop the edge, or the relation antonym to push words apart."
            )
    return weights


def _read_edges(table: Table, layout: Layout, ends: tuple[int, int], edges: Edges) -> None:
    """One edge on each row."""
    head, tail = ends
    rows: list[Row] = []
    lone: list[Row] = []
    for row in table.rows:
        (rows if row.cell(tail) else lone).append(row)
        if len(row.cells) > layout.width:
            raise KbvecError(
                f"{table.place(row)} has {len(row.cells)} cells, and not {layout.width}. "
                "Put quotation marks around a term or a number that holds a comma."
            )
    edges.notices += table.skipped(lone, "for want of a second term")
    heads = _required(table, rows, head, "first term")
    relations = [layout.default_relation] * len(rows)
    if layout.relation is not None:
        relations = _required(table, rows, layout.relation, "relation")
    edges.extend(heads, [row.cells[tail] for row in rows], relations, _weights(table, rows, layout))


def _required(table: Table, rows: list[Row], column: int, meaning: str) -> list[str]:
    cells = [row.cell(column) for row in rows]
    if not all(cells):
        raise _missing(table, rows[cells.index("")], meaning)
    return cells


def _missing(table: Table, row: Row, meaning: str) -> KbvecError:
    return KbvecError(
        f"{table.place(row)}: the {meaning} is missing. Fill it in on every row, also where "
        "cells are merged, or delete the row."
    )


def _read_concepts(table: Table, layout: Layout, names: RelationNames, edges: Edges) -> None:
    """A term on each row, with lists under relations' names. Rows with one id are one concept."""
    meanings = names.require(list(layout.named.values()), str(table))
    synonyms = {c for c, m in zip(layout.named, meanings, strict=True) if m == Meaning("synonym")}
    groups: dict[str | int, list[tuple[Row, list[str], float | None]]] = defaultdict(list)
    lone = []
    for row, weight in zip(table.rows, _weights(table, table.rows, layout), strict=True):
        _check_kind_of_term(table, row, layout, names)
        lists = {column: _listed(table, row, layout, column) for column in layout.named}
        key = row.number if layout.id is None else row.cell(layout.id)
        terms = _own_terms(row, layout) + [t for c in lists if c in synonyms for t in lists[c]]
        if layout.head is not None and not row.cell(layout.head) and any(lists.values()):
            if layout.id in (None, layout.head):
                raise _missing(table, row, "term")
        elif not key and terms:
            key = row.number
        if not terms:
            continue
        for column in lists.keys() - synonyms:
            edges.link(terms[0], lists[column], layout.named[column], weight)
        groups[key].append((row, terms, weight))
    for members in groups.values():
        row = members[0][0]
        kept = [(terms, weight) for _, terms, weight in members if weight != 0 or len(members) == 1]
        weight = min((weight for _, weight in kept if weight is not None), default=None)
        edges.group(table.place(row), (term for terms, _ in kept for term in terms), weight)
        if len(members) == 1 and len(members[0][1]) == 1 and synonyms == layout.named.keys():
            lone.append(row)
    edges.notices += table.skipped(lone, "for want of a second term")


def _own_terms(row: Row, layout: Layout) -> list[str]:
    head = "" if layout.head is None else row.cell(layout.head)
    if not head:
        return []
    return [head] if layout.named else _split_list(head, commas=False)


def _check_kind_of_term(table: Table, row: Row, layout: Layout, names: RelationNames) -> None:
    """Under one id, a column such as `type` may mark terms that are not synonyms."""
    kind = "" if layout.relation is None else row.cell(layout.relation)
    if not _PREFERRED.fullmatch(plain_name(kind)) and (
        names.require([kind], str(table)) != [Meaning("synonym")]
    ):
        raise KbvecError(
            f"{table.place(row)}: terms under one id are synonyms, but this one is marked "
            f"{kind!r}. List such edges in a table with the header head,relation,tail."
        )


def _listed(table: Table, row: Row, layout: Layout, column: int) -> list[str]:
    """The terms in a named column's cell. The last column takes any further cells too."""
    cells = row.cells[column : None if column == layout.width - 1 else column + 1]
    if layout.weight is not None and len(row.cells) > layout.width:
        raise KbvecError(
            f"{table.place(row)} has more cells than the header. Put quotation marks around a "
            "list or a number that holds a comma."
        )
    plural = plain_name(layout.named[column].replace("(s)", "s")).endswith("s")
    return [term for cell in cells for term in _split_list(cell, commas=plural)]


def _split_list(cell: str, *, commas: bool) -> list[str]:
    terms = re.split(r"[;|\n]", cell)
    if commas and len(terms) == 1:
        terms = _LIST_COMMA.split(cell)
    return [term.strip() for term in terms if term.strip()]
