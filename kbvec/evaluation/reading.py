"""Read rated pairs and multiple-choice questions from users' files."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from kbvec.errors import KbvecError, announce
from kbvec.evaluation.items import Pair, Pairs, Question, Questions
from kbvec.evaluation.pair_tables import pairs_in
from kbvec.evaluation.question_lines import has_written_questions, parse_question, questions_on
from kbvec.evaluation.question_tables import questions_in
from kbvec.files.compressed import unpacked_name
from kbvec.files.tables import Table, is_workbook, read_lines, read_tables, split_lines

__all__ = ["parse_question", "read_pairs", "read_questions"]

Item = TypeVar("Item", Pair, Question)


def read_pairs(path: str | Path) -> Pairs:
    """Two words and a rating on each row of a CSV, TSV, text or Excel file."""
    path = Path(path)
    return Pairs(unpacked_name(path).stem, _from_one_sheet(read_tables(path), pairs_in))


def read_questions(path: str | Path) -> Questions:
    """Questions in either of the paper's forms, or one on each row of a table."""
    path = Path(path)
    if is_workbook(path):
        items = _from_one_sheet(read_tables(path), _sheet_questions)
    elif has_written_questions(lines := read_lines(path)):
        items = tuple(
            questions_on((f"{path}, line {n:,}", line) for n, line in enumerate(lines, 1))
        )
    else:
        items = tuple(questions_in(split_lines(path, lines)))
    return Questions(unpacked_name(path).stem, items)


def _sheet_questions(table: Table) -> list[Question]:
    lines = ["\t".join(row.filled) for row in table.rows]
    if has_written_questions(lines):
        return questions_on(zip(map(table.place, table.rows), lines, strict=True))
    return questions_in(table)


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
            f"{tables[0].path} has test items in several sheets ({names}). "
            "Save each as a file of its own, or put them in one sheet."
        )
    announce(f"Skipped a sheet. {error}" for error in faults.values())
    return tuple(*found.values())
