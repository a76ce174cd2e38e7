"""Solr and Elasticsearch synonym files: `a, b, c` for equivalents and `a, b => c` for one way."""

import re
from pathlib import Path

from kbvec.errors import KbvecError
from kbvec.files.tables import is_named_table
from kbvec.knowledge.collecting import Edges, checked_group

_TERM = re.compile(r"(?:\\.|[^,\\])+")
_ARROW = re.compile(r"(?<!\\)=>")
_BOOST = re.compile(r"\|\d*\.?\d+$")


def has_mappings(path: Path, lines: list[str]) -> bool:
    """Whether a rule has `=>`. In a file named as a table, a stray one in a cell does not count."""
    rules = sum("=>" in line and not line.lstrip().startswith("#") for line in lines)
    return rules > (sum(map(bool, lines)) / 10 if is_named_table(path) else 0)


def read_solr(lines: list[str], edges: Edges) -> None:
    """Equivalents become synonyms, and each side of a mapping is linked to the other, one way."""
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        place = f"{edges.path}, line {number:,}"
        sides = [checked_group(place, _terms(side)) for side in _ARROW.split(line)]
        if len(sides) == 1:
            edges.group(place, sides[0])
        elif len(sides) == 2 and all(sides):
            for head in sides[0]:
                edges.link(head, sides[1], "linked")
        else:
            raise KbvecError(f"{place}: a mapping needs one => with terms on both sides. Mend it.")


def _terms(side: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", _BOOST.sub("", term.strip())) for term in _TERM.findall(side)]
