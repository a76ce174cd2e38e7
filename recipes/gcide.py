"""The GCIDE dictionary as plain text, a definition a line, each led by its headword."""

import gzip
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_HEADWORD = re.compile(r"(\S[^\\\n]*?) \\")
_NOT_PROSE = [
    r"\\[^\\]*\\(?:\s*\([^()]*\))?",  # pronunciations
    r"\[[^\[\]]*\]",  # accents inside brackets, then etymologies, labels and source tags
    r"\[[^\[\]]*\]",
    r"--\s?[A-Z][\w.' ]{0,24}(?:\([^()]*\))?[\w. ]{0,12}$",  # a quotation's author
    r"\((?:[A-Z][a-z]+\.[ &]*)+\)",  # fields, such as (Zool.)
    r"\b(?:[a-z]|pl|pr|vb|imp|adj|adv|prep|prop|sing|esp)\.(?=[\s,;&]|$)",  # parts of speech
    r"\b(?:Syn|Note|Usage):",
    r"\b\d{1,2}\.\s",  # sense numbers
]


def definitions(path: Path) -> Iterator[str]:
    """The prose of each paragraph of `gcide.dict.dz`, after the word that it is about."""
    headword = ""
    with gzip.open(path, "rt", encoding="latin-1") as stream:
        paragraphs = re.split(r"\n\s*\n", stream.read())
    for paragraph in paragraphs:
        if match := _HEADWORD.match(paragraph):
            headword, paragraph = match[1], paragraph[match.end(1) :]
        text = " ".join(paragraph.split())
        for pattern in _NOT_PROSE:
            text = re.sub(pattern, " ", text).strip()
        if headword and re.search(r"[A-Za-z]{3}", text):
            yield f"{headword} {' '.join(text.split())}"


def clauses(lines: Iterable[str]) -> Iterator[str]:
    """Definitions cut at semicolons, each piece between two copies of its headword.

    A definition's later synonyms are otherwise further from the headword than any window.
    """
    for line in lines:
        headword, _, text = line.partition(" ")
        yield from (f"{headword} {clause} {headword}" for clause in text.split(";"))
