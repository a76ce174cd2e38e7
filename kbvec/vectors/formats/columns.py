"""Which columns of a table of vectors hold the words, and which the numbers."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kbvec.errors import KbvecError
from kbvec.files.input.reading import Reading
from kbvec.files.input.tables import plain_name, stated_renames
from kbvec.vectors.formats.batches import check_dimensions

_WORD_NAMES = re.compile(r"(head|key)?words?|tokens?|terms?|lemmas?|key|label|text|vocab(ulary)?")
_FRACTION = re.compile(r"[-+]?\d*[.,]\d")
_NOT_DIMENSIONS = re.compile(r"|id|index(level\d)?|unnamed\d|row|rank|count|freq(uency)?|ignore")


class Columns(NamedTuple):
    """`word` is None where there are only numbers. `numbers` may be one column of lists."""

    word: int | None
    numbers: list[int]


def names_words(name: str) -> bool:
    return bool(_WORD_NAMES.fullmatch(plain_name(name)))


def choose_columns(reading: Reading, names: list[str] | None, kinds: list[str]) -> Columns:
    """`kinds` has `text`, `number` or `list` for each column, and `names` any header."""
    names = _stated_names(reading, names, len(kinds))
    used = [c for c in range(len(kinds)) if not names or plain_name(names[c]) != "ignore"]
    text, numbers, lists = ([c for c in used if kinds[c] == k] for k in ("text", "number", "list"))
    named = [column for column in used if names and names_words(names[column])]
    words = [c for c in named if names and plain_name(names[c]) == "word"] or named or text
    if len(words) > 1 or len(lists) > 1:
        several = words if len(words) > 1 else lists
        example = f"{names[several[0]]}=ignore" if names else "ignore,word"
        raise KbvecError(
            f"{reading} has {len(several)} columns that may hold the "
            f"{'words' if len(words) > 1 else 'vectors'}.",
            reading.file.remedy("To leave one out", "columns", example),
        )
    numbers = lists or _dimensions(names, [column for column in numbers if column not in words])
    check_dimensions(reading, len(numbers))
    if names and (unread := [names[c] for c in used if c not in {*words, *numbers}]):
        reading.note(f"without the columns {', '.join(map(repr, unread[:8]))}")
    return Columns(words[0] if words else None, numbers)


def counts_among(rows: list[list[str]], numbers: Iterable[int]) -> list[int]:
    """The columns that look like ids or counts: whole numbers, beside more columns of fractions."""
    cells = {c: [row[c] for row in rows if c < len(row)] for c in numbers}
    whole = [c for c in cells if all(map(str.isdecimal, cells[c])) and {*cells[c]} - {"0", "1"}]
    fractions = sum(any(map(_FRACTION.match, column)) for column in cells.values())
    return whole if len(rows) > 1 and len(whole) < fractions == len(cells) - len(whole) else []


def refuse_counts(reading: Reading, names: list[str] | None, counts: list[int]) -> None:
    """Ask about such columns, unless the columns are stated."""
    if counts and reading.file.columns is None:
        own = [names[column] if names else str(column) for column in counts]
        raise KbvecError(
            f"{reading}: column {counts[0] + 1} has only whole numbers, as an id or a count does.",
            reading.file.remedy("To leave it out", "columns", ",".join(f"{n}=ignore" for n in own)),
            reading.file.remedy("If it is a dimension", "columns", f"{own[0]}={own[0]}"),
        )


def _stated_names(reading: Reading, names: list[str] | None, width: int) -> list[str] | None:
    """A stated header names the first columns. Any others keep their names, or are numbered."""
    if reading.file.columns is None:
        return names
    own = names or [str(column) for column in range(width)]
    if renames := stated_renames(reading):
        if unknown := renames.keys() - set(map(plain_name, own)):
            raise KbvecError(f"{reading} has no column {min(unknown)!r}.")
        return [renames.get(plain_name(name), name) for name in own]
    stated = reading.file.columns.split(",")[:width]
    return stated + own[len(stated) :]


def _dimensions(names: list[str] | None, numbers: list[int]) -> list[int]:
    """Less ids and counts. If most are named alike, as `d0, d1`, just those, by their names."""
    if not names:
        return numbers
    numbers = [c for c in numbers if not _NOT_DIMENSIONS.fullmatch(plain_name(names[c]))]
    shapes = [re.sub(r"\d+", "0", names[column]) for column in numbers]
    for shape, count in Counter(shapes).most_common(1):
        if count > 1:
            alike = [column for column, own in zip(numbers, shapes, strict=True) if own == shape]
            return sorted(alike, key=lambda column: (len(names[column]), names[column]))
    return numbers
