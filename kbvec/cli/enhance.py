"""`kbvec enhance`."""

from kbvec.cli.common import building, inputs, options
from kbvec.cli.common.console import progress_bars
from kbvec.errors import KbvecError


def enhance(
    vectors: options.Target,
    out: building.Out,
    kb: building.Knowledge = None,
    layer3: building.Layer3 = True,
    relations: options.Relations = None,
    mapped: building.RelationMap = None,
    language: building.Language = None,
    file_format: inputs.Format = None,
    columns: inputs.Columns = None,
    encoding: inputs.Encoding = None,
    separator: inputs.Separator = None,
    missing: inputs.Missing = None,
    words: inputs.Words = None,
    threads: building.Threads = None,
    seed: building.Seed = 1,
    overwrite: options.Overwrite = False,
) -> None:
    """Enhance vectors that you already have."""
    from kbvec.model.folder import check_claimable
    from kbvec.model.opening import language_of, open_if_model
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
    source = open_if_model(files[vectors])
    language = language or language_of(source)
    with progress_bars() as progress:
        knowledge = building.read_knowledge(files.each(kb), mapped, language, progress)
        if knowledge is None:
            raise KbvecError("Enhancing needs a knowledge base; --kb none is for kbvec train.")
        model = enhancing.enhance(
            source,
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
    building.print_saved(model, out)
