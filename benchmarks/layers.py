"""Layer II, retrofitting and live neighbours on a large model, against their peers.

python -m benchmarks.layers MODEL --faruqui path/to/retrofit.py
"""

import argparse
import runpy
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import kbvec
from benchmarks.harness import print_header, print_row
from kbvec.layers.baselines import retrofit_lexicon
from kbvec.model.stages import Model
from kbvec.vectors.algebra import dots, unit


def timed(job: Callable[[Any], object], arguments: Iterable[Any]) -> float:
    """The median milliseconds of `job` over the arguments, after a call to warm up."""
    times = []
    for argument in arguments:
        start = time.perf_counter()
        job(argument)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def report(job: str, ours: float, theirs: float) -> None:
    print_row([job, f"{ours:,.1f}", f"{theirs:,.1f}", f"{theirs / ours:.1f}×"])


def against_retrofitting(model: Model, script: Path) -> None:
    """Both sides start from vectors and a knowledge base in memory."""
    words, related = model.base.words, model.related().all
    lexicon = {
        words[row]: [words[other] for other in others]
        for row, others in enumerate(np.split(related.indices, related.indptr[1:-1]))
        if len(others)
    }
    table = dict(zip(words, unit(model.base.matrix).astype(float), strict=True))
    retrofit = runpy.run_path(str(script))["retrofit"]
    start = time.perf_counter()
    result = retrofit(table, lexicon, 10)
    theirs = 1000 * (time.perf_counter() - start)
    knowledge = model.require_graph().knowledge
    ours = kbvec.retrofit(model.base, knowledge).select(lexicon).matrix
    least = dots(unit(ours), unit(np.array([result[word] for word in lexicon]))).min()
    layer2 = timed(lambda fresh: fresh.vectors("layer2").matrix, (replace(model) for _ in range(4)))
    report("Layer II, the whole matrix", layer2, theirs)
    alike = timed(lambda _: retrofit_lexicon(model.base, related, 10), range(4))
    report(f"Retrofitting from the same lexicon (least cosine: {least:.4f})", alike, theirs)
    whole = timed(lambda _: kbvec.retrofit(model.base, knowledge), range(4))
    report("Retrofitting, with the matching of the knowledge base's terms", whole, theirs)


def against_gensim(model: Model) -> None:
    keyed = model.vectors("layer2").to_gensim()
    linked = np.flatnonzero(np.diff(model.related().strong.indptr))
    words = [model.base.words[row] for row in np.random.default_rng(0).choice(linked, 30)]
    theirs, alphas = timed(keyed.most_similar, words), count(1, 0.1)
    for stage in model.stages[2:]:
        for case, asked in (("the same word", words[:1] * 30), ("a new word", words)):

            def move(word: str, stage: str = stage) -> object:
                return model.vectors(stage, alpha=next(alphas)).neighbors(word)

            report(f"Neighbours in {stage} after a slider move, {case}", timed(move, asked), theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="such as kbvec enhance makes of en_core_web_lg")
    parser.add_argument("--faruqui", type=Path, help="retrofit.py, which will be run")
    arguments = parser.parse_args()
    model = kbvec.load(arguments.model)
    print(f"{len(model.base):,} words × {model.base.dim}\n")
    print_header("Job", "kbvec, ms", "Peer, ms", "Peer ÷ kbvec")
    if arguments.faruqui:
        against_retrofitting(model, arguments.faruqui)
    against_gensim(model)


if __name__ == "__main__":
    main()
