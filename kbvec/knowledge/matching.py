"""Find a knowledge base's terms in a vocabulary, and report what was found."""

from typing import NamedTuple

import numpy as np

from kbvec.knowledge.base import KnowledgeBase
from kbvec.languages import Language
from kbvec.vectors.vocabulary import Vocabulary, is_acronym


class MatchReport(NamedTuple):
    """How much of one source a vocabulary has. An edge matches when both of its ends do."""

    source: str
    terms: int
    matched_terms: int
    edges: int
    matched_edges: int
    unmatched: list[str]

    def __str__(self) -> str:
        examples = ", ".join(self.unmatched[:: max(1, len(self.unmatched) // 5)][:5])
        return (
            f"{self.source}: {self.matched_terms:,} of {self.terms:,} terms and "
            f"{self.matched_edges:,} of {self.edges:,} edges match the vocabulary."
            + (f" Not found: {examples}." if 0 < len(self.unmatched) <= 5 else "")
            + (f" Not found, for example: {examples}." if len(self.unmatched) > 5 else "")
        )


def match_senses(
    knowledge: KnowledgeBase, vocabulary: Vocabulary, language: Language
) -> np.ndarray:
    """The vocabulary row of each sense's term, or -1.

    Look-up forgives case, so DNA finds `dna`. An acronym that spells an ordinary word (ALL, AIDS)
    matches only itself, and that word never matches the acronym.
    """
    codes, terms = knowledge.labels("term")
    rows = vocabulary.find_all(terms)
    if any(not word.isupper() for word in vocabulary.words if word.isalpha() and len(word) > 1):
        listed = set(terms)
        for position in np.flatnonzero(rows >= 0).tolist():
            term, word = terms[position], vocabulary.words[rows[position]]
            if is_acronym(term) == is_acronym(word):
                continue
            if term.lower() in listed or language.is_ordinary(term.lower()):
                rows[position] = -1
    return rows[codes]


def report_matches(knowledge: KnowledgeBase, rows: np.ndarray) -> list[MatchReport]:
    """One report for each source, given `match_senses`' rows."""
    codes, terms = knowledge.labels("term")
    found = np.zeros(len(terms), bool)
    found[codes[rows >= 0]] = True
    reports = []
    for source in knowledge.sources:
        mine = knowledge.mask("source", [source])
        heads, tails = (codes[knowledge.column(end)[mine]] for end in ("head", "tail"))
        used = np.flatnonzero(np.bincount(np.concatenate([heads, tails])))
        unmatched = [terms[code] for code in used[~found[used]]]
        linked = int((found[heads] & found[tails]).sum())
        matched = len(used) - len(unmatched)
        reports.append(MatchReport(source, len(used), matched, len(heads), linked, unmatched))
    return reports
