"""Edges as a file spells them, and their way into a `KnowledgeBase`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kbvec.errors import KbvecError, announce
from kbvec.files.cells import case_changes
from kbvec.files.compressed import unpacked_name
from kbvec.knowledge.base import KnowledgeBase
from kbvec.knowledge.names import IGNORE, RelationNames

MAX_GROUP = 1000
MAX_EDGES = 10_000_000

_NODE = re.compile(r"/c/([a-z-]+)/([^/]+)")


@dataclass
class Edges:
    """Parallel columns, with the file's own relation names. A missing weight is None."""

    path: Path
    heads: list[str] = field(default_factory=list)
    tails: list[str] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    weights: list[float | None] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # Which edges start at a row's first term: their two ends are the file's two columns.
    leading: list[bool] = field(default_factory=list)

    def extend(
        self, heads: list[str], tails: list[str], relations: list[str], weights: list[float | None]
    ) -> None:
        if len(self.heads) + len(heads) > MAX_EDGES:
            raise KbvecError(
                f"{self.path} makes more than {MAX_EDGES:,} edges, the limit for one file. "
                "Keep only the rows that you need."
            )
        self.heads += heads
        self.tails += tails
        self.relations += relations
        self.weights += weights
        self.leading += [True] * len(heads)

    def link(self, head: str, tails: list[str], relation: str, weight: float | None = None) -> None:
        """An edge from `head` to each of `tails`."""
        count = len(tails)
        self.extend([head] * count, tails, [relation] * count, [weight] * count)

    def group(self, place: str, terms: Iterable[str], weight: float | None = None) -> None:
        """Make every two of `terms` synonyms."""
        members = checked_group(place, terms)
        led = len(self.heads) + len(members) - 1
        for position, head in enumerate(members[:-1]):
            self.link(head, members[position + 1 :], "synonym", weight)
        if len(members) > 2:
            self.leading[led:] = [False] * (len(self.heads) - led)

    def build(self, names: RelationNames, language: str) -> KnowledgeBase:
        """The knowledge base, with plain spellings and with ConceptNet's labels resolved."""
        spellings = self._spellings(language)
        heads, tails = (
            pa.array(list(map(spellings.get, terms, terms)) if spellings else terms, pa.string())
            for terms in (self.heads, self.tails)
        )
        relations = pa.array(self.relations, pa.string())
        weights = np.array(self.weights, float)
        given = weights[weights > 0]
        if len(given) and (missing := int(np.isnan(weights).sum())):
            self.notices.append(f"{self.path}: {missing:,} edges without a weight got the median.")
        weights[np.isnan(weights)] = np.median(given) if len(given) else 1
        columns = {"head": heads, "tail": tails, "relation": relations, "weight": weights}
        source = unpacked_name(self.path).stem
        return build(self.path, pa.table(columns), names, source=source, notices=self.notices)

    def _spellings(self, language: str) -> dict[str, str | None]:
        """A new spelling for each term that needs one, and None for another language's."""
        if not (self.heads and _NODE.match(self.heads[0])):
            changes = case_changes(
                *(list(compress(c, self.leading)) for c in (self.heads, self.tails))
            )
            changed = {old: new for old, new in changes.items() if old != new}
            if changed:
                self.notices.append(
                    f"{self.path}: took the capitals of {len(changed):,} terms, such as "
                    f"{min(changed)!r}, for typography, and read them in lower case."
                )
            return dict(changed)
        nodes = {term: _NODE.match(term) for term in {*self.heads, *self.tails}}
        return {term: n[2] if n[1] == language else None for term, n in nodes.items() if n}


def checked_group(place: str, terms: Iterable[str]) -> list[str]:
    """The distinct terms of a synonym group, which makes edges by the square of its size."""
    members = list(dict.fromkeys(filter(None, terms)))
    if len(members) > MAX_GROUP:
        raise KbvecError(
            f"{place}: a group has {len(members):,} synonyms, and the limit is {MAX_GROUP:,}. "
            "Split it, or check that its id is not shared by different concepts."
        )
    return members


def build(
    path: Path, edges: pa.Table, names: RelationNames, *, source: str, notices: list[str]
) -> KnowledgeBase:
    """From the columns head, tail, relation (as the file names it) and weight."""
    spelled = edges["relation"].combine_chunks().dictionary_encode()
    meanings = names.require(spelled.dictionary.to_pylist(), str(path))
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
    notices = notices + [
        f"{path}: left out {mask.sum():,} edges {why}."
        for why, mask in left_out.items()
        if mask.any()
    ]
    heads, tails, relations = (column.filter(keep) for column in (heads, tails, relations))
    built = keep.any() and KnowledgeBase.from_edges(
        heads, tails, relations, weights[keep], source=source, notices=tuple(notices)
    )
    if not built:
        raise KbvecError(
            f"{path} has no edge between two different terms. Put a term and its related terms "
            f"on each row. {' '.join(notices)}".strip()
        )
    announce(notices)
    return built
