"""Cells that list several terms, and the commas that belong to one term."""

import re
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.tables import Table
from kbvec.knowledge.wordnet import wordnet

_MARK = re.compile(r"[;|\n；]")
# Terms hold these too. Those in 1,000, N,N-dimethylformamide, (a, b) and Apple, Inc. never list.
_COMMA = re.compile(
    r"(?:[,，、]| / )(?<!\d,(?=\d))"
    r"(?!(?<=[NOS\d'′],)(?:[NOS\d]+['′]*,){0,9}[NOS\d]+['′]*-)"
    r"(?![^()]{0,80}[\w.]\))(?! (?:(?:Inc|Ltd|LLC)\b|(?:Corp|Jr|Sr)\.))"
)
_SIGN = re.compile(r"[;|\n；、,，/]")
_ITEM = re.compile(r"""'((?:\\.|[^'\\])*)'(?!\w)|"((?:\\.|[^"\\])*)"|([^,\s][^,]*)""")
_BRACKETED = re.compile(r"""\[.*\]|\{.*\}|\((['"].*)?\)""", re.DOTALL)


def lists_in(
    table: Table, cells: list[str], terms: list[str], *, plural: bool, remedies: list[Remedy]
) -> dict[str, list[str]]:
    """The terms of each cell that is a list. `terms` has each row's own."""
    distinct = set(cells) - {""}
    bracketed = [cell for cell in distinct if cell[-1] in "]})" and _BRACKETED.fullmatch(cell)]
    if 2 * len(bracketed) > len(distinct):
        return {cell: _items(cell) for cell in bracketed}
    signed = list(filter(_SIGN.search, distinct))
    commas = any(map(has_commas, signed)) and _commas_list(table, cells, terms, plural, remedies)
    return {cell: split_list(cell, commas=commas) for cell in signed}


def has_commas(cell: str) -> bool:
    """Whether only commas, or slashes between spaces, may make `cell` a list."""
    return bool(_COMMA.search(cell)) and not _MARK.search(cell)


def split_list(cell: str, *, commas: bool) -> list[str]:
    terms = (_COMMA if commas and has_commas(cell) else _MARK).split(cell)
    return [term for term in map(str.strip, terms) if term]


def _items(cell: str) -> list[str]:
    """The words of a list as Python, JSON or Postgres writes it."""
    items = (
        re.sub(r"\\(.)", r"\1", single or double) or bare.strip()
        for single, double, bare in _ITEM.findall(cell[1:-1])
        if bare not in ("NULL", "null", "None", "nan")
    )
    return list(filter(None, items))


def _commas_list(
    table: Table, cells: list[str], terms: list[str], plural: bool, remedies: list[Remedy]
) -> bool:
    """Whether a column's commas stand between terms. If nothing shows it, the user must say."""
    stated = {name.rpartition("=")[2] for name in (table.reading.file.columns or "").split(",")}
    if stated - {"", "ignore", "keep", "drop"}:
        return plural
    marked = list(filter(_MARK.search, cells))
    if plural and not marked:
        return True
    doubtful = [(cell, term) for cell, term in zip(cells, terms, strict=True) if has_commas(cell)]
    if _are_synonyms([cell for cell, _ in doubtful]):
        table.reading.note("a cell with commas as a list", assumed=not plural)
        return True
    inverted = any(", " in term for term in terms) or any(
        _words(cell) == _words(term) for cell, term in doubtful
    )
    if inverted or (marked and not plural):
        return False
    cell = doubtful[0][0]
    row = next(row for row in table.rows if any(cell in other for other in row.cells))
    raise KbvecError(f"{table.place(row)}: {cell[:60]!r} may be one term, or a list.", *remedies)


def _words(text: str) -> list[str]:
    return sorted(re.findall(r"\w+", text.lower()))


def _are_synonyms(cells: list[str]) -> bool:
    """Whether WordNet finds two parts alike in most cells, and no other cell may be a name."""
    lists = [split_list(cell.lower(), commas=True)[:10] for cell in cells]
    lists = [[term.replace(" ", "_") for term in terms] for terms in lists]
    english = wordnet()
    words = pa.array([term for terms in lists for term in terms], pa.string())
    among = np.asarray(pc.is_in(english.senses["term"], words))
    between = among[english.column("head")] & among[english.column("tail")]
    edges = np.flatnonzero(between & english.mask("relation", ["synonym", "similar_to"]))
    alike = {(edge["head"], edge["tail"]) for edge in english.describe(edges).to_pylist()}
    parts = zip(cells, lists, strict=True)
    others = [cell for cell, terms in parts if alike.isdisjoint(combinations(terms, 2))]
    return 2 * len(others) < len(cells) and all(map(str.islower, others))
