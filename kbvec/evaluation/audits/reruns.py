"""Build a model again, without the test in its knowledge base or with other seeds."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from kbvec.errors import KbvecError
from kbvec.evaluation.audits.leakage import without_pairs, without_words
from kbvec.evaluation.benchmarks.items import Benchmark
from kbvec.evaluation.comparison import Methods, run_methods
from kbvec.evaluation.outcome import judge
from kbvec.evaluation.scoring import Benchmarks, listed, stages_of
from kbvec.knowledge.base import KnowledgeBase
from kbvec.model.stages import Model
from kbvec.progress import Progress, silent

if TYPE_CHECKING:
    from kbvec.corpus.prepare import Sources
REMOVALS = ("pairs", "words")


def _scores(
    model: Model, benchmarks: list[Benchmark], methods: Methods, **how: Any
) -> Iterator[dict[str, Any]]:
    """Rebuild `model` as `how` says, and score its stages and the methods."""
    from kbvec.pipeline.rebuilding import rebuild

    again = rebuild(model, **how)
    for vectors in stages_of(again) + run_methods(again, methods, progress=how["progress"]):
        for benchmark in benchmarks:
            yield {"row": vectors.stage} | judge(vectors, benchmark).summary()


def without_tests(
    knowledge: KnowledgeBase, benchmarks: list[Benchmark], remove: str
) -> KnowledgeBase:
    """`knowledge` less the edges of the benchmarks' "pairs", or of all their "words"."""
    pairs = [pair for benchmark in benchmarks for pair in benchmark.tested]
    if remove == "pairs":
        return without_pairs(knowledge, pairs)
    return without_words(knowledge, [word for each in benchmarks for word in each.words])


def rerun(
    model: Model,
    benchmarks: Benchmarks = None,
    *,
    remove: str = "pairs",
    methods: Methods = None,
    corpus: "Sources | None" = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The scores after building all layers again with the benchmarks out of the knowledge base.

    All the benchmarks are removed at once, and the model's default weights are used. The starters'
    results are in `stored_reruns`.

    Args:
        model: A model with a knowledge base.
        benchmarks: One or several. By default SimLex-999, WordSim-353 and IQ-style 323.
        remove: "pairs" for the edges between tested words, or "words" for all their edges.
        methods: Functions from `base` and the knowledge base to vectors, by name; each adds a row.
        corpus: The text that the model was trained on, if it has left the cache.
        progress: Called with a step's name, the units done and their total.

    >>> base = kbvec.load("best").base
    >>> model = kbvec.enhance(base.select(base.words[:2000]), layer3=False)
    >>> kbvec.rerun(model, kbvec.iq_style_dev(), remove="words").row.tolist()
    ['base', 'layer1', 'layer2']
    """
    if remove not in REMOVALS:
        raise KbvecError(f"remove is {remove!r}. Choose {' or '.join(REMOVALS)}.")
    chosen = listed(benchmarks)
    knowledge = without_tests(model.require_graph().knowledge, chosen, remove)
    if not len(knowledge):
        raise KbvecError(
            f"Without the test's {remove}, no edge of {model.name}'s knowledge base is left, so "
            "there is nothing to build from. Use a test that also has other words."
        )
    records = _scores(model, chosen, methods, knowledge=knowledge, corpus=corpus, progress=progress)
    return pd.DataFrame({"removed": remove} | record for record in records)


def stored_reruns(model: Model) -> pd.DataFrame:
    """The tables from `rerun` that a starter's recipe computed.

    Args:
        model: A starter. Any other model has none.

    >>> kbvec.stored_reruns(kbvec.load("best")).removed.unique().tolist()
    ['pairs', 'words']
    """
    return pd.DataFrame(list(model.manifest.reruns))


def seed_spread(
    model: Model,
    benchmarks: Benchmarks = None,
    *,
    seeds: int = 3,
    methods: Methods = None,
    corpus: "Sources | None" = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Each score's mean, standard deviation and range over new builds.

    Args:
        model: The model to build again.
        benchmarks: One or several. By default SimLex-999, WordSim-353 and IQ-style 323.
        seeds: The number of builds, each with its own seed.
        methods: Functions from `base` and the knowledge base to vectors, by name; each adds a row.
        corpus: The text that the model was trained on, if it has left the cache.
        progress: Called with a step's name, the units done and their total.

    >>> base = kbvec.load("best").base
    >>> model = kbvec.enhance(base.select(base.words[:2000]), layer3=False)
    >>> "std" in kbvec.seed_spread(model, kbvec.iq_style_dev(), seeds=2)
    True
    """
    if seeds < 2:
        raise KbvecError(f"A spread needs 2 or more seeds, not {seeds}.")
    chosen, first = listed(benchmarks), model.manifest.seed
    runs = pd.DataFrame(
        record
        for seed in range(first, first + seeds)
        for record in _scores(model, chosen, methods, seed=seed, corpus=corpus, progress=progress)
    )
    grouped = runs.groupby(["row", "benchmark"], sort=False)["score"]
    return grouped.agg(mean="mean", std="std", min="min", max="max", seeds="size").reset_index()
