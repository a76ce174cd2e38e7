"""What the text of a table's cells means: numbers, converted words and letter case."""

import math
import re
from collections.abc import Iterable

from kbvec.errors import KbvecError
from kbvec.files.input.tables import Row, Table

_NUMBER = re.compile(r"'?([-+−]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)")
_PERHAPS_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# What Excel writes to CSV for SEPT2 and for 2310009E13.
_CONVERTED = re.compile(rf"\d\d?-{_MONTH}(-\d\d)?|{_MONTH}-\d\d|\d[.,]\d+E\+\d\d")


def parse_number(cell: str) -> float | None:
    """A finite number with a decimal point or comma, or None. `nan` and `inf` are words."""
    if not (match := _NUMBER.fullmatch(cell)):
        return None
    value = float(match[1].replace(",", ".").replace("−", "-")) / (100 if match[2] else 1)
    return value if math.isfinite(value) else None


def read_numbers(table: Table, rows: list[Row], column: int, meaning: str) -> list[float | None]:
    """A column's numbers, with None for an empty cell. `meaning` names them in messages."""
    cells = [row.cell(column) for row in rows]
    values = {cell: parse_number(cell) for cell in dict.fromkeys(cells)}
    doubtful = {cell for cell in values if _PERHAPS_THOUSANDS.fullmatch(cell)}
    decimal_marks = {mark for cell in values.keys() - doubtful for mark in ".," if mark in cell}
    for cell, value in values.items():
        if cell and value is None:
            fault = "is not a number. Write it as 6.5 or 6,5, or delete the row"
        elif cell in doubtful and cell[-4] not in (decimal_marks or "."):
            fault = "may have a thousands separator. Write it without one, or add a fourth decimal"
        else:
            continue
        raise KbvecError(f"{table.place(rows[cells.index(cell)])}: the {meaning} {cell!r} {fault}.")
    return [values[cell] for cell in cells]


def check_unconverted(table: Table, words: Iterable[str]) -> None:
    """Refuse a word of `table` that a spreadsheet has turned into a date or a number."""
    converted = {
        word for word in set(words) if word in table.converted or _CONVERTED.fullmatch(word)
    }
    if not converted:
        return
    row, word = next((row, cell) for row in table.rows for cell in row.cells if cell in converted)
    place = (
        f"{table}, cell {table.converted[word]}" if word in table.converted else table.place(row)
    )
    raise KbvecError(
        f"{place}: {word} is a date or a rounded number, which a spreadsheet makes of words such "
        "as SEPT2. Format the column as text, and type the word again."
    )


def case_changes(firsts: list[str], seconds: list[str]) -> dict[str, str]:
    """The lower-case spelling of each word whose capitals are only its column's typography.

    Capitals stay where they set a word apart from the rest (ALL, Paris), and in a column of
    abbreviations beside what they stand for.
    """
    columns = [_cased(firsts), _cased(seconds)]
    if all(map(str.islower, columns[0] + columns[1])):
        return {}
    if _mostly_capitals(columns[0] + columns[1]):
        return {word: word.lower() for column in columns for word in column}
    # A spreadsheet rewrites the words true and false in capitals.
    changes = {word: word.lower() for word in {"TRUE", "FALSE"} & {*columns[0], *columns[1]}}
    for words, own, beside in zip(columns, (firsts, seconds), (seconds, firsts), strict=True):
        if _mostly_capitals(words) and _are_words(words) and not _abbreviates(own, beside):
            changes |= {word: word.lower() for word in words}
        if _mostly_initials(words if len(words) > 2 else columns[0] + columns[1]):
            changes = {word: _without_initials(word) for word in _ordinary(words)} | changes
    return changes


def _cased(words: Iterable[str]) -> list[str]:
    return [word for word in set(words) if word.islower() or word != word.lower()]


def _mostly_capitals(words: list[str]) -> bool:
    return sum(map(str.isupper, words)) > 0.95 * len(words)


def _ordinary(words: list[str]) -> list[str]:
    return [word for word in words if not word.isupper() or len(word) == 1]


def _mostly_initials(words: list[str]) -> bool:
    ordinary = _ordinary(words)
    return sum(word[0].isupper() for word in ordinary) > 0.8 * len(ordinary)


def _are_words(capitals: list[str]) -> bool:
    """Whether there are too many long ones for a list of acronyms."""
    return len(capitals) > 2 and 3 * sum(len(word) > 4 for word in capitals) >= len(capitals)


def _abbreviates(short: list[str], long: list[str]) -> bool:
    """Whether most rows pair a short word with a phrase, or with a longer word of its initial."""
    votes = sum(
        len(a) <= 7 and len(b) > len(a) + 2 and (" " in b or "_" in b or a[0] == b[0].upper())
        for a, b in zip(short, long, strict=True)
    )
    return 2 * votes >= len(short)


def _without_initials(term: str) -> str:
    """`HIV Infection` as `HIV infection`; `mRNA` and `McCoy` stay."""
    return re.sub(r"[^\W\d_]+", lambda run: run[0].lower() if run[0].istitle() else run[0], term)
