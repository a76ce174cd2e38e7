"""`make_map`: the same words in two dimensions, for each of several sets of vectors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from kbvec.errors import KbvecError
from kbvec.explore.projection import overlap, pca_layouts, tsne_layouts
from kbvec.explore.word_sets import WordSet
from kbvec.vectors.algebra import dots, unit
from kbvec.vectors.store import Vectors

PROJECTIONS = {"tsne": "t-SNE", "pca": "PCA", "axes": "Word pairs"}
PERPLEXITY = 20
FEWEST_WORDS = 4
MOST_WORDS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class WordMap:
    """`layouts` is stages × words × 2, and `spaces` holds each stage's unit vectors, words × dim.

    `description` puts the `projection` in words, and `axes` names the two axes where they have a
    meaning. `missing` lists the words left out.
    """

    stages: list[str]
    words: list[str]
    roles: list[str]
    links: list[tuple[int, int, str]]
    layouts: np.ndarray
    spaces: list[np.ndarray]
    projection: str
    description: str
    axes: tuple[str, str] | None
    missing: tuple[str, ...]

    @property
    def neighbor_count(self) -> int:
        """How many nearest words `measures` looks at."""
        return min(10, (len(self.words) - 1) // 3)

    @property
    def stretch(self) -> float:
        """How unequal the axes' scales may be. PCA keeps distances; t-SNE only what is near."""
        return {"pca": 1, "tsne": 1.5, "axes": np.inf}[self.projection]

    def linked(self, role: str) -> np.ndarray:
        """The positions of keywords, and of the words with this role for them: 2 × links."""
        return np.array([link[:2] for link in self.links if link[2] == role], int).reshape(-1, 2).T

    @cached_property
    def measures(self) -> pd.DataFrame:
        """For each stage, what tells real movement from the projection's noise.

        overlap: the share of each word's nearest words on this map, in all dimensions, that it had
        at the stage before. trustworthiness: 1 if the words drawn close are close.
        strong, common, antonym: the mean cosine between keywords and their words of that role.
        """
        from sklearn.manifold import trustworthiness

        count = self.neighbor_count
        overlaps = [overlap(old, new, count) for old, new in pairwise(self.spaces)]
        drawn = zip(self.spaces, self.layouts, strict=True)
        columns = {
            "overlap": [np.nan, *overlaps],
            "trustworthiness": [trustworthiness(*two, n_neighbors=count) for two in drawn],
        }
        for role in ("strong", "common", "antonym"):
            heads, tails = self.linked(role)
            if len(heads):
                columns[role] = [dots(space[heads], space[tails]).mean() for space in self.spaces]
        return pd.DataFrame(columns, pd.Index(self.stages, name="stage"))

    @property
    def coordinates(self) -> pd.DataFrame:
        """One row for each stage and word, with its role, x and y."""
        times = len(self.stages)
        x, y = self.layouts.reshape(-1, 2).T
        stages = np.repeat(self.stages, len(self.words))
        return pd.DataFrame(
            {
                "stage": stages,
                "word": self.words * times,
                "role": self.roles * times,
                "x": x,
                "y": y,
            }
        )

    def __repr__(self) -> str:
        return f"<WordMap: {len(self.words)} words, {self.description}, {', '.join(self.stages)}>"


def make_map(
    stages: Mapping[str, Vectors],
    words: WordSet | Iterable[str],
    *,
    projection: str = "tsne",
    perplexity: float = PERPLEXITY,
    seed: int = 0,
    axes: Sequence[tuple[str, str]] = (),
) -> WordMap:
    """Map the words that every stage has. The same arguments always give the same map.

    `stages` is any vectors by name, in order; their dimensions may differ. `projection` is `tsne`,
    `pca` or `axes`. The last takes two word pairs as `axes`, and places a word by its cosine to the
    direction from each pair's first word to its second.
    """
    if projection not in PROJECTIONS:
        raise KbvecError(
            f"Unknown projection {projection!r}. Choose from: {', '.join(PROJECTIONS)}."
        )
    chosen = words if isinstance(words, WordSet) else WordSet(dict.fromkeys(words, "word"))
    kept, spaces = _shared_rows(stages, chosen.words)
    description, titles = PROJECTIONS[projection], None
    if projection == "tsne":
        perplexity = max(1, min(perplexity, (len(kept) - 1) // 2))
        layouts = tsne_layouts(spaces, perplexity, seed)
        description += f", perplexity {perplexity:g}, seed {seed}"
    elif projection == "pca":
        layouts = pca_layouts(spaces)
    else:
        directions = [_directions(vectors, axes) for vectors in stages.values()]
        layouts = np.array([a @ b.T for a, b in zip(spaces, directions, strict=True)])
        titles = " → ".join(axes[0]), " → ".join(axes[1])
    at = {word: position for position, word in enumerate(kept)}
    links = [(at[a], at[b], role) for a, b, role in chosen.links if a in at and b in at]
    missing = (*chosen.missing, *(word for word in chosen.words if word not in at))
    roles = [chosen.roles[word] for word in kept]
    return WordMap(
        list(stages), kept, roles, links, layouts, spaces, projection, description, titles, missing
    )


def _shared_rows(
    stages: Mapping[str, Vectors], words: list[str]
) -> tuple[list[str], list[np.ndarray]]:
    if not stages:
        raise KbvecError("A map needs at least one set of vectors.")
    rows = np.array([vectors.vocabulary.find_all(words) for vectors in stages.values()])
    shared = np.flatnonzero((rows >= 0).all(axis=0))
    if not FEWEST_WORDS <= len(shared) <= MOST_WORDS:
        raise KbvecError(
            f"A map needs {FEWEST_WORDS} to {MOST_WORDS:,} words that every stage has, "
            f"but there are {len(shared):,}."
        )
    each = zip(stages.values(), rows[:, shared], strict=True)
    return [words[i] for i in shared], [unit(v.rows(found).astype(float)) for v, found in each]


def _directions(vectors: Vectors, axes: Sequence[tuple[str, str]]) -> np.ndarray:
    if len(axes) != 2 or any(len(pair) != 2 for pair in axes):
        raise KbvecError("Each of the two axes needs two words, such as: bad, good.")
    directions = np.array([unit(vectors[end]) - unit(vectors[start]) for start, end in axes])
    if not directions.any(axis=1).all():
        raise KbvecError("An axis needs two different words, such as: bad, good.")
    return unit(directions)
