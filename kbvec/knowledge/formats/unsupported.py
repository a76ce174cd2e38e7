"""Formats that would pass for a table or a lexicon, and give nonsense as one."""

import re

from kbvec.errors import KbvecError
from kbvec.files.input.reading import Reading
from kbvec.files.input.tables import is_workbook

_SIGNATURES = {
    "JSON": rb'\A\s*[\[{]\s*($|["{\[])',
    "XML or HTML": rb"\A\s*<(\?xml|!DOCTYPE|rdf|html|\w+ xmlns)",
    "RDF": rb"^(@prefix |@base |PREFIX \w*:|<\w+:\S+>\s+<\w+:\S+>\s.*\.\s*$)",
    "OBO": rb"^(format-version:|\[Term\])",
    "a MyThes thesaurus": rb"\A[\w-]+\s*\n.+\|\d+\s*\n",
    "Prolog": rb"^[a-z]+\(\d+,.*\)\.\s*$",
    "a file of the Open Multilingual Wordnet": rb"^\d{8}-[nvars]\t(\w+:)?lemma\t",
    "a file of WordNet's database": rb"^\d{8} \d\d [nvars] \w\w |^ +\d+ This software and database",
    "YAML": rb"^[^#\n]+:\s*\n *- \S|^[^#\n:]+: \[.*\]\s*$",
}


def refuse_unsupported(reading: Reading) -> None:
    """Refuse a file in one of those formats."""
    if is_workbook(reading):
        return
    start = b"\n".join(line[:300] for line in reading.start.splitlines()[:100])
    for name, signature in _SIGNATURES.items():
        if re.search(signature, start, re.MULTILINE):
            raise KbvecError(
                f"{reading} is {name}, which kbvec does not read. "
                "Export it as a table with the header head,relation,tail."
            )
