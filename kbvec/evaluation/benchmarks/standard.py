"""The benchmarks that come with kbvec, and the figures that the paper published."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from kbvec.errors import KbvecError
from kbvec.evaluation.benchmarks.items import Benchmark, Pairs, Question, Questions
from kbvec.evaluation.benchmarks.reading import (
    parse_pairs,
    parse_questions,
    read_pairs,
    read_questions,
)
from kbvec.files import gensim_data
from kbvec.files.input.file import InputFile, PathName
from kbvec.files.input.reading import Reading
from kbvec.files.locations import DATA

SIMLEX = "SimLex-999"
WORDSIM = "WordSim-353"
IQ_STYLE = "IQ-style 323 (model-written)"
IQ_STYLE_DEV = "IQ-style dev 200 (model-written)"
IQ_SYNONYM = "IQ-Synonym-323"

# The one question that the paper prints. It is an example, and is never scored.
AUGUST = Question("august", ("common", "ridiculous", "dignified", "petty"), 2)

# Table 2 of He, Zhou, Zhang and Feng (2018), on their corpus and their own questions.
PUBLISHED = {
    "skip-gram": {SIMLEX: 0.39, IQ_SYNONYM: 0.6014},
    "GloVe": {SIMLEX: 0.35, IQ_SYNONYM: 0.5961},
    "GloVe-KB-I": {SIMLEX: 0.44, IQ_SYNONYM: 0.7234},
    "SG-KB-I": {SIMLEX: 0.60, IQ_SYNONYM: 0.7525},
    "GloVe-KB-II": {SIMLEX: 0.55, IQ_SYNONYM: 0.8085},
    "SG-KB-II": {SIMLEX: 0.64, IQ_SYNONYM: 0.8408},
    "ConceptNet": {SIMLEX: 0.61, IQ_SYNONYM: 0.8119},
    "Counter-fitting": {SIMLEX: 0.74, IQ_SYNONYM: 0.6475},
}


def _pairs(file: str, name: str) -> Pairs:
    path = gensim_data.locate(file)
    if path is None:
        raise KbvecError(
            f"{name} comes with gensim, which is not installed. Run `kbvec fetch benchmarks`."
        )
    return replace(parse_pairs(Reading(InputFile(path, separator="tab"))), name=name)


def _questions(file: str, name: str) -> Questions:
    return replace(parse_questions(Reading(DATA / "questions" / file)), name=name)


@cache
def simlex() -> Pairs:
    """SimLex-999 (Hill, Reichart and Korhonen): similarity, as opposed to association.

    >>> kbvec.simlex().items[0]
    Pair(first='old', second='new', rating=1.58)
    """
    return _pairs(gensim_data.SIMLEX, SIMLEX)


@cache
def simlex_parts() -> tuple[Pairs, ...]:
    """SimLex-999's adjectives, nouns and verbs, which its file lists in that order.

    >>> [len(part.items) for part in kbvec.simlex_parts()]
    [111, 666, 222]
    """
    spans = {"adjectives": slice(111), "nouns": slice(111, 777), "verbs": slice(777, None)}
    return tuple(Pairs(f"{SIMLEX} {part}", simlex().items[span]) for part, span in spans.items())


@cache
def wordsim() -> Pairs:
    """WordSim-353 (Finkelstein et al.): relatedness.

    >>> len(kbvec.wordsim().items)
    353
    """
    return _pairs(gensim_data.WORDSIM, WORDSIM)


@cache
def iq_style() -> Questions:
    """323 model-written questions that stand in for the paper's. For reporting only.

    >>> len(kbvec.iq_style().items)
    323
    """
    return _questions("iq-style-323.txt", IQ_STYLE)


@cache
def iq_style_dev() -> Questions:
    """200 more model-written questions, for choosing settings.

    >>> len(kbvec.iq_style_dev().items)
    200
    """
    return _questions("iq-style-dev-200.txt", IQ_STYLE_DEV)


def iq_synonym() -> Questions | None:
    """The paper's own questions, if the user saved them as `data/iq-synonym-323.txt`."""
    for folder in (DATA, Path("data")):
        if (path := folder / "iq-synonym-323.txt").is_file():
            return replace(read_questions(path), name=IQ_SYNONYM)
    return None


def standard_benchmarks() -> list[Benchmark]:
    """What is scored when no benchmark is named."""
    real = iq_synonym()
    return [simlex(), wordsim(), *([real] if real else []), iq_style()]


def read_benchmarks(
    pairs: Iterable[PathName] = (), questions: Iterable[PathName] = ()
) -> list[Benchmark]:
    """The benchmarks in these files. Where two files share a name, their paths name them."""
    pairs, questions = list(dict.fromkeys(pairs)), list(dict.fromkeys(questions))
    paths = [*pairs, *questions]
    found: list[Benchmark] = [*map(read_pairs, pairs), *map(read_questions, questions)]
    names = [benchmark.name for benchmark in found]
    return [
        replace(benchmark, name=str(path)) if names.count(benchmark.name) > 1 else benchmark
        for benchmark, path in zip(found, paths, strict=True)
    ]
