"""Questions as rows: a keyword, its options and the answer."""

import re
from collections import defaultdict
from itertools import dropwhile

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Question
from kbvec.evaluation.benchmarks.question_lines import (
    checked,
    find_answer,
    split_options,
    stem_keyword,
    without_labels,
)
from kbvec.files.input.tables import Row, Table, plain_name

_ROLES = {
    "keyword": r"(key|target|head|question)?word|target|term|cue",
    "stem": r"question(text)?|stem|prompt",
    "answer": r"(correct|right|gold)?answer(key|letter|index|number|word)?|key|solution|gold|label"
    r"|correct(option|choice|word)?|synonym",
    "option": r"(option|opt|choice|candidate|alternative)s?([a-z]|\d+)?|[a-h1-9]|answer([a-h]|\d)",
    "distractor": r"(distractor|wrong|incorrect|foil)(answer)?s?([a-z]|\d+)?",
}
_NO_OPTION = re.compile(r"[-–—]*|#?n/a", re.IGNORECASE)
_ADVICE = "Lay the columns out as keyword,A,B,C,D,answer."


def questions_in(table: Table) -> list[Question]:
    """The questions, in order and as they are typed."""
    is_stated = table.reading.file.columns is not None
    header, body = table.below_header(
        lambda row: _is_header(row) or (is_stated and _counts_options(row))
    )
    rows = list(dropwhile(_is_remark, body.rows))
    while rows and _is_remark(rows[-1]):
        rows.pop()
    if not rows:
        raise KbvecError(f"{table} has no questions. {_ADVICE}")
    remarks = [row for row in body.rows if not rows[0].number <= row.number <= rows[-1].number]
    table.skip(remarks, "as a title or footer")
    roles = _roles(header) if header else None
    numbered = all(row.cells[0].rstrip(".").isdigit() for row in rows)
    parts = [_named(row, roles) if roles else _unnamed(row.filled[numbered:]) for row in rows]
    positions = _answer_positions(table, rows, parts)
    table.note(
        "columns by their names" if header else "a keyword, options and the answer on each row"
    )
    return [
        checked(table.place(row), keyword, options, position)
        for row, (keyword, options, _), position in zip(rows, parts, positions, strict=True)
    ]


def _is_remark(row: Row) -> bool:
    return len(row.filled) < 3


def _roles(header: Row) -> dict[str, list[int]]:
    """The columns of each role. Unnamed columns after a column of options are options too."""
    roles = defaultdict(list)
    role = None
    for column, name in enumerate(map(plain_name, header.cells)):
        if name or role != "option":
            role = next((r for r, names in _ROLES.items() if re.fullmatch(names, name)), None)
        if role:
            roles[role].append(column)
    # An answer's letter refers to the option of that name, wherever its column stands.
    names = [plain_name(header.cells[column]) for column in roles["option"]]
    if all(names):
        order = sorted(zip(map(len, names), names, roles["option"], strict=True))
        roles["option"] = [column for _, _, column in order]
    return roles


def _is_header(row: Row) -> bool:
    roles = _roles(row)
    return all(
        any(roles[role] for role in either)
        for either in (("keyword", "stem"), ("answer",), ("option", "distractor"))
    )


def _counts_options(row: Row) -> bool:
    """Whether the row names columns as A, B, C or 1, 2, 3 do, whatever it calls the others."""
    ends = "".join(plain_name(row.cells[column])[-1:] for column in _roles(row)["option"])
    return ends.startswith(("abc", "123"))


def _named(row: Row, roles: dict[str, list[int]]) -> tuple[str, list[str], str]:
    columns = roles["option"] or sorted([roles["answer"][0], *roles["distractor"]])
    cells = [row.cell(column) for column in columns]
    if len(columns) == 1 or len(roles["distractor"]) == 1:
        cells = [option for cell in cells for option in split_options(cell)]
    keyword = row.cell((roles["keyword"] or roles["stem"])[0])
    answer = row.cell(roles["answer"][0])
    return stem_keyword(keyword) or keyword, *without_labels(_given(cells), answer)


def _unnamed(cells: list[str]) -> tuple[str, list[str], str]:
    keyword, *options, answer = cells if len(cells) > 1 else [*cells, "", ""]
    if len(options) == 1:
        options = split_options(options[0])
    return stem_keyword(keyword) or keyword, *without_labels(_given(options), answer)


def _given(options: list[str]) -> list[str]:
    """Less the last cells of a question that has fewer options than its table has columns."""
    return list(dropwhile(_NO_OPTION.fullmatch, options[::-1]))[::-1]


def _answer_positions(
    table: Table, rows: list[Row], parts: list[tuple[str, list[str], str]]
) -> list[int]:
    """Answers are words or letters, or numbers that show whether they count from 0 or from 1."""
    places = list(map(table.place, rows))
    if not all(re.fullmatch(r"\d\d?", answer) for _, _, answer in parts):
        try:
            return [find_answer(at, *part[1:]) for at, part in zip(places, parts, strict=True)]
        except KbvecError as error:
            raise KbvecError(f"{error} {_ADVICE}") from error
    numbered = [(int(answer), len(options)) for _, options, answer in parts]
    from_zero = all(number < count for number, count in numbered)
    from_one = all(1 <= number <= count for number, count in numbered)
    if from_zero == from_one:
        raise KbvecError(
            f"{places[0]}: the answers are numbers, and they do not show whether the options "
            "count from 0 or from 1. Give each answer as its word or its letter."
        )
    return [number - from_one for number, _ in numbered]
