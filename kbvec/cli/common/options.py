"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A model's folder, or skipgram, glove or best.")
]
Target = Annotated[
    str,
    Argument(
        metavar="MODEL|VECTORS",
        help="A model's folder; skipgram, glove or best; a file of vectors; or a spaCy model.",
    ),
]
Stage = Annotated[
    str | None, Option(metavar="STAGE", help="base, layer1, layer2 or layer3. Default: the last.")
]
Alpha = Annotated[float | None, Option(help="α: a strong pair's weight against a common one.")]
Beta = Annotated[float | None, Option(help="β: the weight of the word's own layer I vector.")]
Gamma = Annotated[float | None, Option(help="γ: the weight of its related words' mean.")]
Delta = Annotated[float | None, Option(help="δ: how much of layer III's correction to add.")]
Relations = Annotated[
    str | None, Option(metavar="LIST", help="The relations that count as related, with commas.")
]
Sources = Annotated[
    str | None, Option(metavar="LIST", help="The knowledge sources that count, with commas.")
]
PairFiles = Annotated[
    list[Path] | None, Option("--pairs", metavar="FILE", help="Rated word pairs. Repeatable.")
]
QuestionFiles = Annotated[
    list[Path] | None, Option("--questions", metavar="FILE", help="Synonym questions. Repeatable.")
]
Corpus = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A trained model's text, if it has left the cache. Repeatable."),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print a JSON list instead of a table.")]
