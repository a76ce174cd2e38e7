"""Read rated pairs and multiple-choice questions from users' files."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Pair, Pairs, Question, Questions
from kbvec.evaluation.benchmarks.pair_tables import pairs_in
from kbvec.evaluation.benchmarks.question_lines import (
    has_written_questions,
    parse_question,
    questions_on,
)
from kbvec.evaluation.benchmarks.question_tables import questions_in
from kbvec.files.input.cells import case_changes
from kbvec.files.input.file import PathName
from kbvec.files.input.reading import Format, Reading
from kbvec.files.input.tables import TABLE_SETTINGS, Table, is_workbook, read_tables

__all__ = ["parse_question", "read_pairs", "read_questions"]

Item = TypeVar("Item", Pair, Question)
Kind = TypeVar("Kind", Pairs, Questions)


def read_pairs(path: PathName) -> Pairs:
    """Two words and a rating on each row of a CSV, TSV, text file or workbook.

    Args:
        path: A path or an `InputFile`.

    >>> _ = Path("rated.csv").write_text("sofa,couch,9\\nsofa,moon,1")
    >>> kbvec.read_pairs("rated.csv").items[0]
    Pair(first='sofa', second='couch', rating=9.0)
    """
    reading = Reading(path)
    return _finish(reading, parse_pairs(reading), "pairs")


def read_questions(path: PathName) -> Questions:
    """Questions in either of the paper's forms, or one on each row of a table.

    Args:
        path: A path or an `InputFile`.

    >>> _ = Path("quiz.csv").write_text("keyword,a,b,answer\\nbig,red,large,large")
    >>> kbvec.read_questions("quiz.csv").items[0]
    Question(keyword='big', options=('red', 'large'), answer=1)
    """
    reading = Reading(path)
    return _finish(reading, parse_questions(reading), "questions")


def _finish(reading: Reading, benchmark: Kind, noun: str) -> Kind:
    line, notices = reading.finish(f"{len(benchmark.items):,} {noun}")
    return replace(benchmark, readings=(line,), notices=notices)


def parse_pairs(reading: Reading) -> Pairs:
    """`read_pairs`, without the line that says how."""
    typed = reading.choose(PAIR_FORMATS).read(reading)
    changes = case_changes([pair.first for pair in typed], [pair.second for pair in typed])

    def spelled(new: dict[str, str]) -> Pairs:
        items = (Pair(new.get(a, a), new.get(b, b), rating) for a, b, rating in typed)
        return Pairs(reading.name.stem, tuple(items))

    return replace(spelled(changes), capitalized=spelled(_in_capitals(changes)))


def parse_questions(reading: Reading) -> Questions:
    """`read_questions`, without the line that says how."""
    typed = reading.choose(QUESTION_FORMATS).read(reading)
    keywords = [question.keyword for question in typed]
    answers = [question.options[question.answer] for question in typed]
    options = [option for question in typed for option in question.options]
    changes = [
        case_changes(keywords, keywords) | case_changes(keywords, answers),
        case_changes(options, options),
    ]

    def spelled(of_keywords: dict[str, str], of_options: dict[str, str]) -> Questions:
        items = (
            Question(of_keywords.get(word, word), tuple(of_options.get(o, o) for o in own), answer)
            for word, own, answer in typed
        )
        return Questions(reading.name.stem, tuple(items))

    return replace(spelled(*changes), capitalized=spelled(*map(_in_capitals, changes)))


def _in_capitals(changes: dict[str, str]) -> dict[str, str]:
    return {typed: lower for typed, lower in changes.items() if typed.isupper()}


def _is_written(reading: Reading) -> bool:
    stated = reading.file.stated.keys() - {"encoding"}
    return not stated and not is_workbook(reading) and has_written_questions(reading.lines)


def _written_questions(reading: Reading) -> tuple[Question, ...]:
    lines = ((f"{reading}, line {number:,}", line) for number, line in enumerate(reading.lines, 1))
    if questions := questions_on(lines, reading.notices):
        return tuple(questions)
    raise KbvecError(f"{reading} has no questions. Write each as KEYWORD::option,option::answer.")


def _sheet_questions(table: Table) -> list[Question]:
    lines = ["\t".join(row.filled) for row in table.rows]
    if table.sheet and has_written_questions(lines):
        places = map(table.place, table.rows)
        return questions_on(zip(places, lines, strict=True), table.reading.notices)
    return questions_in(table)


def _table_format(
    read: Callable[[Table], list[Item]],
) -> Format[Callable[[Reading], tuple[Item, ...]]]:
    def read_one(reading: Reading) -> tuple[Item, ...]:
        return _from_one_sheet(read_tables(reading), read)

    return Format("table", "a table", lambda reading: True, read_one, TABLE_SETTINGS)


PAIR_FORMATS = [_table_format(pairs_in)]
QUESTION_FORMATS: list[Format[Callable[[Reading], tuple[Question, ...]]]] = [
    Format("written", "written questions", _is_written, _written_questions),
    _table_format(_sheet_questions),
]


def _from_one_sheet(tables: list[Table], read: Callable[[Table], list[Item]]) -> tuple[Item, ...]:
    """The items of the one sheet that has any. Sheets of notes around it are passed over."""
    found: dict[Table, list[Item]] = {}
    faults: dict[Table, KbvecError] = {}
    for table in tables:
        try:
            found[table] = read(table)
        except KbvecError as error:
            faults[table] = error
    widths = {table: sum(len(row.filled) > 2 for row in table.rows) for table in tables}
    suspect = max(faults, key=widths.__getitem__, default=None)
    # A faulty sheet that is nearly as full as a good one holds items too, and not notes.
    if suspect and (not found or 3 * widths[suspect] > max(map(widths.__getitem__, found))):
        raise faults[suspect]
    if len(found) > 1:
        names = ", ".join(repr(table.sheet) for table in found)
        raise KbvecError(
            f"{tables[0].reading} has test items in several sheets ({names}). "
            "Save each as a file of its own, or put them in one sheet."
        )
    tables[0].reading.notices += [f"Skipped a sheet. {error.cause}" for error in faults.values()]
    return tuple(*found.values())
