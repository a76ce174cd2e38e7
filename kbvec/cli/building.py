"""`kbvec train` and `kbvec enhance`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kbvec.cli.common import inputs, options
from kbvec.cli.common.console import errors, progress_bars
from kbvec.errors import KbvecError
from kbvec.files.input.file import InputFile
from kbvec.progress import Progress
from kbvec.shell import command_line

if TYPE_CHECKING:
    from kbvec.knowledge.base import KnowledgeBase
    from kbvec.model.stages import Model

Out = Annotated[Path, Option(metavar="DIR", help="The folder for the model.")]
Knowledge = Annotated[
    list[str] | None,
    Option("--kb", metavar="KB", help="wordnet (default), conceptnet, none or a file. Repeatable."),
]
RelationMap = Annotated[
    list[str] | None,
    Option("--map", metavar="NAME=RELATION", help="What a file's own relation name means."),
]
Language = Annotated[str, Option(help="The language to take from ConceptNet or Numberbatch.")]
Threads = Annotated[int | None, Option(min=1, help="Default: all cores. 1 reproduces exactly.")]
Seed = Annotated[int, Option(min=0)]
Layer3 = Annotated[bool, Option(help="Learn layer III, or stop at the paper's two layers.")]


def _knowledge(
    sources: list[str | InputFile], mapped: list[str] | None, language: str, progress: Progress
) -> "KnowledgeBase | None":
    from kbvec.knowledge.sources import load_knowledge

    if "none" in sources:
        if len(sources) > 1:
            raise KbvecError("--kb none cannot go with another knowledge base.")
        return None
    if wrong := [entry for entry in mapped or [] if "=" not in entry]:
        raise KbvecError(f"--map {wrong[0]}: write NAME=RELATION, such as alias=synonym.")
    meanings = dict(entry.rsplit("=", 1) for entry in mapped or [])
    return load_knowledge(*sources, relation_map=meanings, language=language, progress=progress)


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


def _report(model: "Model", out: Path) -> None:
    added = len(model.layer3.added.words) if model.layer3 else 0
    more = f", and {added:,} words added by layer III" if added else ""
    print(f"Saved {out}: {len(model.base):,} words × {model.base.dim}{more}.")
    following = command_line(["kbvec", "evaluate", str(out)])
    print(f"Stages: {', '.join(model.stages)}. Next: {following}")


def train(
    corpus: Annotated[
        list[str],
        Argument(help="Files or folders of text, HTML, JSON or tables; a Wikipedia dump; text8."),
    ],
    out: Out,
    method: Annotated[str, Option(metavar="skipgram|glove")] = "skipgram",
    kb: Knowledge = None,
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
    layer3: Layer3 = True,
    relations: options.Relations = None,
    mapped: RelationMap = None,
    language: Language = "en",
    file_format: inputs.Format = None,
    columns: inputs.Columns = None,
    encoding: inputs.Encoding = None,
    separator: inputs.Separator = None,
    missing: inputs.Missing = None,
    memory: Annotated[str, Option(metavar="SIZE", help="The budget for GloVe's counts.")] = "2G",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Tokenise and count on this Dask cluster.")
    ] = None,
    threads: Threads = None,
    seed: Seed = 1,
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
            _knowledge(files.each(kb), mapped, language, progress),
            out=out,
            overwrite=overwrite,
            min_count=min_count,
            max_words=max_words,
            join_phrases=join_phrases,
            relations=relations,
            layer1=Layer1Settings(both_ways=not literal, by_frequency=literal),
            layer3=layer3,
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
    _report(model, out)


def enhance(
    vectors: options.Target,
    out: Out,
    kb: Knowledge = None,
    layer3: Layer3 = True,
    relations: options.Relations = None,
    mapped: RelationMap = None,
    language: Language = "en",
    file_format: inputs.Format = None,
    columns: inputs.Columns = None,
    encoding: inputs.Encoding = None,
    separator: inputs.Separator = None,
    missing: inputs.Missing = None,
    words: inputs.Words = None,
    threads: Threads = None,
    seed: Seed = 1,
    overwrite: options.Overwrite = False,
) -> None:
    """Enhance vectors that you already have."""
    from kbvec.model.folder import check_claimable
    from kbvec.pipeline import enhancing

    check_claimable(out, overwrite=overwrite)
    files = inputs.Inputs(
        [vectors],
        kb or [],
        format=file_format,
        columns=columns,
        encoding=encoding,
        separator=separator,
        missing=missing,
        words=words,
    )
    with progress_bars() as progress:
        knowledge = _knowledge(files.each(kb), mapped, language, progress)
        if knowledge is None:
            raise KbvecError("Enhancing needs a knowledge base; --kb none is for kbvec train.")
        model = enhancing.enhance(
            files[vectors],
            knowledge,
            out=out,
            overwrite=overwrite,
            relations=relations,
            layer3=layer3,
            language=language,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    _report(model, out)
