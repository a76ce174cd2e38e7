"""`kbvec neighbors`."""

from typing import Annotated

from typer import Argument, Option

from kbvec.cli.common import inputs, options
from kbvec.cli.common.console import errors


def neighbors(
    model: options.Target,
    word: Annotated[str, Argument(metavar="WORD")],
    stage: options.Stage = None,
    count: Annotated[int, Option("--count", "-n", help="How many to list.")] = 10,
    added: Annotated[bool, Option(help="List the words that layer III added too.")] = False,
    alpha: options.Alpha = None,
    beta: options.Beta = None,
    gamma: options.Gamma = None,
    delta: options.Delta = None,
    relations: options.Relations = None,
    sources: options.Sources = None,
    file_format: inputs.Format = None,
    columns: inputs.Columns = None,
    encoding: inputs.Encoding = None,
    separator: inputs.Separator = None,
    words: inputs.Words = None,
) -> None:
    """List a word's nearest words, with their cosines."""
    from kbvec.model.opening import as_model, open_target

    files = inputs.Inputs(
        [model],
        [],
        format=file_format,
        columns=columns,
        encoding=encoding,
        separator=separator,
        words=words,
    )
    opened = as_model(open_target(files[model]))
    vectors = opened.vectors(
        stage,
        alpha=alpha,
        beta=beta,
        gamma=gamma,
        delta=delta,
        relations=relations,
        sources=sources,
    )
    found = vectors.neighbors(word, count, added=added)
    row = vectors.vocabulary.find(word)
    if row is not None and vectors.words[row] != word:
        errors.print(
            f"There is no {word!r}, so these are the neighbours of {vectors.words[row]!r}."
        )
    if vectors.stage == "layer3" and (origin := opened.origin(word)):
        errors.print(f"The corpus lacks {word!r}; layer III made its vector from {origin}.")
    width = max((len(neighbor.word) for neighbor in found), default=0)
    for neighbor in found:
        mark = "  added" if vectors.vocabulary.index[neighbor.word] >= len(opened.base) else ""
        print(f"{neighbor.word:<{width}}  {neighbor.similarity:6.3f}{mark}")
