"""Solr and Elasticsearch synonym files: `a, b, c` for equivalents and `a, b => c` for one way."""

import re
from collections.abc import Iterator
from itertools import islice

from kbvec.errors import KbvecError
from kbvec.files.input.reading import Format, Reading
from kbvec.files.input.tables import Row, Table, is_named_table, is_workbook, tidy_rows
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.collecting import Context, Edges, checked_group
from kbvec.knowledge.formats import headings, signs
from kbvec.knowledge.formats.table.headerless import has_data_columns
from kbvec.knowledge.formats.typed import untagged
from kbvec.knowledge.names import is_technical

_TERM = re.compile(r"(?:\\.|[^,\\])+")
_ARROW = re.compile(r"(?<!\\)=>")
_BOOST = re.compile(r"\|\d*\.?\d+$")
_SAMPLE_RULES = 200


def _rules(reading: Reading) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, reading.lines), 1)
    return ((number, line) for number, line in lines if line and not line.startswith("#"))


def recognizes(reading: Reading) -> bool:
    """A file with `=>` or escapes, or one named for synonyms that shows no sign of a table."""
    if is_workbook(reading) or reading.file.stated.keys() - {"encoding"}:
        return False
    sample = list(islice(_rules(reading), _SAMPLE_RULES))
    if is_named_table(reading):  # There, a stray mark may be part of a cell.
        marked = sum("=>" in rule for _, rule in sample)
        return marked > len(sample) / 10 and not _is_table(reading, sample)
    if any("=>" in rule.replace("<=>", "") or "\\," in rule for _, rule in _rules(reading)):
        return True
    listed = sum("," in rule and not re.search(r"[\t;]|: ", rule) for _, rule in sample)
    named = re.search("syn|solr", reading.name.stem, re.IGNORECASE)
    return bool(named) and 2 * listed > len(sample) and not _is_table(reading, sample)


def _is_table(reading: Reading, rules: list[tuple[int, str]]) -> bool:
    """Whether there are relations' names, ids or weights. Other headers are valid rules too."""
    rows = tidy_rows((number, re.split("[,;\t]", rule)) for number, rule in rules)
    naming = [any(is_technical(c) or c.lower() == "relation" for c in row.cells) for row in rows]
    return any(naming[:1]) or 5 * sum(naming) > len(rows) or has_data_columns(Table(reading, rows))


def read(reading: Reading, context: Context) -> KnowledgeBase:
    """Equivalents become synonyms, and each side of a mapping is linked to the other, one way."""
    edges, rows, lone = Edges(reading), [], []
    for number, rule in _rules(reading):
        place = f"{reading}, line {number:,}"
        sides = [checked_group(place, _terms(side)) for side in _ARROW.split(rule)]
        if len(sides) == len(sides[0]) == 1:
            lone.append(Row(number, [rule]))
        elif len(sides) == 1:
            edges.group(place, sides[0])
            rows.append(sides[0])
        elif len(sides) == 2 and all(sides):
            for head in sides[0]:
                edges.link(head, sides[1], "linked")
            rows.append([sides[0][0], sides[1][0]])
        else:
            raise KbvecError(f"{place}: a mapping needs one => with terms on both sides. Mend it.")
    if reading.file.format is None:
        remedy = reading.file.remedy("If they are synonyms", "format", "solr")
        if rules := tidy_rows((number, [rule]) for number, rule in islice(_rules(reading), 1)):
            lines = headings.comments(reading) + lone
            headings.check_headings(Table(reading, rules), lines, {"synonym"}, remedy)
        named = signs.named_relations(*signs.file_labels(reading))
        signs.check_synonyms(
            str(reading), set() if "synonym" in named else named, rows, context.language, remedy
        )
    return edges.build(context)


def _terms(side: str) -> list[str]:
    terms = (untagged(_BOOST.sub("", term.strip())) for term in _TERM.findall(side))
    return [re.sub(r"\\(.)", r"\1", term) for term in terms]


FORMAT = Format("solr", "Solr's synonym rules", recognizes, read)
