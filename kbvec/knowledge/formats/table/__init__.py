"""Tables and workbooks: edges, concepts or lists of terms, with a header or without."""

from dataclasses import replace
from itertools import dropwhile, product

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.reading import Format, Reading
from kbvec.files.input.tables import TABLE_SETTINGS, Row, Table, read_tables
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context, Edges
from kbvec.knowledge.formats import signs
from kbvec.knowledge.formats.table.filters import filter_columns, filtered
from kbvec.knowledge.formats.table.headerless import headerless_layout
from kbvec.knowledge.formats.table.headers import header_layout, is_header
from kbvec.knowledge.formats.table.layouts import Layout
from kbvec.knowledge.formats.table.listing import has_commas
from kbvec.knowledge.formats.table.parts import check_one_part, check_one_table
from kbvec.knowledge.formats.table.rows import collect_edges
from kbvec.knowledge.names import RelationNames, name_of
from kbvec.languages import Language


def read(reading: Reading, context: Context) -> KnowledgeBase:
    tables = read_tables(reading)
    if all(len(row.cells) == 1 for table in tables for row in table.rows):
        cells = tables[0].column(0)
        for mark in "/，、":
            if 2 * sum(mark in cell for cell in cells) > len(cells):
                remedy = reading.file.remedy(f"To split at {mark}", "separator", mark)
                raise KbvecError(f"{reading} has one term on each row.", remedy)
    return read_rows(tables, context)


def read_rows(tables: list[Table], context: Context) -> KnowledgeBase:
    """The edges of a file's tables. Beside sheets with a header, one without holds notes."""
    edges = Edges(tables[0].reading)
    split = [_below_header(table, context.names) for table in tables]
    has_headers = any(header for header, _ in split)
    for table, (header, body) in zip(tables, split, strict=True):
        if has_headers and not header and not signs.named_relations(table.sheet):
            edges.reading.notices.append(
                f"{table}: skipped, since other sheets have a header and it has none."
            )
        elif body.rows:
            _read_table(table, header, body, context, edges)
    return edges.build(context, underscores_are_spaces=tables[0].separator == " ")


def _below_header(table: Table, names: RelationNames) -> tuple[Row | None, Table]:
    header, body = table.below_header(lambda row: is_header(row, table, names))
    if (header and header.number) or table.separator == " ":
        return header, body
    return header, replace(body, rows=list(dropwhile(lambda row: len(row.filled) < 2, body.rows)))


def _read_table(
    table: Table, header: Row | None, body: Table, context: Context, edges: Edges
) -> None:
    names = context.names
    first = header.number if header and header.number else body.rows[0].number
    titles = [row for row in table.rows[:100] if row.number < first]
    table.skip(titles, "as a title")
    check_one_table(header, body, names)
    filters = filter_columns(header)
    if header:
        _note_first_row(header, body)
        header, body = filtered(header, body, names)
        if not body.rows:
            return
    layout = header_layout(body, header, names) if header else headerless_layout(body, names)
    layout.filters = filters
    said = bool(header) and not layout.names_no_relation
    own = [] if table.sheet else signs.file_labels(table.reading)[:1]
    title = " ".join(cell for row in titles for cell in row.cells)
    named = signs.named_relations(title, table.sheet, *own, table.reading.name.stem)
    if layout.relation is None:
        check_one_part(table, body, _meant(layout, names) if said else _single(named), names)
    if table.reading.file.columns is None and layout.relation is None:
        if said:
            _check_header_agrees(body, layout, named, names)
        else:
            _settle_relation(body, layout, named, context.language)
    columns = ",".join(layout.names()) + (",…" if layout.overflows and not header else "")
    where = "no header, so " if header is None else ""
    table.note(f"{where}columns {columns}", assumed=not said and layout.relation is None)
    collect_edges(body, layout, names, edges)


def _note_first_row(header: Row, body: Table) -> None:
    """Stated columns replace only a header that kbvec knows. Any other is read as terms."""
    row = body.rows[0]
    if body.reading.file.columns and not header.number and len(row.filled) == len(header.cells):
        renames = ",".join(map("=".join, zip(row.filled, header.cells, strict=True)))
        place = f"{'row' if body.sheet else 'line'} {row.number}"
        body.note(f"{place} as data (if it is a header, state columns {renames})", assumed=True)


def _meant(layout: Layout, names: RelationNames) -> set[str]:
    """The relations of a header's columns, as `signs` calls them."""
    meanings = filter(None, map(names.find, layout.lists.values()))
    return signs.named_relations(" ".join(map(name_of, meanings))) or {"synonym"}


def _single(named: set[str]) -> set[str]:
    """The relation of rows without a header, if their labels name only one."""
    return named if len(named) == 1 else {"synonym"}


def _remedies(table: Table, layout: Layout, *relations: str) -> list[Remedy]:
    """The columns to state for each of these relations, and each meaning that commas may have."""
    listing = {c for c in layout.lists if any(map(has_commas, table.column(c)))}
    plurals = {"": listing}
    if listing - layout.plural and table.separator != ":":
        plurals[", with commas inside terms"] = set()
    remedies = []
    for relation, (detail, plural) in product(dict.fromkeys(relations), plurals.items()):
        stated = replace(layout, lists=dict.fromkeys(layout.lists, relation), plural=plural)
        purpose = f"For the relation {relation}{detail}"
        remedies.append(table.reading.file.remedy(purpose, "columns", ",".join(stated.names())))
    return remedies


def _check_header_agrees(
    table: Table, layout: Layout, named: set[str], names: RelationNames
) -> None:
    meanings = names.require(list(layout.lists.values()), str(table))
    if named == {"antonym"} and {meaning.relation for meaning in meanings} == {"synonym"}:
        raise KbvecError(
            f"{table}: its name or title speaks of antonyms, but its header makes them synonyms.",
            *_remedies(table, layout, "antonym", "synonym"),
        )


def _settle_relation(table: Table, layout: Layout, named: set[str], language: Language) -> None:
    """Pairs that are labelled as antonyms are that. Any other doubt is the user's to settle."""
    if named == {"antonym"} and layout.names_no_relation and not layout.overflows:
        layout.lists = dict.fromkeys(layout.lists, "antonym")
        return
    first, second = layout.term_columns[0], layout.term_columns[-1]
    pairs = ([row.cell(first), row.cell(second).partition(",")[0]] for row in table.rows)
    others = sorted(named - {"synonym", signs.UNSAID}) or ["antonym"]
    remedies = _remedies(table, layout, *others, "synonym")
    signs.check_synonyms(str(table), named, pairs, language, *remedies)


FORMAT = Format("table", "a table", lambda reading: True, read, (*TABLE_SETTINGS, "missing"))
