"""The terms in a column's cells, which may be lists, placeholders or a relation's name."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, filterfalse

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.cells import check_unconverted
from kbvec.files.input.tables import Table
from kbvec.knowledge.formats.table.headerless import as_terms
from kbvec.knowledge.formats.table.layouts import Layout
from kbvec.knowledge.formats.table.listing import lists_in
from kbvec.knowledge.formats.typed import untagged
from kbvec.knowledge.names import is_technical

_PLACEHOLDER = re.compile(
    r"[-–—?.…/∅]+|#?n/a|n\.a\.?|<na>|\\n|[(\[<](none|blank|empty|null|n/?a)[)\]>]|\[\]"
    r"|#(ref!|value!|name\?|div/0!|null!|num!)|(no|without) (syn|ant)onyms?( found)?",
    re.IGNORECASE,
)
# Ordinary words that people and programs also put in a gap.
_FILLERS = frozenset(
    "none null nan na nil no nothing unknown missing empty blank undefined tbd todo x 0 false "
    "ditto dito idem keine kein aucun aucune ninguno ninguna nessuno nenhum geen brak нет".split()
) | {"not applicable", "not available", "not found"}
# These are so seldom terms that one is enough for a doubt.
_REMARKS = frozenset(
    "\"|''|“|”|„|〃|-\"-|see above|see below|as above|same as above|siehe oben|s.o."
    "|voir ci-dessus|k.a.|k. a.|keine angabe|entfällt|n.v.t.|s/o|n/d|n.d.|t.b.d.".split("|")
)


def without_placeholders(table: Table, cells: list[str]) -> list[str]:
    """The cells, with `N/A` and the like, and the file's stated `missing` words, made empty."""
    stated = {word.strip().lower() for word in (table.reading.file.missing or "").split(",")}
    gaps = set(filter(_PLACEHOLDER.fullmatch, filterfalse(str.isalpha, cells)))
    if table.reading.file.missing:
        gaps |= {cell for cell in set(cells) if cell and cell.lower() in stated}
    for gap in sorted(gaps):
        table.reading.note(f"{gap!r} as an empty cell")
    return ["" if cell in gaps else cell for cell in cells] if gaps else cells


def listed_terms(
    table: Table, cells: list[str], terms: list[str], *, plural: bool, remedies: list[Remedy]
) -> list[list[str]]:
    """Each cell's terms. `remedies` settle whether commas list them, should that be in doubt."""
    cells = without_placeholders(table, cells)
    _check_no_filler(table, cells, terms)
    lists = lists_in(table, cells, terms, plural=plural, remedies=remedies)
    lists = {cell: [cell] for cell in cells if cell.endswith((")", "]"))} | lists
    lists = {cell: bare_terms(listed) for cell, listed in lists.items()}
    return [lists.get(cell, [cell]) if cell else [] for cell in cells]


def bare_terms(listed: list[str]) -> list[str]:
    """A list less its placeholders, and its terms less their parts of speech."""
    return [untagged(term) for term in listed if not _PLACEHOLDER.fullmatch(term)]


def _check_no_filler(table: Table, cells: list[str], terms: list[str]) -> None:
    """Refuse a word such as `none` among a column's commonest cells, unless gaps are stated."""
    file = table.reading.file
    counts = Counter(map(str.lower, filter(None, cells)))
    most = max(counts.values(), default=0)
    often = [word for word in _FILLERS if counts[word] >= max(2, most / 2, len(cells) / 1000)]
    # A word with a row of its own is a term, unless nothing is as common.
    fillers = sorted(word for word in often if counts[word] == most or word not in terms)
    if fillers and file.missing is None:
        raise KbvecError(
            f"{table}: {fillers[0]!r} fills {counts[fillers[0]]:,} cells of a column. It may be a "
            "term, or stand for an empty cell.",
            file.remedy("For an empty cell", "missing", ",".join(fillers)),
            file.remedy("For a term", "missing", "N/A"),
        )


def check_terms(
    table: Table, layout: Layout, terms: list[str], lists: Iterable[list[list[str]]]
) -> None:
    """Refuse a date, a remark, or a relation's name such as `antonym`, where a term belongs."""
    file = table.reading.file
    counts = Counter(chain(terms, *(chain.from_iterable(column) for column in lists)))
    check_unconverted(table, filterfalse(str.isalpha, counts))
    remarks = sorted(_REMARKS.intersection(map(str.lower, counts)))
    if remarks and file.missing is None and table.separator != " ":
        raise KbvecError(
            f"{table}: {remarks[0]!r} may be a term, or stand for an empty cell. If it stands for "
            "another cell, copy that in.",
            file.remedy("For an empty cell", "missing", ",".join(remarks)),
            file.remedy("For a term", "missing", "N/A"),
        )
    naming = {term: count for term, count in counts.most_common(100) if is_technical(term)}
    if file.columns is None and 10 * sum(naming.values()) > len(terms):
        name = next(iter(naming))
        raise KbvecError(
            f"{table}: {name!r} stands among the terms, and may be what a row means. If so, each "
            "row needs its own term, as under the header head,relation,tail.",
            *_naming_remedies(table, layout, name),
        )


def _naming_remedies(table: Table, layout: Layout, name: str) -> list[Remedy]:
    """None for an outline, where a term stands alone and its relations lead the lines below."""
    widths = {len(row.cells) for row in table.rows}
    if 1 in widths and sum(map(is_technical, table.column(0))) > 1:
        return []
    remedies = [as_terms(table, "If it is a term", ",".join(layout.names()))]
    if widths == {3}:
        columns = ["head", "tail"]
        position = max(range(3), key=lambda column: table.column(column).count(name))
        columns.insert(position, "relation")
        remedies.append(table.reading.file.remedy("For a relation", "columns", ",".join(columns)))
    return remedies
