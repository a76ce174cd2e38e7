"""`report`: every table that `kbvec evaluate` can be asked for."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from kbvec.errors import KbvecError
from kbvec.evaluation.audits.leakage import audit
from kbvec.evaluation.audits.recovery import recovery
from kbvec.evaluation.audits.reruns import rerun, seed_spread, stored_reruns
from kbvec.evaluation.benchmarks.items import Benchmark
from kbvec.evaluation.comparison import Methods, compare, published
from kbvec.evaluation.scoring import evaluate
from kbvec.model.opening import as_model
from kbvec.model.stages import Model
from kbvec.progress import Progress, silent
from kbvec.vectors.store import Vectors

if TYPE_CHECKING:
    from kbvec.corpus.prepare import Sources


def _at_weights(model: Model, settings: dict[str, Any]) -> Model:
    """`model` with the weights in `settings` as its defaults, which a new build is scored at."""
    if settings.get("relations") is not None or settings.get("sources") is not None:
        raise KbvecError(
            "A model is built again with its own relations and sources. Leave out `relations` "
            "and `sources`, or else `without`, `seeds` and `holdout`."
        )
    weights = model.manifest.weights
    weights = weights.changed(**{name: settings.get(name) for name in asdict(weights)})
    return replace(model, manifest=replace(model.manifest, weights=weights))


def report(
    target: Model | Vectors,
    benchmarks: list[Benchmark],
    *,
    methods: Methods = None,
    others: Sequence[Vectors] = (),
    test: tuple[str, str] | None = None,
    with_audit: bool = False,
    without: Sequence[str] = (),
    seeds: int | None = None,
    corpus: "Sources | None" = None,
    holdout: bool = False,
    with_published: bool = False,
    progress: Progress = silent,
    **settings: Any,
) -> dict[str, pd.DataFrame]:
    """The tables by title, the scores first. `settings` are those of `Model.vectors`."""
    model = as_model(target)
    recipe = _at_weights(model, settings) if without or holdout or seeds is not None else model
    again: dict[str, Any] = {"corpus": corpus, "progress": progress}
    compared = compare(
        target, benchmarks, methods=methods, others=others, progress=progress, **settings
    )
    if methods or others:
        tables = {"scores on common items": compared.table}
    else:
        tables = {"scores": evaluate(target, benchmarks, **settings)}
    if test:
        tables["paired test"] = compared.test(*test)
    if with_audit:
        tables["leakage audit"] = audit(model, benchmarks, rows=compared.rows)
        stored = stored_reruns(model)
        if len(stored) and (asked := stored.benchmark.isin([b.name for b in benchmarks])).any():
            tables["built again without the test (stored)"] = stored[asked]
    for remove in without:
        table = rerun(recipe, benchmarks, remove=remove, methods=methods, **again)
        tables[f"built again without the test {remove}"] = table
    if seeds is not None:
        table = seed_spread(recipe, benchmarks, seeds=seeds, methods=methods, **again)
        tables["spread over seeds"] = table
    if holdout:
        tables["withheld synonyms recovered"] = recovery(recipe, methods=methods, **again).table
    if with_published:
        tables["published, on the paper's corpus and questions"] = published()
    return tables
