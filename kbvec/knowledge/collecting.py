"""Edges as a file spells them, and their way into a `KnowledgeBase`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kbvec.errors import KbvecError
from kbvec.files.input.cells import case_changes
from kbvec.files.input.reading import Reading
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.names import IGNORE, RelationNames
from kbvec.languages import Language

MAX_GROUP = 1000
MAX_EDGES = 10_000_000
PUBLIC_SOURCES = ("wordnet", "conceptnet")

_NODE = re.compile(r"/c/([a-z-]+)/([^/]+)")
_MARK = r"(antonyms?|opposites?|synonyms?|(generic|broader|narrower|related|similar) terms?)"
_MARKED_TERM = rf"(?i)[(\[] *({_MARK}|ant\.?) *[:)\]]|(^|[ .])({_MARK}|ant|[bnr]t|uf):"


@dataclass(frozen=True)
class Context:
    """What every reader of a knowledge base is told, besides its file."""

    names: RelationNames
    language: Language
    with_wordnet: bool = False


@dataclass
class Edges:
    """Parallel columns, with the file's own relation names. A missing weight is None."""

    reading: Reading
    heads: list[str] = field(default_factory=list)
    tails: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    weights: list[float | None] = field(default_factory=list)
    # Which edges start at a row's first term: their two ends are the file's two columns.
    leading: list[bool] = field(default_factory=list)

    def extend(
        self,
        heads: Sequence[str],
        tails: Sequence[str],
        relations: Sequence[str],
        weights: Sequence[float | None],
        *,
        leading: bool = True,
    ) -> None:
        if len(self.heads) + len(heads) > MAX_EDGES:
            raise KbvecError(
                f"{self.reading} makes more than {MAX_EDGES:,} edges, the limit for one file. "
                "Keep only the rows that you need."
            )
        self.heads += heads
        self.tails += tails
        self.relations += relations
        self.weights += weights
        self.leading += [leading] * len(heads)

    def link(self, head: str, tails: Sequence[str], relation: str) -> None:
        """An edge from `head` to each of `tails`."""
        count = len(tails)
        self.extend([head] * count, tails, [relation] * count, [None] * count)

    def group(self, place: str, terms: Iterable[str], weight: float | None = None) -> None:
        """Make every two of `terms` synonyms."""
        members = checked_group(place, terms)
        for position, head in enumerate(members[:-1]):
            count = len(members) - position - 1
            ends = [head] * count, members[position + 1 :]
            self.extend(*ends, ["synonym"] * count, [weight] * count, leading=position == 0)

    def build(self, context: Context, *, underscores_are_spaces: bool = False) -> KnowledgeBase:
        """The knowledge base, with ConceptNet's labels resolved and typography taken off."""
        heads, tails = (pa.array(terms, pa.string()) for terms in (self.heads, self.tails))
        labelled = bool(self.heads and _NODE.match(self.heads[0]))
        if labelled:
            heads, tails = (
                _without_labels(t, context.language.code) for t in (self.heads, self.tails)
            )
        if labelled or underscores_are_spaces:
            heads, tails = (pc.replace_substring(terms, "_", " ") for terms in (heads, tails))
        relations = pa.array(self.relations, pa.string())
        columns = {"head": heads, "tail": tails, "relation": relations, "weight": self._weights()}
        name = self.reading.name
        source = name.name if name.stem in PUBLIC_SOURCES else name.stem
        built = build(self.reading, pa.table(columns), context.names, source=source)
        self._refuse_marked_terms(built)
        return built if labelled else self._without_typography(built)

    def _weights(self) -> np.ndarray:
        weights = np.array(self.weights, float)
        given = weights[weights > 0]
        if len(given) and (missing := int(np.isnan(weights).sum())):
            self.reading.note(f"the median weight for {missing:,} edges without one", assumed=True)
        weights[np.isnan(weights)] = np.median(given) if len(given) else 1
        return weights

    def _refuse_marked_terms(self, built: KnowledgeBase) -> None:
        spelled = pc.replace_substring(built.senses["term"], "_", " ")
        marked = spelled.filter(pc.match_substring_regex(spelled, _MARKED_TERM))
        # A thesaurus of linguistics may have one such term, but a way of writing comes often.
        if len(marked) > len(spelled) / 1000:
            raise KbvecError(
                f"{self.reading}: {marked[0].as_py()!r} names a relation inside a term. Give each "
                "relation a column of its own, under a header such as term,synonyms,antonyms."
            )

    def _without_typography(self, built: KnowledgeBase) -> KnowledgeBase:
        """Lower case where capitals are a column's style. `spelling` keeps initial capitals."""
        columns = (list(compress(terms, self.leading)) for terms in (self.heads, self.tails))
        changes = {
            "_".join(old.split()): "_".join(new.split())
            for old, new in case_changes(*columns).items()
            if old != new
        }
        if not changes:
            return built
        self.reading.note(f"capitals as in {min(changes)!r} taken for typography", assumed=True)
        typed = zip(built.senses["term"].to_pylist(), built.spellings(), strict=True)
        terms, spellings = [], []
        for term, spelling in typed:
            terms.append(changes.get(term, term))
            spellings.append(spelling.lower() if term in changes and term.isupper() else spelling)
        return built.with_senses(term=terms, spelling=spellings)


def _without_labels(terms: list[str], language: str) -> pa.Array:
    """`dog` for `/c/en/dog/n`, and null for another language's term."""
    nodes = {term: _NODE.match(term) for term in set(terms)}
    plain = {term: node[2] if node[1] == language else None for term, node in nodes.items() if node}
    return pa.array([plain.get(term, term) for term in terms], pa.string())


def checked_group(place: str, terms: Iterable[str]) -> list[str]:
    """The distinct terms of a synonym group, which makes edges by the square of its size."""
    members = list(dict.fromkeys(filter(None, terms)))
    if len(members) > MAX_GROUP:
        raise KbvecError(
            f"{place}: a group has {len(members):,} synonyms, and the limit is {MAX_GROUP:,}. "
            "Split it, or check that its id is not shared by different concepts."
        )
    return members


def build(reading: Reading, edges: pa.Table, names: RelationNames, *, source: str) -> KnowledgeBase:
    """From the columns head, tail, relation (as the file names it) and weight."""
    spelled = edges["relation"].combine_chunks().dictionary_encode()
    meanings = names.require(spelled.dictionary.to_pylist(), str(reading))
    relations = pa.array([m.relation for m in meanings], pa.string()).take(spelled.indices)
    swapped = pa.array([m.swapped for m in meanings], pa.bool_()).take(spelled.indices)
    heads = pc.if_else(swapped, edges["tail"], edges["head"])
    tails = pc.if_else(swapped, edges["head"], edges["tail"])
    weights = edges["weight"].to_numpy()
    left_out = {
        "whose relation is ignored": np.asarray(pc.equal(relations, IGNORE)),
        "of weight 0": weights == 0,
        "with an end in another language": np.asarray(pc.or_(heads.is_null(), tails.is_null())),
    }
    keep = ~np.logical_or.reduce(list(left_out.values()))
    reading.notices += [
        f"{reading}: left out {mask.sum():,} edges {why}."
        for why, mask in left_out.items()
        if mask.any()
    ]
    heads, tails, relations = (column.filter(keep) for column in (heads, tails, relations))
    if keep.any():
        built = KnowledgeBase.from_edges(heads, tails, relations, weights[keep], source=source)
        if len(built):
            return built
    raise KbvecError(
        f"{reading} has no edge between two different terms. Put a term and its related terms "
        f"on each row. {' '.join(reading.notices)}".strip()
    )
