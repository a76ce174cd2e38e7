"""`evaluate`: a table of scores for a model's stages or for plain vectors."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
import pandas as pd

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Benchmark, fingerprints
from kbvec.evaluation.benchmarks.standard import standard_benchmarks
from kbvec.evaluation.outcome import Outcome, judge
from kbvec.model.stages import Model, StageSettings
from kbvec.vectors.store import Vectors

Benchmarks = Benchmark | Iterable[Benchmark] | None


def listed(benchmarks: Benchmarks) -> list[Benchmark]:
    """One benchmark or several as a list; the standard ones for None."""
    if benchmarks is None:
        return standard_benchmarks()
    return [benchmarks] if isinstance(benchmarks, Benchmark) else list(benchmarks)


def stages_of(
    target: Model | Vectors, stage: str | None = None, **settings: Unpack[StageSettings]
) -> list[Vectors]:
    """The vectors of every stage that `target` has, or of the one that is named."""
    if isinstance(target, Model):
        return [target.vectors(name, **settings) for name in ([stage] if stage else target.stages)]
    if stage not in (None, target.stage) or any(value is not None for value in settings.values()):
        raise KbvecError(
            f"{target.name} is plain vectors, with no other stages or weights. Enhance it first."
        )
    return [target]


def describe(vectors: Vectors, outcome: Outcome) -> dict[str, Any]:
    """One row of a table of results."""
    tuned = np.isin(fingerprints(outcome.benchmark)[outcome.counted], vectors.tuned_items)
    names = {"model": vectors.name, "stage": vectors.stage}
    return names | outcome.summary() | {"tuned_on": int(tuned.sum())}


def evaluate(
    target: Model | Vectors,
    benchmarks: Benchmarks = None,
    *,
    stage: str | None = None,
    **settings: Unpack[StageSettings],
) -> pd.DataFrame:
    """A table with one row for each stage and benchmark. Plain vectors are the stage `base`.

    `low` and `high` bound the score's 95% interval. `tuned_on` counts the items that the model's
    settings were chosen on: unless it is 0, the score flatters the model.

    Args:
        target: A model, or plain vectors.
        benchmarks: One or several. By default SimLex-999, WordSim-353 and IQ-style 323.
        stage: One stage, in place of all.
        settings: Weights, relations and sources, as `Model.vectors` takes them.

    >>> kbvec.evaluate(kbvec.load("glove"), kbvec.iq_style(), alpha=2).stage.tolist()
    ['base', 'layer1', 'layer2']
    """
    chosen = listed(benchmarks)
    return pd.DataFrame(
        describe(vectors, judge(vectors, benchmark))
        for vectors in stages_of(target, stage, **settings)
        for benchmark in chosen
    )
