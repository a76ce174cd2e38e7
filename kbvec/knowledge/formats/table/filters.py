"""Columns that say which rows hold: a flag such as `is_antonym`, or a status."""

from dataclasses import replace
from typing import NoReturn

from kbvec.errors import KbvecError
from kbvec.files.input.tables import Row, Table, plain_name, stated_renames
from kbvec.knowledge.formats.signs import UNSAID, named_relations
from kbvec.knowledge.formats.table.headerless import sampled
from kbvec.knowledge.formats.table.headers import role_of
from kbvec.knowledge.names import IGNORE, Meaning, RelationNames

_YES = {"1", "1.0", "true", "t", "yes", "y", "x", "ja", "oui", "wahr", "vrai"}
_NO = {"0", "0.0", "false", "f", "no", "n", "nein", "non", "falsch", "faux"}
_FLAGS = _YES | _NO | {""}
_REJECTED = frozenset(
    "rejected reject declined denied deprecated obsolete retired withdrawn deleted delete removed "
    "remove excluded exclude inactive disabled invalid incorrect wrong bad abgelehnt rejeté "
    "rechazado".split()
) | {"not approved", "do not use"}


def filter_columns(header: Row | None) -> dict[int, str]:
    """The columns named `keep` or `drop`, beside at least two others."""
    titles = map(plain_name, header.cells if header and len(header.cells) > 2 else [])
    return {column: title for column, title in enumerate(titles) if title in ("keep", "drop")}


def filtered(header: Row, body: Table, names: RelationNames) -> tuple[Row, Table]:
    """The rows that a column named `keep` or `drop` lets through. Ask about any other like it."""
    titles, actions = list(header.cells), filter_columns(header)
    for column, title in enumerate(header.cells if len(titles) > 2 else []):
        if action := actions.get(column):
            cells = [cell.lower() for cell in body.column(column)]
            denials = _NO | {""} if set(cells) <= _FLAGS else _NO | _REJECTED
            kept = [(cell in denials) == (action == "drop") for cell in cells]
            rows = list(zip(body.rows, kept, strict=True))
            body.skip([row for row, stays in rows if not stays], f"as column {column + 1} says")
            body = replace(body, rows=[row for row, stays in rows if stays])
            titles[column] = IGNORE
        elif title and names.find(title) != Meaning(IGNORE) and _may_filter(body, column, title):
            _ask(body, header, title)
    return Row(header.number, titles), body


def _may_filter(body: Table, column: int, title: str) -> bool:
    role = role_of(title)
    if role == "remark":
        denials = _REJECTED | _NO if plain_name(title) == "status" else _REJECTED
        return not denials.isdisjoint(map(str.lower, body.column(column)))
    if role in ("id", "weight", "relation") or (role and column < 2) or len(body.rows) < 2:
        return False
    cells = {row.cell(column).lower() for row in sampled(body.rows)}
    return cells <= _FLAGS and len(cells) > 1


def _ask(body: Table, header: Row, title: str) -> NoReturn:
    """Offer the column as a filter, for the relation that it is named after, if any."""
    file = body.reading.file
    named = named_relations(title)
    is_negative = UNSAID in named or plain_name(title).removeprefix("is") in _REJECTED
    uses = {title: "drop" if is_negative else "keep"}
    if len(named) == 1 and not is_negative:
        uses |= {cell: min(named) for cell in header.cells if role_of(cell) == "tail"}

    def columns(changes: dict[str, str]) -> str:
        if file.columns and not stated_renames(body.reading):
            return ",".join(changes.get(cell, cell) for cell in header.cells)
        renames = [f"{old}={new}" for old, new in changes.items()]
        return ",".join(filter(None, [file.columns, *renames]))

    raise KbvecError(
        f"{body}: the column {title!r} may say which rows hold.",
        file.remedy("To read only those", "columns", columns(uses)),
        file.remedy("To read every row", "columns", columns({title: IGNORE})),
    )
