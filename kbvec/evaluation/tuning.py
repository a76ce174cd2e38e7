"""Search α, γ/β and δ on benchmarks, and say by cross-validation what the search is worth."""

import warnings
from dataclasses import asdict, astuple, dataclass, replace
from itertools import product
from typing import Unpack

import numpy as np
import pandas as pd

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Benchmark, fingerprints
from kbvec.evaluation.benchmarks.standard import iq_style_dev
from kbvec.evaluation.outcome import Outcome, blend_cosines, judge, scores
from kbvec.evaluation.scoring import Benchmarks, listed
from kbvec.layers.blended import BlendedVectors
from kbvec.layers.weights import Weights
from kbvec.model.stages import Model, StageSettings
from kbvec.vectors.algebra import blocks

ALPHAS = (0.25, 0.5, 1.0, 2.0, 4.0, 6.0, 8.0)
RATIOS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0)
DELTAS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.25)
FOLDS = 5
FEWEST_ITEMS = 20


@dataclass(frozen=True, eq=False)
class Tuning:
    """The weights that did best on all items, and a table of honest scores.

    `score` is cross-validated: the mean over folds, each scored at the weights that the other
    folds chose. `before` is the same mean at the weights that the search started from.
    """

    weights: Weights
    table: pd.DataFrame
    model: Model

    def _repr_html_(self) -> str:
        chosen = ", ".join(f"{name} = {value:g}" for name, value in asdict(self.weights).items())
        return f"<p><b>Best weights:</b> {chosen}</p>" + self.table.round(3).to_html(index=False)


def _sweep(
    vectors: BlendedVectors, benchmark: Benchmark, weights: np.ndarray, subsets: list[np.ndarray]
) -> np.ndarray:
    """The score on each subset of items at each row of `weights` (α, β, γ, δ): subsets × rows."""
    table = np.empty((len(subsets), len(weights)))
    for block in blocks(len(weights), max(1, 200_000 // len(benchmark.items))):
        cosines = blend_cosines(vectors.blend, benchmark, *weights[block].T[:, :, None])
        table[:, block] = [scores(benchmark, cosines, items) for items in subsets]
    return table


def score_grid(
    vectors: BlendedVectors,
    benchmark: Benchmark,
    alphas: tuple[float, ...] = ALPHAS,
    ratios: tuple[float, ...] = RATIOS,
) -> pd.DataFrame:
    """The score for each α (rows) and γ/β (columns), at β = 1 and the vectors' own δ.

    Args:
        vectors: A stage with weights, from `Model.live`.
        benchmark: Pairs or questions.
        alphas: The values of α.
        ratios: The values of γ/β.

    >>> layer2 = kbvec.load("best").live("layer2")
    >>> kbvec.score_grid(layer2, kbvec.iq_style_dev(), (1, 6), (0, 0.5, 1)).shape
    (2, 3)
    """
    weights = np.array(list(product(alphas, [1.0], ratios, [vectors.weights.delta])))
    table = _sweep(vectors, benchmark, weights, [np.ones(len(benchmark.items), bool)])
    index, columns = pd.Index(alphas, name="alpha"), pd.Index(ratios, name="gamma/beta")
    return pd.DataFrame(table.reshape(len(alphas), len(ratios)), index, columns)


def _folds(outcome: Outcome, seed: int) -> list[np.ndarray]:
    """Boolean arrays that split the items evenly. An item that repeats stays in one fold.

    scikit-learn's `StratifiedGroupKFold` takes 360 ms for 3,500 items, and this takes 1.
    """
    if outcome.covered < FEWEST_ITEMS:
        raise KbvecError(
            f"The model knows the words of only {outcome.covered} items of "
            f"{outcome.benchmark.name}. Cross-validation needs at least {FEWEST_ITEMS}."
        )
    keys = fingerprints(outcome.benchmark)
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), outcome.scored[first]))
    return [np.argsort(order)[group] % FOLDS == fold for fold in range(FOLDS)]


def tune(
    model: Model,
    benchmarks: Benchmarks = None,
    *,
    stage: str | None = None,
    seed: int = 0,
    **settings: Unpack[StageSettings],
) -> Tuning:
    """Search the weights that maximise the benchmarks' mean score, and cross-validate that.

    `Tuning.model` is `model` with the new defaults, and remembers which items chose them.

    Args:
        model: A model with a knowledge base.
        benchmarks: One or several. By default the questions that are kept for tuning.
        stage: layer2 or layer3. By default the last.
        seed: Chooses the folds.
        settings: Weights, relations and sources, as `Model.vectors` takes them.

    >>> tuning = kbvec.tune(kbvec.load("glove"))
    >>> tuning.model.manifest.weights == tuning.weights
    True
    """
    chosen = listed(iq_style_dev() if benchmarks is None else benchmarks)
    vectors = model.live(stage, **settings)
    deltas = DELTAS if vectors.stage == "layer3" else [vectors.weights.delta]
    # The current weights come first, so they win a tie.
    grid = np.array([astuple(vectors.weights), *product(ALPHAS, [1.0], RATIOS, deltas)])
    outcomes = [judge(vectors, benchmark) for benchmark in chosen]
    sweeps = []
    for outcome in outcomes:
        folds = _folds(outcome, seed)
        subsets = [outcome.counted, *(~fold for fold in folds), *folds]
        sweeps.append(_sweep(vectors, outcome.benchmark, grid, subsets))
    best, *by_fold = np.nan_to_num(np.mean(sweeps, axis=0)[: 1 + FOLDS], nan=-1).argmax(axis=1)
    rows = []
    for outcome, sweep in zip(outcomes, sweeps, strict=True):
        held_out = sweep[1 + FOLDS :]
        with warnings.catch_warnings(action="ignore"):  # A fold of equal ratings has no score.
            score = float(np.nanmean(held_out[np.arange(FOLDS), by_fold]))
            before = float(np.nanmean(held_out[:, 0]))
        low, high = outcome.interval_around(score)
        rows.append(
            outcome.summary() | {"score": score, "low": low, "high": high, "before": before}
        )
    weights = Weights(*grid[best].tolist())
    return Tuning(weights, pd.DataFrame(rows), tuned_on(model, chosen, weights))


def tuned_on(model: Model, benchmarks: list[Benchmark], weights: Weights) -> Model:
    """`model` with these default weights, and a record of the items that chose them."""
    names = (*model.manifest.tuned_on, *(benchmark.name for benchmark in benchmarks))
    manifest = replace(model.manifest, weights=weights, tuned_on=tuple(dict.fromkeys(names)))
    items = np.unique(np.concatenate([model.tuned_items, *map(fingerprints, benchmarks)]))
    return replace(model, manifest=manifest, tuned_items=items)
