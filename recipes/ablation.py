"""Switch off each step of layer III in turn, and write the tuning scores into `docs/results.md`.

python -m recipes.ablation --tuning-pairs FILE... --opposites FILE --edges FILE
"""

import sys
from collections.abc import Iterator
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
    "sense_prior reverse definitions defining affixes denials indirect "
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
# WordNet gives a sense few antonyms, so this step shows only beside ConceptNet.
CONCEPTNET_CHANGES: dict[str, dict[str, Any]] = {
    "with the ConceptNet subset": {},
    "the same, `antonym_damping=0`": {"antonym_damping": 0},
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


def ablate(
    whole: Model, changes: dict[str, dict[str, Any]], pairs: list[Benchmark], opposites: Questions
) -> Iterator[dict[str, str]]:
    """A row for each change, from `whole` and from a build without the pairs' words."""
    knowledge = without_tests(whole.require_graph().knowledge, pairs, "words")
    without_words = kbvec.enhance(whole.base, knowledge, layer3=False, threads=1)
    for label, change in changes.items():
        linked, unlinked = (relearned(each, **change).vectors() for each in (whole, without_words))
        scores = {each.name: kbvec.judge(linked, each).score for each in [*pairs, opposites]}
        mean = float(np.mean([kbvec.judge(unlinked, each).score for each in pairs]))
        scores["pairs, without their words"] = mean
        row = {"change": label} | {name: f"{score:.3f}" for name, score in scores.items()}
        print(*row.values(), flush=True)
        yield row


def main(
    tuning_pairs: Annotated[list[Path], typer.Option(help="The pairs that chose the settings.")],
    opposites: Annotated[Path, typer.Option(help="Mohammad, Dorr and Hirst's development set.")],
    edges: Annotated[Path, typer.Option(help="The ConceptNet subset.")],
) -> None:
    """Learn layer III again on `best`'s first two layers, once for each change."""
    pairs, best = read_benchmarks(tuning_pairs), kbvec.load("best")
    questions = replace(kbvec.read_questions(opposites), opposites=True, capitalized=None)
    with threadpool_limits(1):
        rows = list(ablate(best, CHANGES, pairs, questions))
        merged = kbvec.enhance(best.base, ["wordnet", edges], layer3=False, threads=1)
        rows += ablate(merged, CONCEPTNET_CHANGES, pairs, questions)
    publish("ablation", pd.DataFrame(rows))


if __name__ == "__main__":
    typer.run(main)
