"""`kbvec neighbors` and `kbvec export`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from kbvec.cli.common import inputs, options
from kbvec.cli.common.console import errors, progress_bars
from kbvec.errors import KbvecError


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


def export(
    model: options.ModelName,
    out: Annotated[Path, Option(metavar="FILE", help="word2vec binary (.bin) or text (.txt).")],
    stage: options.Stage = None,
    alpha: options.Alpha = None,
    beta: options.Beta = None,
    gamma: options.Gamma = None,
    delta: options.Delta = None,
    relations: options.Relations = None,
    sources: options.Sources = None,
    same_rows: Annotated[
        bool, Option("--same-rows", help="Exactly the input's rows, in order: no added words.")
    ] = False,
    with_forms: Annotated[
        bool, Option("--with-forms", help="Also added inflections, which repeat their lemma's row.")
    ] = False,
    synonyms: Annotated[
        bool, Option("--synonyms", help="Write query expansions for Solr or Elasticsearch instead.")
    ] = False,
    threshold: Annotated[
        float | None,
        Option(min=-1, max=1, help="An expansion's least cosine. Default: set by a holdout test."),
    ] = None,
    corpus: options.Corpus = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a stage's vectors for gensim, spaCy or your own code, or synonyms for search."""
    from kbvec.files.output.atomic import check_free
    from kbvec.model.opening import load
    from kbvec.vectors.writing import check_export_path

    if threshold is not None and not synonyms:
        raise KbvecError("--threshold is for query expansions. Add --synonyms, or leave it out.")
    if same_rows + with_forms + synonyms > 1:
        raise KbvecError("--same-rows, --with-forms and --synonyms cannot go with one another.")
    (check_free if synonyms else check_export_path)(out, overwrite=overwrite)
    opened = load(model)
    settings: dict[str, Any] = {"alpha": alpha, "beta": beta, "gamma": gamma, "delta": delta}
    settings |= {"stage": stage, "relations": relations, "sources": sources}
    if synonyms:
        from kbvec.export.synonyms import expansions

        with progress_bars() as progress:
            found = expansions(
                opened, threshold=threshold, corpus=corpus, progress=progress, **settings
            )
        found.save(out, overwrite=overwrite)
        print(f"Saved {out}: {found}.")
        return
    vectors = opened.vectors(**settings)
    if same_rows:
        vectors = vectors.select(opened.base.words)
    vectors.save(out, overwrite=overwrite, with_forms=with_forms)
    print(f"Saved {out}: {len(vectors.exported_rows(with_forms)):,} words × {vectors.dim}.")
