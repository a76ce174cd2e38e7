"""What changed from stage to stage: neighbours, similarities, whole words and benchmark items."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Questions
from kbvec.evaluation.outcome import Outcome
from kbvec.evaluation.statistics import ranks
from kbvec.layers.blended import BlendedVectors
from kbvec.model.stages import Model
from kbvec.vectors.algebra import blocks, divide, dots, unit
from kbvec.vectors.store import Vectors

REFERENCE_WORDS = 5000


def stages(model: Model, **settings: Any) -> dict[str, Vectors]:
    """Every stage of a model by name, at the `settings` of `Model.vectors`."""
    return {stage: model.vectors(stage, **settings) for stage in model.stages}


def similarities(stages: Mapping[str, Vectors], first: str, second: str) -> dict[str, float]:
    """Two words' cosine at each stage; NaN where a stage lacks either."""
    cosines = {}
    for name, vectors in stages.items():
        one, other = vectors.get(first), vectors.get(second)
        cosines[name] = np.nan if one is None or other is None else float(unit(one) @ unit(other))
    return cosines


def compare_neighbors(stages: Mapping[str, Vectors], word: str, count: int = 10) -> pd.DataFrame:
    """A word's neighbours at each stage that has it: stage, word, similarity and change.

    `change` is `gained` or `kept`, against the stage before; that stage's other neighbours follow
    as `lost`, without a similarity. The search keeps to the first stage's number of words, so that
    the words which layer III adds do not pass for movement.
    """
    among = len(next(iter(stages.values())))
    rows: list[tuple[str, str, float, str]] = []
    before: list[str] = []
    for name, vectors in stages.items():
        if word not in vectors:
            continue
        if isinstance(vectors, BlendedVectors):
            found = dict(vectors.neighbors(word, count, among))
        else:
            found = dict(_stored_neighbors(vectors, word, count, among))
        for other, similarity in found.items():
            rows.append(
                (name, other, similarity, "gained" if before and other not in before else "kept")
            )
        rows += [(name, other, np.nan, "lost") for other in before if other not in found]
        before = list(found)
    if not rows:
        raise list(stages.values())[-1].vocabulary.unknown(word)
    return pd.DataFrame(rows, columns=["stage", "word", "similarity", "change"])


_stored_neighbors = lru_cache(maxsize=64)(Vectors.neighbors)


def rank_changes(before: Vectors, after: Vectors, among: int | None = None) -> pd.DataFrame:
    """`before`'s words, or its first `among`, by how much they changed: word, change; most first.

    A word's change is 1 less the correlation between its cosines to the first 5,000 words before
    and after: 0 if it keeps its place among them, 1 if the two places are unrelated. It ignores
    rotation, so it also compares vectors that were trained apart or have other dimensions.
    """
    words = before.words[: max(among or len(before), REFERENCE_WORDS)]
    theirs = after.vocabulary.find_all(words)
    mine = np.flatnonzero(theirs >= 0)
    if not len(mine):
        raise KbvecError(f"{before.name} and {after.name} have no word in common.")
    reference = mine[:REFERENCE_WORDS]
    old, new = unit(before.rows(reference)), unit(after.rows(theirs[reference]))
    old, new = old - old.mean(axis=0), new - new.mean(axis=0)
    # With these three dim × dim products, no words × words matrix is needed.
    across, old_own, new_own = old.T @ new, old.T @ old, new.T @ new
    mine = mine[mine < (among or len(before))]
    change = np.empty(len(mine))
    for block in blocks(len(mine)):
        x, y = before.rows(mine[block]), after.rows(theirs[mine[block]])
        spread = np.sqrt((dots(x @ old_own, x) * dots(y @ new_own, y)).clip(0))
        change[block] = np.where(spread > 0, 1 - divide(dots(x @ across, y), spread), 0)
    frame = pd.DataFrame({"word": [words[row] for row in mine], "change": change.clip(0).round(5)})
    return frame.sort_values("change", ascending=False, kind="stable", ignore_index=True)


def item_changes(before: Outcome, after: Outcome) -> pd.DataFrame:
    """The items that both cover, the most helped first: item, first, second, before, after, gain.

    For pairs, `before` and `after` are cosines, and `gain` is how many places closer the cosine's
    rank came to the rating's. For questions, they are the answer's lead over the best other option.
    """
    benchmark = after.benchmark
    items = np.flatnonzero(before.scored & after.scored)
    if isinstance(benchmark, Questions):
        old, new = (_leads(benchmark, outcome.cosines)[items] for outcome in (before, after))
        gain = new - old
    else:
        old, new = before.cosines[items], after.cosines[items]
        gain = new - old
        if len(items):
            human, was, now = ranks(
                np.array([benchmark.ratings[items], old.round(6), new.round(6)])
            )
            gain = np.abs(was - human) - np.abs(now - human)
    order = np.argsort(-gain, kind="stable")
    tested = np.array(benchmark.tested, object).reshape(-1, 2)[items]
    columns = {"item": items, "first": tested[:, 0], "second": tested[:, 1]}
    columns |= {"before": old, "after": new, "gain": gain}
    return pd.DataFrame({name: column[order] for name, column in columns.items()})


def _leads(questions: Questions, cosines: np.ndarray) -> np.ndarray:
    signed = np.nan_to_num(-cosines if questions.opposites else cosines, nan=-1)
    answers = np.arange(len(signed)), questions.answers
    right = signed[answers]
    signed[answers] = -1
    return right - signed.max(axis=1)
