"""`compare`: a model's stages, other methods and other vectors, on the same items."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import numpy as np
import pandas as pd

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Benchmark
from kbvec.evaluation.benchmarks.standard import PUBLISHED
from kbvec.evaluation.outcome import Outcome, judge
from kbvec.evaluation.scoring import Benchmarks, describe, listed, stages_of
from kbvec.knowledge.base import KnowledgeBase
from kbvec.layers.baselines import Method
from kbvec.model.stages import Model, StageSettings
from kbvec.progress import Progress, silent
from kbvec.vectors.store import Vectors

Methods = Mapping[str, Method] | None


def run_methods(
    model: Model,
    methods: Methods,
    knowledge: KnowledgeBase | None = None,
    progress: Progress = silent,
) -> list[Vectors]:
    """Each method's result on the model's `base` and knowledge base, as a stage of that name."""
    results = []
    for name, method in (methods or {}).items():
        progress(f"Running {name}", 0, 1)
        used = model.require_graph().knowledge if knowledge is None else knowledge
        vectors = method(model.vectors("base"), used)
        if not isinstance(vectors, Vectors):
            found = type(vectors).__name__
            raise KbvecError(f"The method {name} returned a {found}, not kbvec.Vectors.")
        results.append(vectors.labelled(model.name, name, Vectors.tuned_items))
        progress(f"Running {name}", 1, 1)
    return results


def by_name(rows: Iterable[Vectors], others: Iterable[Vectors] = ()) -> dict[str, Vectors]:
    """Stages and methods under their own names, and then other vectors under theirs."""
    labels = [(vectors.stage, vectors) for vectors in rows]
    labels += [(v.name if v.stage == "base" else f"{v.name} {v.stage}", v) for v in others]
    named = dict(labels)
    if len(named) < len(labels):
        names = [name for name, _ in labels]
        raise KbvecError(f"Two rows are called {max(names, key=names.count)!r}. Rename one.")
    return named


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """`rows` holds each row's vectors by name, ready for `kbvec.explore` or `audit`."""

    rows: dict[str, Vectors]
    benchmarks: list[Benchmark]

    def outcome(self, row: str, benchmark: Benchmark) -> Outcome:
        """One row's outcome on all the items."""
        if row not in self.rows:
            raise KbvecError(f"There is no row {row!r}. Choose from: {', '.join(self.rows)}.")
        return judge(self.rows[row], benchmark)

    @cached_property
    def table(self) -> pd.DataFrame:
        """`score`, `low` and `high` are on the `common` items, which every row covers.

        `covered` and `own_score` are what the row has by itself, as `evaluate` gives them.
        """
        records = []
        for benchmark in self.benchmarks:
            outcomes = {row: self.outcome(row, benchmark) for row in self.rows}
            common = np.all([outcome.scored for outcome in outcomes.values()], axis=0)
            for row, outcome in outcomes.items():
                own: dict[str, float] = {"covered": outcome.covered, "total": outcome.total}
                own |= {"common": int(common.sum()), "own_score": outcome.score}
                records.append({"row": row} | describe(self.rows[row], outcome.on(common)) | own)
        return pd.DataFrame(records)

    def test(self, first: str, second: str) -> pd.DataFrame:
        """A paired test of `first` less `second` on each benchmark, on the items both cover."""
        return pd.DataFrame(
            {"first": first, "second": second, "benchmark": benchmark.name}
            | self.outcome(first, benchmark).minus(self.outcome(second, benchmark))._asdict()
            for benchmark in self.benchmarks
        )

    def __repr__(self) -> str:
        return self._wide().to_string()

    def _repr_html_(self) -> str:
        return self._wide().to_html()

    def _wide(self) -> pd.DataFrame:
        table = self.table
        cells = [f"{r.score:.3f} [{r.low:.3f}, {r.high:.3f}]" for r in table.itertuples()]
        heads = [f"{r.benchmark} ({r.common} of {r.total})" for r in table.itertuples()]
        wide = table.assign(cell=cells, head=heads).pivot(
            index="row", columns="head", values="cell"
        )
        return wide.loc[list(self.rows), list(dict.fromkeys(heads))].rename_axis(
            index=None, columns=None
        )


def compare(
    target: Model | Vectors,
    benchmarks: Benchmarks = None,
    *,
    methods: Methods = None,
    others: Iterable[Vectors] = (),
    stage: str | None = None,
    progress: Progress = silent,
    **settings: Unpack[StageSettings],
) -> Comparison:
    """Compare a model's stages with other methods and vectors, on the items that all cover.

    Args:
        target: A model, or plain vectors.
        benchmarks: One or several. By default SimLex-999, WordSim-353 and IQ-style 323.
        methods: Functions from `base` and the knowledge base to vectors, by name; each adds a row.
        others: Vectors from elsewhere; each adds a row.
        stage: One stage, in place of all.
        progress: Called with a step's name, the units done and their total.
        settings: Weights, relations and sources, as `Model.vectors` takes them.

    >>> compared = kbvec.compare(kbvec.load("best"), kbvec.iq_style_dev())
    >>> bool(compared.test("layer3", "base").p_value[0] < 0.05)
    True
    """
    rows = stages_of(target, stage, **settings)
    if methods:
        if not isinstance(target, Model):
            raise KbvecError(f"{target.name} has no knowledge base. Enhance it first.")
        rows += run_methods(target, methods, progress=progress)
    return Comparison(by_name(rows, others), listed(benchmarks))


def published() -> pd.DataFrame:
    """The paper's Table 2: published figures, on its own corpus and its own questions.

    >>> kbvec.published().empty
    False
    """
    return pd.DataFrame(
        {"row": f"{row} (published)", "benchmark": benchmark, "score": score}
        for row, scores in PUBLISHED.items()
        for benchmark, score in scores.items()
    )
