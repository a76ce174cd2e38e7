"""Train the starter models in `data/models`.

python -m recipes.starters WIKIPEDIA_TEXT... --gcide gcide.dict.dz --tuning-pairs FILE...

The settings here were chosen on the tuning pairs and on IQ-style dev 200. The recipe searches the
paper's models' weights on them, and records their items, so that a later score on them says so.
"""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer

import kbvec
from kbvec.cli.common.console import progress_bars
from kbvec.corpus.prepare import prepare_corpus
from kbvec.corpus.stored import Corpus
from kbvec.evaluation.audits.reruns import REMOVALS
from kbvec.evaluation.benchmarks.items import Benchmark
from kbvec.evaluation.benchmarks.standard import read_benchmarks
from kbvec.evaluation.tuning import tuned_on
from kbvec.knowledge.wordnet import wordnet
from kbvec.model.folder import claim
from kbvec.model.stages import Model
from kbvec.model.storage import STARTER_FOLDER, STARTERS, write_model
from kbvec.progress import Progress
from kbvec.vectors.vocabulary import fold
from recipes import gcide as dictionary

WORDS = 60_000
# A common word of WordNet counts as this many times more frequent than it is.
WORDNET_BONUS = 40
SETTINGS: dict[str, dict[str, Any]] = {
    "skipgram": {"window": 8, "epochs": 10},
    "glove": {"window": 5, "epochs": 25, "x_max": 30},
}


def vocabulary(corpus: Corpus) -> list[str]:
    """The most frequent words, with WordNet's lower-case terms favoured, in order of frequency."""
    words = corpus.vocabulary(min_count=5)
    common = {fold(term) for term in wordnet().terms if term.islower() and term[0].isalpha()}
    bonus = np.where([fold(word) in common for word in words], WORDNET_BONUS, 1)
    chosen = np.argsort(-corpus.counts[: len(words)] * bonus, kind="stable")[:WORDS]
    return [words[row] for row in np.sort(chosen)]


def read_corpus(texts: list[Path], gcide: Path, progress: Progress) -> Corpus:
    """The texts, the dictionary's definitions once, and their clauses twice."""
    with TemporaryDirectory() as folder:

        def written(name: str, lines: Iterable[str]) -> Path:
            path = Path(folder, name)
            path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
            return path

        definitions = list(dictionary.definitions(gcide))
        whole = written("gcide-definitions.txt", definitions)
        clauses = written("gcide-clauses.txt", dictionary.clauses(definitions))
        return prepare_corpus([*texts, whole, clauses, clauses], progress=progress)


def store(model: Model, folder: Path, tuning: list[Benchmark], progress: Progress) -> None:
    """Write a starter, with its scores when built without the reported tests in its edges."""
    tests: list[Benchmark] = [kbvec.simlex(), kbvec.iq_style()]
    reruns = pd.concat(kbvec.rerun(model, tests, remove=r, progress=progress) for r in REMOVALS)
    records = tuple(json.loads(reruns.to_json(orient="records", double_precision=4)))
    model = replace(model, manifest=replace(model.manifest, reruns=records))
    with claim(folder, overwrite=True) as claimed:
        write_model(
            tuned_on(model, tuning, model.manifest.weights), claimed, overwrite=True, starter=True
        )


def main(
    texts: list[Path],
    gcide: Annotated[Path, typer.Option(help="gcide.dict.dz, from Debian's dict-gcide.")],
    tuning_pairs: Annotated[list[Path], typer.Option(help="Pairs that chose the settings.")],
    only: Annotated[list[str] | None, typer.Option(help="Build just these models.")] = None,
) -> None:
    """Train `skipgram` and `glove` on TEXTS and the dictionary, and `best` on `skipgram`'s base."""
    tuning = [*read_benchmarks(tuning_pairs), kbvec.iq_style_dev()]
    with progress_bars() as progress:
        for name in only or STARTERS:
            if name == "best":
                model = kbvec.enhance(STARTER_FOLDER / "skipgram", progress=progress)
            else:
                corpus = read_corpus(texts, gcide, progress)
                words, settings = vocabulary(corpus), SETTINGS[name]
                model = kbvec.train(
                    corpus, name, words=words, layer3=False, progress=progress, **settings
                )
                model = kbvec.tune(model, tuning).model
            store(model, STARTER_FOLDER / name, tuning, progress)


if __name__ == "__main__":
    typer.run(main)
