"""One-way query expansions for Solr and Elasticsearch."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np
import regex
from scipy import sparse

from kbvec.errors import KbvecError, announce
from kbvec.evaluation.audits.recovery import TooFewPairs, new_neighbors, recovery, thesaurus_sources
from kbvec.files.output.atomic import atomic_file
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.relations import Kind, of_kind
from kbvec.layers.three.links import links
from kbvec.layers.three.nodes import Nodes, gather_nodes
from kbvec.model.stages import Model, StageSettings
from kbvec.progress import Progress, silent
from kbvec.vectors.algebra import blocks
from kbvec.vectors.store import Vectors

if TYPE_CHECKING:
    from kbvec.corpus.prepare import Sources
_LEVELS_UP = 4
_LINKS_AT_ONCE = 4_000_000
_NUMBER = re.compile(r"(?<![^\W_])\d+")
# Lucene refuses a whole file for one term of which its tokenizer leaves nothing, such as `%`.
_SEARCHABLE = regex.compile(r"[\p{L}\p{Nd}]")


@dataclass(frozen=True, eq=False)
class Expansions:
    """For each term, the thesaurus's own synonyms, and neighbours at `threshold` or above."""

    listed: dict[str, list[str]]
    suggested: dict[str, list[str]]
    threshold: float

    def to_solr(self) -> str:
        """Lines of `term => term, synonym, ...`, which widen a query and never merge terms."""
        lines = []
        for term in sorted(self.listed):
            terms = [term, *self.listed[term], *self.suggested.get(term, [])]
            lines.append(f"{_escaped(term)} => {', '.join(map(_escaped, dict.fromkeys(terms)))}\n")
        return "".join(lines)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write `to_solr` as UTF-8."""
        with atomic_file(Path(path), overwrite=overwrite) as stream:
            stream.write(self.to_solr().encode())

    def __repr__(self) -> str:
        listed, suggested = (sum(map(len, each.values())) for each in (self.listed, self.suggested))
        more = (
            f", and {suggested:,} more at cosine {self.threshold:.3f} or above" if suggested else ""
        )
        return f"{listed:,} expansions from the thesaurus{more}"


def _escaped(term: str) -> str:
    return re.sub(r"[\\,=#]", r"\\\g<0>", term)


def _both_ways(nodes: Nodes, pairs: Iterable[tuple[str, str]]) -> sparse.csr_array:
    """A one between the two words of each pair, where both have a row."""
    ends = nodes.vocabulary.find_all(word for pair in pairs for word in pair)
    found = links(ends[::2], ends[1::2], 1, len(nodes))
    return found + found.T


def _unsuitable(
    nodes: Nodes, same: sparse.csr_array, terms: np.ndarray, found: np.ndarray
) -> np.ndarray:
    """Whether each word found is its term's antonym, broader term, sibling or mere associate.

    Those of a synonym count too, since a thesaurus often lists them under one preferred term. So
    do their inflections, and the language's well-known antonyms, since opposites are close in any
    corpus.
    """
    graph, words = nodes.graph, nodes.vocabulary.words
    own = thesaurus_sources(graph.knowledge)
    concept = same.maximum(same.T) + sparse.eye_array(graph.size, format="csr")
    broader = graph.adjacency(of_kind(Kind.BROADER))
    other = graph.adjacency(of_kind(Kind.OPPOSITE, Kind.NEGATED))
    other += graph.adjacency(of_kind(Kind.ASSOCIATED), own)
    other += _both_ways(nodes, graph.language.antonyms)
    all_forms = _both_ways(nodes, ((word, words[form.lemma]) for word, form in nodes.forms.items()))
    unsuitable = np.empty(len(terms), bool)
    # Each pair meets all that its synonyms are linked to, so a large concept needs small blocks.
    most_linked = max(int(np.diff(each.indptr).max()) for each in (concept, broader, other))
    for block in blocks(len(terms), max(1, _LINKS_AT_ONCE // most_linked)):
        first, forms = concept[terms[block]], all_forms[found[block]]
        # A form of the term itself is not its sibling.
        second = concept[found[block]] + (forms - forms.multiply(first > 0)) @ concept
        level = first @ broader
        blocked = (first @ other).multiply(second) + level.multiply(second @ broader @ concept)
        for _ in range(_LEVELS_UP):
            blocked += level.multiply(second)
            level = level @ concept @ broader
        unsuitable[block] = blocked.sum(axis=1) > 0
    return unsuitable


def _listed(knowledge: KnowledgeBase) -> dict[str, list[str]]:
    """Each term's synonyms as the thesaurus spells them, since a search tells e-mail from email."""
    spellings = knowledge.spellings()
    chosen = knowledge.mask("relation", of_kind(Kind.SAME))
    chosen &= knowledge.mask("source", thesaurus_sources(knowledge))
    heads, tails = (knowledge.column(end)[chosen].tolist() for end in ("head", "tail"))
    pairs = dict.fromkeys((spellings[a], spellings[b]) for a, b in zip(heads, tails, strict=True))
    terms = {term for pair in pairs for term in pair}
    if symbols := {term for term in terms if not _SEARCHABLE.search(term)}:
        shown = " ".join(sorted(symbols)[:20])
        announce([f"Left out the terms that a search engine's tokenizer drops: {shown}"])
    listed = defaultdict(list)
    for head, tail in pairs:
        if head != tail and head not in symbols and tail not in symbols:
            listed[head].append(tail)
    return dict(listed)


def _suggested(
    model: Model, vectors: Vectors, threshold: float, listed: dict[str, list[str]]
) -> dict[str, list[str]]:
    """For each term of `listed`, the suitable corpus words that are close enough."""
    nodes = gather_nodes(model.require_graph(), model.base.vocabulary)
    graph, words = nodes.graph, nodes.vocabulary.words
    same = graph.adjacency(of_kind(Kind.SAME), thesaurus_sources(graph.knowledge))
    in_corpus = same[:, : nodes.corpus_size]
    # A term with no synonym in the corpus has only the vector of its broader term or of its parts.
    grounded = (np.arange(len(nodes)) < nodes.corpus_size) | (np.diff(in_corpus.indptr) > 0)
    terms = np.flatnonzero(grounded & (np.diff(same.indptr) > 0))
    # Exact spellings only: an acronym without a row must not borrow its ordinary word's.
    rows = np.array([vectors.vocabulary.index.get(words[term], -1) for term in terms], np.int64)
    terms, rows = terms[rows >= 0], rows[rows >= 0]
    if not len(terms):
        return {}
    found, cosines = new_neighbors(vectors, rows, in_corpus[terms])
    place, rank = np.nonzero(cosines >= threshold)
    terms, found = terms[place], found[place, rank]
    keep = ~_unsuitable(nodes, same, terms, found)
    close = defaultdict(list)
    for term, word in zip(terms[keep].tolist(), found[keep].tolist(), strict=True):
        # Numbers are always close to each other, and never mean the same.
        same_numbers = set(_NUMBER.findall(words[word])) <= set(_NUMBER.findall(words[term]))
        if same_numbers and _SEARCHABLE.search(words[word]):
            close[term].append(" ".join(words[word].replace("_", " ").split()))
    spelled = zip(graph.knowledge.spellings(), graph.rows.tolist(), strict=True)
    return {term: close[node] for term, node in spelled if term in listed and node in close}


def expansions(
    model: Model,
    *,
    threshold: float | None = None,
    stage: str | None = None,
    corpus: "Sources | None" = None,
    progress: Progress = silent,
    **settings: Unpack[StageSettings],
) -> Expansions:
    """Expand each of the thesaurus's terms with its synonyms, and with its closest corpus words.

    Args:
        model: A model with a knowledge base.
        threshold: A close word's least cosine. By default `recovery` sets one, for the model's
            last stage and default weights.
        stage: By default the last.
        corpus: The text that the model was trained on, if it has left the cache.
        progress: Called with a step's name, the units done and their total.
        settings: Weights, relations and sources, as `Model.vectors` takes them.

    >>> base = kbvec.load("best").base
    >>> model = kbvec.enhance(base.select(base.words[:2000]), layer3=False)
    >>> kbvec.expansions(model, threshold=0.8).save("synonyms.txt")
    """
    vectors = model.vectors(stage, **settings)
    if threshold is None and any(value is not None for value in (stage, *settings.values())):
        raise KbvecError("With another stage or other weights, give the threshold too.")
    if threshold is None:
        reason = "In the holdout test, most neighbours were not listed synonyms, however close."
        try:
            threshold = recovery(model, corpus=corpus, progress=progress).threshold
        except TooFewPairs as error:
            reason, threshold = str(error), np.inf
        if threshold > 1:
            advice = "For candidates to review, give a threshold such as 0.7."
            announce([f"{reason} Nothing was added to the thesaurus. {advice}"])
    listed = _listed(model.require_graph().knowledge)
    suggested = _suggested(model, vectors, threshold, listed) if threshold <= 1 else {}
    return Expansions(listed, suggested, threshold)
