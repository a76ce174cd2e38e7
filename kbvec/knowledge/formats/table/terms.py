"""The terms in a column's cells, which may be lists, placeholders or a relation's name."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from kbvec.errors import KbvecError
from kbvec.files.input.cells import check_unconverted
from kbvec.files.input.tables import Table
from kbvec.knowledge.names import is_technical

_LIST_MARK = re.compile(r"[;|\n]")
_LIST_COMMA = re.compile(r"(?<!\d),|,(?!\d)")  # but not the comma in 1,2-dichloroethane
_PLACEHOLDER = re.compile(
    r"[-–—?.…/∅]+|#?n/a|n\.a\.?|<na>|\\n|[(\[<](none|blank|empty|null|n/?a)[)\]>]|\[\]"
    r"|#(ref!|value!|name\?|div/0!|null!|num!)|(no|without) (syn|ant)onyms?( found)?",
    re.IGNORECASE,
)
# Ordinary words that people and programs also put in a gap.
_FILLERS = frozenset(
    "none null nan na nil no nothing unknown missing empty blank undefined tbd todo x 0 false "
    "keine kein aucun aucune ninguno ninguna nessuno nenhum geen brak нет".split()
) | {"not applicable", "not available", "not found"}


def without_placeholders(table: Table, cells: list[str]) -> list[str]:
    """The cells, with `N/A` and the like, and the file's stated `missing` words, made empty."""
    stated = {word.strip().lower() for word in (table.reading.file.missing or "").split(",")}
    gaps = {c for c in set(cells) if c and (_PLACEHOLDER.fullmatch(c) or c.lower() in stated)}
    for gap in sorted(gaps):
        table.reading.note(f"{gap!r} as an empty cell")
    return ["" if cell in gaps else cell for cell in cells] if gaps else cells


def listed_terms(
    table: Table, cells: list[str], *, commas: bool, terms: list[str]
) -> list[list[str]]:
    """Each cell's terms. `commas` says that they list terms; if not, the rows' `terms` decide."""
    cells = without_placeholders(table, cells)
    _check_no_filler(table, cells, terms)
    marked = {cell for cell in set(cells) if _LIST_MARK.search(cell) or _LIST_COMMA.search(cell)}
    has_commas = any(map(_LIST_COMMA.search, marked))
    if has_commas and not commas and not _commas_are_in_terms(table, cells, terms):
        table.reading.note("a cell with commas as a list", assumed=True)
        commas = True
    return [split_list(c, commas=commas) if c in marked else [c] if c else [] for c in cells]


def split_list(cell: str, *, commas: bool) -> list[str]:
    terms = _LIST_MARK.split(cell)
    if commas and len(terms) == 1:
        terms = _LIST_COMMA.split(cell)
    return [term for term in map(str.strip, terms) if term and not _PLACEHOLDER.fullmatch(term)]


def _commas_are_in_terms(table: Table, cells: list[str], terms: list[str]) -> bool:
    """Whether the file lists in another way, or has inverted terms such as `Leukemia, acute`."""

    def words(text: str) -> list[str]:
        return sorted(re.findall(r"\w+", text.lower()))

    return (
        table.reading.file.columns is not None
        or any(map(_LIST_MARK.search, cells))
        or any(", " in term for term in terms)
        or any(words(c) == words(term) for c, term in zip(cells, terms, strict=True) if "," in c)
    )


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


def check_terms(table: Table, terms: list[str], lists: Iterable[list[list[str]]]) -> None:
    """Refuse a date, or a relation's name such as `antonym`, where a term belongs."""
    counts = Counter(chain(terms, *(chain.from_iterable(column) for column in lists)))
    check_unconverted(table, counts)
    naming = {term: count for term, count in counts.most_common(100) if is_technical(term)}
    if table.reading.file.columns is None and 10 * sum(naming.values()) > len(terms):
        raise KbvecError(
            f"{table}: {next(iter(naming))!r} stands among the terms, and may be what a row means.",
            table.reading.file.remedy("To name each column", "columns", "head,tail,relation"),
        )
