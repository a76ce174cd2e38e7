"""Switch off each step of layer III in turn, and write the tuning scores into `docs/results.md`.

python -m recipes.ablation --tuning-pairs FILE... --opposites FILE
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
import typer
from threadpoolctl import threadpool_limits

import kbvec
from kbvec.evaluation.audits.reruns import without_tests
from kbvec.evaluation.benchmarks.items import Benchmark, Questions
from kbvec.evaluation.benchmarks.standard import read_benchmarks
from kbvec.languages import ENGLISH
from kbvec.languages.english import English
from kbvec.layers.three.learning import learn_layer3
from kbvec.model.stages import Model
from recipes.results import publish

_WEIGHTS = (
    "head_prior tail_prior reverse definitions defining affixes indirect antonym_damping "
    "repulsion uniformity layer1 hub_damping whitening noise pooling family lemma linked_network "
    "linked_family phrase"
)
CHANGES: dict[str, dict[str, Any]] = {
    "none": {},
    "another seed": {"seed": 2},
    **{f"`{name}=0`": {name: 0} for name in _WEIGHTS.split()},
    "`flattening=1`": {"flattening": 1},
    "no `joining`": {"joining": sys.float_info.max},
    "no network": {"trusted_words": sys.maxsize, "epochs": 0},
    "NLTK's Snowball stemmer": {"snowball": True},
}


class SnowballEnglish(English):
    stem = kbvec.Language.stem


def relearned(model: Model, seed: int = 1, snowball: bool = False, **changes: Any) -> Model:
    graph, settings = model.require_graph(), kbvec.Layer3Settings(**changes)
    if snowball:
        words = ENGLISH.function_words, ENGLISH.negations, ENGLISH.denials
        graph = replace(graph, language=SnowballEnglish("en", "english", *words))
    layer2, relations = model.live("layer2"), model.manifest.relations
    return replace(model, layer3=learn_layer3(model.base, layer2, graph, relations, settings, seed))


def scores(
    change: str, whole: Model, without_words: Model, pairs: list[Benchmark], opposites: Questions
) -> dict[str, str]:
    def mean(model: Model, benchmarks: list[Benchmark]) -> float:
        return float(np.mean([kbvec.judge(model.vectors(), each).score for each in benchmarks]))

    whole, without_words = (relearned(each, **CHANGES[change]) for each in (whole, without_words))
    return {
        "Change": change,
        "Pairs": f"{mean(whole, pairs):.4f}",
        "Opposites": f"{mean(whole, [opposites]):.3f}",
        "Pairs, without their words": f"{mean(without_words, pairs):.4f}",
    }


def main(
    tuning_pairs: Annotated[list[Path], typer.Option(help="The pairs that chose the settings.")],
    opposites: Annotated[Path, typer.Option(help="Mohammad, Dorr and Hirst's development set.")],
) -> None:
    """Learn layer III on `best`'s first two layers, and on two built without the pairs' words."""
    pairs, whole = read_benchmarks(tuning_pairs), kbvec.load("best")
    questions = replace(kbvec.read_questions(opposites), opposites=True, capitalized=None)
    knowledge = without_tests(whole.require_graph().knowledge, pairs, "words")
    without_words = kbvec.enhance(whole.base, knowledge, layer3=False, threads=1)
    rows = []
    with threadpool_limits(1):
        for change in CHANGES:
            rows.append(scores(change, whole, without_words, pairs, questions))
            print(rows[-1], flush=True)
    publish("ablation", pd.DataFrame(rows))


if __name__ == "__main__":
    typer.run(main)
