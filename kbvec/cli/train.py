"""`kbvec train`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from kbvec.cli.common import building, inputs, options
from kbvec.cli.common.console import errors, progress_bars
from kbvec.errors import KbvecError


def _bytes(size: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([MGT])(?:i?B)?)?", size.strip(), re.IGNORECASE)
    if match is None:
        raise KbvecError(f"--memory {size}: write a size such as 500M or 4G.")
    return int(float(match[1]) * 1024 ** (2 + "MGT".index((match[2] or "G").upper())))


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        errors.print("Stopped. The same command resumes from the last checkpoint.")
        raise


def train(
    corpus: Annotated[
        list[str],
        Argument(help="Files or folders of text, HTML, JSON or tables; a Wikipedia dump; text8."),
    ],
    out: building.Out,
    method: Annotated[str, Option(metavar="skipgram|glove")] = "skipgram",
    kb: building.Knowledge = None,
    dim: Annotated[int | None, Option(help="Dimensions.")] = None,
    window: Annotated[int | None, Option(help="Context words on each side.")] = None,
    epochs: Annotated[int | None, Option(help="Passes. Default: more for a small corpus.")] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out rarer words.")] = 5,
    max_words: Annotated[int | None, Option(min=1, help="Keep only the most frequent.")] = None,
    negative: Annotated[int | None, Option(help="Skip-gram's negative samples.")] = None,
    sample: Annotated[float | None, Option(help="Skip-gram's thinning of frequent words.")] = None,
    x_max: Annotated[float | None, Option(help="The count with GloVe's full weight.")] = None,
    learning_rate: float | None = None,
    join_phrases: Annotated[
        bool, Option("--join-phrases", help="Make one token of each multi-word term of the KB.")
    ] = False,
    literal: Annotated[
        bool, Option("--literal", help="Skip-gram's layer I one way and by corpus frequency.")
    ] = False,
    layer3: building.Layer3 = True,
    relations: options.Relations = None,
    mapped: building.RelationMap = None,
    language: building.Language = None,
    file_format: inputs.Format = None,
    columns: inputs.Columns = None,
    encoding: inputs.Encoding = None,
    separator: inputs.Separator = None,
    missing: inputs.Missing = None,
    memory: Annotated[str, Option(metavar="SIZE", help="The budget for GloVe's counts.")] = "2G",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Tokenise and count on this Dask cluster.")
    ] = None,
    threads: building.Threads = None,
    seed: building.Seed = 1,
    overwrite: options.Overwrite = False,
) -> None:
    """Train vectors on text, and enhance them.

    After Ctrl-C or a kill, the same command resumes.
    """
    from kbvec.files.downloads import fetched
    from kbvec.layers.one import Layer1Settings
    from kbvec.model.folder import check_claimable
    from kbvec.pipeline import training

    check_claimable(out, overwrite=overwrite)
    language = language or "en"
    corpus = [name if Path(name).exists() else str(fetched(name) or name) for name in corpus]
    files = inputs.Inputs(
        corpus,
        kb or [],
        format=file_format,
        columns=columns,
        encoding=encoding,
        separator=separator,
        missing=missing,
    )
    with _resumable(), progress_bars() as progress:
        model = training.train(
            files.each(corpus),
            method,
            building.read_knowledge(files.each(kb), mapped, language, progress),
            out=out,
            overwrite=overwrite,
            min_count=min_count,
            max_words=max_words,
            join_phrases=join_phrases,
            relations=relations,
            layer1=Layer1Settings(both_ways=not literal, by_frequency=literal),
            layer3=layer3,
            language=language,
            threads=threads,
            memory=_bytes(memory),
            scheduler=scheduler,
            progress=progress,
            dim=dim,
            window=window,
            epochs=epochs,
            negative=negative,
            sample=sample,
            x_max=x_max,
            learning_rate=learning_rate,
            seed=seed,
        )
    building.print_saved(model, out)
