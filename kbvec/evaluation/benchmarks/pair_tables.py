"""Find the two words and the rating in a table's rows."""

import re
from itertools import pairwise

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Pair
from kbvec.files.input.cells import check_unconverted, parse_number, read_numbers
from kbvec.files.input.tables import TITLE_ROWS, Row, Table, plain_name

_WORD = re.compile(
    r"(word|term|w|lemma|token|concept)(\d|[ab]|one|two)?|(first|second)(word|term)?"
)
# The likeliest names first: a file may have each rater's score and also their mean.
_RATINGS = [
    re.compile(r"simlex(999)?|(human)?(mean|average|avg|gold)(score|rating|similarity)?"),
    re.compile(r"(human|similarity|sim|relatedness)?(score|rating|similarity|sim|relatedness)"),
]
_FAULTY = re.compile(r"\d.*|\D*\d[.,]\d+|#.+|n/?a|nan|inf|null|none|[-–?]+", re.IGNORECASE)
_SUMMARY = re.compile(r"(grand)?total|sum|mean|average|count")
# A part of speech, a code of one letter, or a mark that is typed between the words.
_TAG = re.compile(r"[a-z]|\W+|noun|verb|adj(ective)?|adv(erb)?|nn|vb|jj|rb", re.IGNORECASE)
_WIDEST = 1000
_ADVICE = "Give each row two words and a rating, under a header such as word1,word2,score."


def pairs_in(table: Table) -> list[Pair]:
    """The rated pairs, in order and as they are typed."""
    header, rows = _header_and_rows(table)
    first, second, rating = _columns(table, header, rows)
    check_unconverted(table, (row.cell(column) for row in rows for column in (first, second)))
    ratings = read_numbers(table, rows, rating, "rating")
    pairs = []
    marks = ":=," if table.separator == " " else ""
    for row, value in zip(rows, ratings, strict=True):
        if value is None or not row.cell(first) or not row.cell(second):
            lacking = "the rating" if value is None else "a word"
            raise KbvecError(
                f"{table.place(row)}: {lacking} is missing. Add it, or delete the row."
            )
        if table.separator == "," and _is_split_number(header, row, rating):
            raise KbvecError(
                f"{table.place(row)}: the comma in {row.cells[rating]},{row.cells[rating + 1]} "
                "may be a decimal mark or a separator. Use decimal points, or name every column."
            )
        one, other = (" ".join(row.cells[column].split()) for column in (first, second))
        pairs.append(Pair(one.rstrip(marks) or one, other.rstrip(marks) or other, value))
    titles = [_title(header, column) for column in (first, second, rating)]
    table.note("words in {} and {}, and ratings in {}".format(*titles))
    return pairs


def _title(header: Row | None, column: int) -> str:
    return repr(header.cell(column)) if header and header.cell(column) else f"column {column + 1}"


def _is_rated(row: Row) -> bool:
    """Whether the row has two cells and a number after them, one of the two at least a word."""
    numeric = [parse_number(cell) is not None for cell in row.filled]
    return any(numeric[2:]) and not all(numeric[:-1])


def _names_words(row: Row) -> bool:
    return sum(bool(_WORD.fullmatch(plain_name(cell))) for cell in row.cells) > 1 and (
        not _is_rated(row) or any(map(_rating_rank, row.cells))
    )


def _rating_rank(name: str) -> int:
    """Higher for a likelier name of the rating's column, and 0 for any other name."""
    matches = [bool(pattern.fullmatch(plain_name(name))) for pattern in _RATINGS]
    return len(matches) - matches.index(True) if any(matches) else 0


def _header_and_rows(table: Table) -> tuple[Row | None, list[Row]]:
    header, body = table.below_header(lambda row: len(row.filled) > 2 and _names_words(row))
    rows = list(body.rows)
    left_out = []
    if not header:
        start = next(
            (i for i, row in enumerate(rows[:TITLE_ROWS]) if _starts_data(row, rows)), None
        )
        if start is None:
            raise KbvecError(f"{table} has no rated pairs. {_ADVICE}")
        left_out, rows = rows[:start], rows[start:]
        if left_out and len(left_out[-1].filled) > 2 and table.separator != " ":
            header = left_out[-1]
            rows = [row for row in rows if row.cells != header.cells]
            if any(map(_rating_rank, header.cells)):
                left_out.pop()
    elif not header.number:
        left_out = _replaced_header(rows)
        rows = rows[len(left_out) :]
    while rows and _is_footer(rows[-1]):
        left_out.append(rows.pop())
    if not rows:
        raise KbvecError(f"{table} has no rated pairs. {_ADVICE}")
    table.skip(left_out, "as a title, header or footer")
    return header, rows


def _replaced_header(rows: list[Row]) -> list[Row]:
    """The file's own header and any titles, for stated columns: a first full row with no number."""
    for position, row in enumerate(rows[:TITLE_ROWS]):
        if len(row.cells) >= len(rows[len(rows) * 2 // 3].cells):
            has_number = any(parse_number(cell) is not None for cell in row.cells)
            return [] if has_number or _FAULTY.fullmatch(row.cells[-1]) else rows[: position + 1]
    return []


def _starts_data(row: Row, rows: list[Row]) -> bool:
    """Whether `row` is a pair, perhaps with a faulty rating, and not a title with a number."""
    typical = rows[len(rows) * 2 // 3]
    if _is_rated(typical) and len(row.cells) != len(typical.cells) and len(row.cells) > 3:
        return row.cells[0].islower() and parse_number(row.cells[-1]) is not None
    if len(row.cells) == 2 == len(typical.cells) - 1:
        return all(cell.isalpha() and cell.islower() for cell in row.cells)
    return _is_rated(row) or (len(row.cells) == 3 and bool(_FAULTY.fullmatch(row.cells[2])))


def _is_footer(row: Row) -> bool:
    words = [cell for cell in row.filled if parse_number(cell) is None]
    if len(words) != 1:
        return not words
    alone = len(row.filled) == 1 and not re.fullmatch(r"([^\s,;]+[\s,;]+){2}[\d.,]+", words[0])
    return alone or bool(_SUMMARY.fullmatch(plain_name(words[0])))


def _columns(table: Table, header: Row | None, rows: list[Row]) -> tuple[int, int, int]:
    """The positions of the two words and of the rating: by name, or else by what they hold."""
    names = header.cells if header else []
    numeric: list[int] = []
    text: list[int] = []
    sample = rows[:200]
    for column in range(min(_WIDEST, max(len(row.cells) for row in sample))):
        cells = [cell for row in sample if (cell := row.cell(column))]
        if 2 * len(cells) >= len(sample):
            numbers = sum(parse_number(cell) is not None for cell in cells)
            (numeric if 2 * numbers >= len(cells) else text).append(column)
    named = [column for column, name in enumerate(names) if _WORD.fullmatch(plain_name(name))]
    ignored = {column for column, name in enumerate(names) if plain_name(name) == "ignore"}
    text, numeric = ([c for c in found if c not in ignored] for found in (text, numeric))
    words = _likeliest_words(named if len(named) > 1 else text, numeric, header, sample)
    if len(words) < 2:
        raise KbvecError(f"{table} has no two columns of words. {_ADVICE}")
    ranks = [0 if column in words else _rating_rank(name) for column, name in enumerate(names)]
    if any(ranks):
        candidates = [column for column, rank in enumerate(ranks) if rank == max(ranks)]
    else:
        candidates = [column for column in numeric if column > words[1]]
    if len(candidates) != 1:
        cause = "several columns of numbers, or a decimal comma" if candidates else "no rating"
        raise KbvecError(
            f"{table.place(rows[0])} has {cause}. Use decimal points where commas separate "
            "the columns.",
            table.reading.file.remedy("To name the columns", "columns", "word1,word2,ignore,score"),
        )
    if len(words) > 2:
        raise _which_words(table, rows[0], words, candidates[0])
    return words[0], words[1], candidates[0]


def _likeliest_words(
    columns: list[int], numeric: list[int], header: Row | None, rows: list[Row]
) -> list[int]:
    """Of more than two columns, those that are no tags, are numbered, and precede a number."""
    signs = [
        {c for c in columns if not all(_TAG.fullmatch(row.cell(c) or "-") for row in rows)},
        {c for c in columns if header and plain_name(header.cell(c)).endswith(("1", "2"))},
        {c for c in columns if c < max(numeric, default=0)},
    ]
    for sign in signs:
        if len(kept := [column for column in columns if column in sign]) > 1:
            columns = kept
    return columns


def _which_words(table: Table, row: Row, words: list[int], rating: int) -> KbvecError:
    remedies = []
    for first, second in pairwise(words[:5]):
        names = {first: "word1", second: "word2", rating: "score"}
        columns = ",".join(names.get(column, "ignore") for column in range(max(names) + 1))
        purpose = f"For {row.cell(first)!r} and {row.cell(second)!r}"
        remedies.append(table.reading.file.remedy(purpose, "columns", columns))
    return KbvecError(f"{table.place(row)} has {len(words)} columns of words.", *remedies)


def _is_split_number(header: Row | None, row: Row, rating: int) -> bool:
    """Whether a decimal comma, unquoted, has pushed the rating's decimals into the next cell."""
    overflows = len(row.cells) > (len(header.cells) if header else rating + 1)
    return overflows and row.cell(rating + 1).isdigit() and "." not in row.cells[rating]
