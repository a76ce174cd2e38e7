"""Choose the words of a map, and give each its role."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from kbvec.errors import KbvecError
from kbvec.model.stages import Model

THEMES = {
    "Synonyms": ("brave", "cheap", "calm"),
    "Opposites": ("hot", "cold", "rich", "poor"),
    "The paper's AUGUST": ("august", "dignified", "petty"),
    "Several senses": ("bank", "spring", "bright"),
    "Feelings": ("joy", "anger", "fear", "grief"),
    "Verbs": ("walk", "speak", "buy", "think"),
    "Animals": ("dog", "horse", "eagle", "salmon"),
    "Rare words": ("laconic", "ephemeral", "obdurate"),
}


class Link(NamedTuple):
    """From a keyword to a word that is `strong`, `common` or an `antonym` for it."""

    keyword: str
    word: str
    role: str


@dataclass(frozen=True)
class WordSet:
    """`roles` maps each word to its role, the first to be labelled first.

    `missing` lists the words that were asked for and are not in the corpus vocabulary.
    """

    roles: dict[str, str]
    links: tuple[Link, ...] = ()
    missing: tuple[str, ...] = ()

    @property
    def words(self) -> list[str]:
        return list(self.roles)


def linked_rows(matrix: sparse.csr_array, row: int) -> np.ndarray:
    """The rows that one row of a words × words matrix marks."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def roles_around(model: Model, row: int, **links: Any) -> dict[int, str]:
    """The role of each row that the knowledge base ties to `row`, under these `links`."""
    if model.graph is None:
        return {}
    strong, common = model.related(**links)
    matrices = {"antonym": model.graph.opposites, "common": common, "strong": strong}
    return {
        other: role
        for role, matrix in matrices.items()
        for other in linked_rows(matrix, row).tolist()
    }


def choose_words(
    model: Model,
    keywords: str | Iterable[str],
    size: int = 60,
    *,
    also: Iterable[str] = (),
    **links: Any,
) -> WordSet:
    """The keywords and `also`, and up to `size` words in all with those around the keywords.

    Each keyword brings, in turn, its antonyms, its strong and common words, and its neighbours
    before and after the paper's layers, at the model's own weights: no slider changes the set.
    `links` are the `relations` and `sources` of `Model.vectors`.
    """
    vocabulary = model.base.vocabulary
    asked, also = [keywords] if isinstance(keywords, str) else list(keywords), list(also)
    rows = list(dict.fromkeys(row for row in vocabulary.find_all(asked).tolist() if row >= 0))
    if not rows:
        raise vocabulary.unknown(asked[0]) if asked else KbvecError("Name at least one keyword.")
    ties = {row: roles_around(model, row, **links) for row in rows}
    given = dict.fromkeys(rows + [row for row in vocabulary.find_all(also).tolist() if row >= 0])
    candidates = dict.fromkeys([*given, *_candidates(model, ties, size, links)])
    chosen = list(candidates)[: max(size, len(given))]
    words = vocabulary.words
    found = tuple(
        Link(words[keyword], words[row], tied[row])
        for keyword, tied in ties.items()
        for row in chosen
        if row in tied
    )
    roles = dict.fromkeys((words[row] for row in chosen), "unrelated" if model.graph else "word")
    for role in ("antonym", "common", "strong"):
        roles |= {link.word: role for link in found if link.role == role}
    roles |= {words[row]: "keyword" for row in rows}
    return WordSet(roles, found, tuple(w for w in asked + also if vocabulary.find(w) is None))


def _candidates(
    model: Model, ties: dict[int, dict[int, str]], size: int, links: dict[str, Any]
) -> list[int]:
    keywords = np.array(list(ties))
    nearest = [
        model.vectors(stage, **links).nearest(keywords, size, among=len(model.base))[0]
        for stage in model.stages[:3:2]
    ]
    closeness = model.layer1 or model.base
    queues = []
    for position, (keyword, tied) in enumerate(ties.items()):
        rows = np.array(list(tied), np.int64)
        rows = rows[
            np.argsort(-closeness.cosines(rows, np.full_like(rows, keyword)), kind="stable")
        ]
        by_role = [[r for r in rows.tolist() if tied[r] == role] for role in ("strong", "common")]
        opposites = [row for row in rows.tolist() if tied[row] == "antonym"]
        neighbors = [each[position].tolist() for each in nearest]
        # Words that only the corpus ties to the keyword show what the layers leave behind.
        neighbors.insert(0, [row for row in neighbors[0] if row not in tied])
        queues.append(list(dict.fromkeys(_in_turn([opposites, *by_role, *neighbors]))))
    return _in_turn(queues)


def _in_turn(queues: Sequence[Sequence[int]]) -> list[int]:
    return [row for row in chain.from_iterable(zip_longest(*queues)) if row is not None]
