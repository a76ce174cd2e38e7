"""`KnowledgeBase`: senses of terms, and typed, directed edges between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kbvec.display import summary_html
from kbvec.errors import KbvecError
from kbvec.knowledge.relations import RELATIONS
from kbvec.vectors.vocabulary import Vocabulary

_LABEL = pa.dictionary(pa.int32(), pa.string())
SENSES = pa.schema(
    {
        "term": pa.string(),  # with its case, and underscores for spaces
        "concept": pa.int32(),  # shared by the senses of one synset
        "pos": _LABEL,  # n, v, a or r; empty where the source gives none
        "definition": pa.string(),
        "prior": pa.float32(),  # how common this sense is for its term; the commonest has 1
        "spelling": pa.string(),  # as its file has it; null if that is the term with its spaces
    }
)
EDGES = pa.schema(
    {
        "head": pa.int32(),  # a row of the senses
        "tail": pa.int32(),
        "relation": _LABEL,
        "source": _LABEL,
        "weight": pa.float32(),
    }
)
Strings: TypeAlias = Sequence[str | None] | pa.Array | pa.ChunkedArray


@dataclass(frozen=True, eq=False, repr=False)
class KnowledgeBase:
    """Senses and the edges between them. A source without senses has one for each term.

    Args:
        senses: An Arrow table with the schema `SENSES`.
        edges: One with the schema `EDGES`.
        notices: What reading skipped or assumed.
        readings: How its files were read.

    >>> kbvec.KnowledgeBase.from_edges(["sofa"], ["couch"], "synonym").relations
    {'synonym': 2}
    """

    senses: pa.Table
    edges: pa.Table
    notices: tuple[str, ...] = ()
    readings: tuple[str, ...] = ()

    @staticmethod
    def from_edges(
        heads: Strings,
        tails: Strings,
        relations: Strings | str = "synonym",
        weights: Sequence[float] | np.ndarray | None = None,
        *,
        source: str = "custom",
    ) -> "KnowledgeBase":
        """Build from parallel columns. Symmetric relations are mirrored, and repeats dropped."""
        count = len(heads)
        names = _strings([relations] * count if isinstance(relations, str) else relations)
        weight = np.ones(count, np.float32) if weights is None else np.asarray(weights, np.float32)
        if not count == len(tails) == len(names) == len(weight):
            raise KbvecError("Heads, tails, relations and weights must be equally many.")
        if not (np.isfinite(weight) & (weight > 0)).all():
            raise KbvecError("Every edge's weight must be a number above 0.")
        if unknown := sorted(set(names.unique().to_pylist()) - set(RELATIONS)):
            raise KbvecError(f"Unknown relations {unknown}. Choose from: {', '.join(RELATIONS)}.")
        ends = pc.utf8_trim_whitespace(pa.concat_arrays([_strings(heads), _strings(tails)]))
        spelled = pc.replace_substring_regex(ends, r"[\s\p{Z}]+", " ").dictionary_encode()
        spellings, size = spelled.dictionary, len(spelled.dictionary)
        terms = pc.replace_substring(spellings, " ", "_")
        unusual = pc.if_else(pc.match_substring(spellings, "_"), spellings, None)
        blank = pa.repeat("", size)
        senses = [terms, np.arange(size), blank, blank, np.ones(size), unusual]
        head, tail = spelled.indices[:count], spelled.indices[count:]
        edges = [head, tail, names, pa.repeat(source, count), weight]
        return KnowledgeBase(table(senses, SENSES), table(edges, EDGES)).mirrored()

    def mirrored(self) -> "KnowledgeBase":
        """With each symmetric edge both ways, no loops, and the heaviest of repeated edges."""
        symmetric = [name for name, relation in RELATIONS.items() if relation.symmetric]
        back = self.edges.filter(self.mask("relation", symmetric))
        back = back.rename_columns({"head": "tail", "tail": "head"}).select(EDGES.names)
        both = replace(self, edges=pa.concat_tables([self.edges, back]).combine_chunks())
        keys = both._keys(both.column("head"), both.column("tail"))
        order = np.lexsort((-both.column("weight"), keys))
        order = order[np.diff(keys[order], prepend=-1) != 0]
        order = order[both.column("head")[order] != both.column("tail")[order]]
        return replace(self, edges=both.edges.take(order))

    def merge(self, other: "KnowledgeBase") -> "KnowledgeBase":
        """Both knowledge bases. An edge that each has stands twice, once for each source."""
        concepts = int(self.column("concept").max(initial=-1)) + 1
        senses = _shifted(other.senses, ["concept"], concepts)
        edges = _shifted(other.edges, ["head", "tail"], len(self.senses))
        return KnowledgeBase(
            pa.concat_tables([self.senses, senses]).combine_chunks(),
            pa.concat_tables([self.edges, edges]).combine_chunks(),
            self.notices + other.notices,
            self.readings + other.readings,
        )

    def repeats(self) -> np.ndarray:
        """Which edges have the terms and the relation of an edge from an earlier source."""
        if len(self.sources) < 2:
            return np.zeros(len(self), bool)
        term, source = self.labels("term")[0], self.labels("source")[0]
        keys = self._keys(term[self.column("head")], term[self.column("tail")])
        _, first, same = np.unique(keys, return_index=True, return_inverse=True)
        return source != source[first][same]

    def with_senses(self, **columns: Strings) -> "KnowledgeBase":
        """With these text columns of the senses replaced."""
        senses = self.senses
        for name, values in columns.items():
            senses = senses.set_column(SENSES.get_field_index(name), name, _strings(values))
        return replace(self, senses=senses)

    def spellings(self) -> list[str]:
        """Each sense's term with the spaces and the underscores that its source gives it."""
        terms, typed = (self.senses[name].to_pylist() for name in ("term", "spelling"))
        return list(map(_spelled, terms, typed))

    def cased_for(self, vocabulary: Vocabulary) -> "KnowledgeBase":
        """With the capitals back that were taken for typography, if `vocabulary` uses them."""
        terms, typed = self.senses["term"], pc.replace_substring(self.senses["spelling"], " ", "_")
        if not vocabulary.uses_capitals(typed.filter(pc.not_equal(typed, terms)).to_pylist()):
            return self
        return self.with_senses(term=pc.coalesce(typed, terms))

    def _keys(self, head: np.ndarray, tail: np.ndarray) -> np.ndarray:
        """One sortable number for each edge's relation, head and tail."""
        size = len(self.senses)
        return (self.labels("relation")[0].astype(np.int64) * size + head) * size + tail

    def filter(self, keep: np.ndarray) -> "KnowledgeBase":
        """With only the edges where the boolean array `keep` is true."""
        return replace(self, edges=self.edges.filter(keep))

    def _array(self, name: str) -> pa.ChunkedArray:
        return (self.edges if name in EDGES.names else self.senses)[name]

    def column(self, name: str) -> np.ndarray:
        """A numeric column of either table."""
        return self._array(name).to_numpy()

    def labels(self, name: str) -> tuple[np.ndarray, list[str]]:
        """A text column of either table, as a code for each row and the text for each code."""
        encoded = self._array(name).combine_chunks().dictionary_encode()
        return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()

    def mask(self, name: str, values: Iterable[str]) -> np.ndarray:
        """Which rows of a text column hold one of `values`."""
        codes, texts = self.labels(name)
        wanted = set(values)
        return np.array([text in wanted for text in texts], bool)[codes]

    def counts(self, name: str) -> dict[str, int]:
        """How many rows of a text column hold each value, the most first."""
        codes, texts = self.labels(name)
        tally = np.bincount(codes, minlength=len(texts))
        return {texts[i]: int(tally[i]) for i in np.argsort(-tally, kind="stable") if tally[i]}

    @cached_property
    def terms(self) -> list[str]:
        """The distinct terms."""
        return self.labels("term")[1]

    @property
    def phrases(self) -> list[str]:
        """The terms that may be several words, as `ice_cream` and `node.js` are."""
        return [term for term in self.terms if not term.isalnum()]

    @cached_property
    def relations(self) -> dict[str, int]:
        """The number of edges for each relation."""
        return self.counts("relation")

    @cached_property
    def sources(self) -> dict[str, int]:
        """The number of edges from each source."""
        return self.counts("source")

    @property
    def default_relations(self) -> tuple[str, ...]:
        """The relations here that count as related unless they are switched off."""
        return tuple(sorted(name for name in self.relations if RELATIONS[name].default))

    def describe(self, edges: np.ndarray) -> pa.Table:
        """These edges as text: head, relation, tail, source, weight and the tail's definition."""
        chosen = self.edges.take(edges)
        tails = self.senses.take(chosen["tail"])
        return pa.table(
            {
                "head": self.senses["term"].take(chosen["head"]),
                "relation": chosen["relation"].cast(pa.string()),
                "tail": tails["term"],
                "source": chosen["source"].cast(pa.string()),
                "weight": chosen["weight"],
                "definition": tails["definition"],
            }
        )

    @staticmethod
    def from_tables(senses: pa.Table, edges: pa.Table) -> "KnowledgeBase":
        """From stored tables. Those of format version 1 have no spellings."""
        if "spelling" not in senses.schema.names:
            senses = senses.append_column("spelling", pa.nulls(len(senses), pa.string()))
        return KnowledgeBase(senses, edges)

    def __len__(self) -> int:
        return len(self.edges)

    def __repr__(self) -> str:
        return f"<KnowledgeBase {' + '.join(self.sources)}: {len(self):,} edges>"

    def _repr_html_(self) -> str:
        facts = {
            "Terms": f"{len(self.terms):,}",
            "Edges": f"{len(self):,}",
            "Relations": ", ".join(f"{name} {n:,}" for name, n in self.relations.items()),
        }
        return summary_html(f"Knowledge base: {' + '.join(self.sources)}", facts)


def table(columns: Sequence[Iterable[object]], schema: pa.Schema) -> pa.Table:
    """An Arrow table of `SENSES` or `EDGES` from its columns, in order."""
    return pa.table(list(columns), names=schema.names).cast(schema)


def _spelled(term: str, typed: str | None) -> str:
    if typed is None or "_" not in typed:
        return term.replace("_", " ")
    return typed if typed.replace(" ", "_") == term else typed.lower()


def _strings(values: Strings) -> pa.Array:
    return pa.chunked_array(pa.table([values], ["text"])["text"].cast(pa.string())).combine_chunks()


def _shifted(content: pa.Table, names: list[str], offset: int) -> pa.Table:
    for name in names:
        moved = pc.add(content[name], pa.scalar(offset, pa.int32()))
        content = content.set_column(content.schema.get_field_index(name), name, moved)
    return content
