"""`kbvec export`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from kbvec.cli.common import inputs, options
from kbvec.cli.common.console import progress_bars
from kbvec.errors import KbvecError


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
    inputs.check_not_read(out, corpus or [])
    check_out = check_free if synonyms else check_export_path
    check_out(out, overwrite=overwrite)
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
