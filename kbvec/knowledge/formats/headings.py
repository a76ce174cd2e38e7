"""Headings, such as `# Antonyms`, that change what the rows below them mean."""

import re
from collections.abc import Iterable

from kbvec.errors import KbvecError, Remedy
from kbvec.files.input.reading import Reading
from kbvec.files.input.tables import Row, Table
from kbvec.knowledge.formats.signs import named_relations

# These name a relation in a file's name, but more likely a topic above a few rows.
_TOPICS = re.compile(r"\b(ants|is.?a|parents?|taxonomy|hierarchy|part.?of)\b", re.IGNORECASE)
# Where many lines stand alone, they are terms without synonyms, unless plainly headings.
_MOST_HEADINGS = 20
_PLAINLY = re.compile(r"^\W|:$|^[A-Z].*(?i:nyms|pposites)\b")


def comments(reading: Reading) -> list[Row]:
    lines = enumerate(reading.lines, 1)
    marked = ((number, line.strip()) for number, line in lines if "#" in line)
    return [Row(number, [line]) for number, line in marked if line.lstrip('"').startswith("#")]


def check_headings(table: Table, lines: Iterable[Row], meant: set[str], *remedies: Remedy) -> None:
    """Refuse a table in parts, if one of `lines` names none of the relations that are `meant`."""
    texts = {row.number: " ".join(row.filled) for row in lines}
    if len(texts) > _MOST_HEADINGS:
        texts = {number: text for number, text in texts.items() if _PLAINLY.search(text)}
    named = {number: named_relations(_TOPICS.sub("", text)) for number, text in texts.items()}
    headings = sorted(number for number, relations in named.items() if relations)
    if not headings or headings[-1] < table.rows[0].number:
        return
    for number in headings:
        if not named[number] & meant:
            raise KbvecError(
                f"{table.place(Row(number, []))}: {texts[number][:60]!r} heads rows that mean "
                "something else than the rest. Give each part a file or sheet of its own, under "
                "a header such as term,antonyms. If the line is only a remark, delete it.",
                *remedies,
            )
