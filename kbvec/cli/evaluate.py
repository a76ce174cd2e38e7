"""`kbvec evaluate`."""

import pkgutil
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from kbvec.cli.common import inputs, options
from kbvec.cli.common.console import print_tables, progress_bars
from kbvec.errors import KbvecError


def _method(name: str) -> Any:
    """The function that `module:function` names; the module may be in the current folder."""
    sys.path.append(str(Path.cwd()))
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise KbvecError(f"--method {name}: {error}. Write it as module:function.") from error
    if not callable(function):
        raise KbvecError(f"--method {name} is not a function. Write it as module:function.")
    return function


def evaluate(
    target: options.Target,
    pairs: options.PairFiles = None,
    questions: options.QuestionFiles = None,
    stage: Annotated[str | None, Option(metavar="STAGE", help="Default: every stage.")] = None,
    alpha: options.Alpha = None,
    beta: options.Beta = None,
    gamma: options.Gamma = None,
    delta: options.Delta = None,
    relations: options.Relations = None,
    sources: options.Sources = None,
    by_pos: Annotated[bool, Option("--by-pos", help="Add SimLex-999 by part of speech.")] = False,
    baselines: Annotated[
        bool, Option("--baselines", help="Add rows for retrofitting and counter-fitting.")
    ] = False,
    method: Annotated[
        list[str] | None, Option(metavar="MODULE:FUNCTION", help="Add a row for your own method.")
    ] = None,
    against: Annotated[
        list[str] | None, Option(metavar="VECTORS", help="Add a row for other vectors.")
    ] = None,
    test: Annotated[
        tuple[str, str] | None, Option(metavar="ROW ROW", help="A paired test of two rows.")
    ] = None,
    audit: Annotated[
        bool, Option("--audit", help="Score linked and unlinked items, and look-up alone.")
    ] = False,
    without: Annotated[
        list[str] | None,
        Option(metavar="pairs|words", help="Build again without the tests in the edges."),
    ] = None,
    seeds: Annotated[int | None, Option(help="Build again with this many seeds.")] = None,
    corpus: options.Corpus = None,
    holdout: Annotated[
        bool, Option("--holdout", help="Withhold part of the thesaurus, and score its recovery.")
    ] = False,
    published: Annotated[bool, Option("--published", help="Add the paper's Table 2.")] = False,
    file_format: inputs.Format = None,
    columns: inputs.Columns = None,
    encoding: inputs.Encoding = None,
    separator: inputs.Separator = None,
    words: inputs.Words = None,
    as_json: options.Json = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Also save the tables: .csv, .json or .tex.")
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Score every stage, each score with its coverage and 95% interval.

    With no --pairs or --questions: SimLex-999, WordSim-353 and IQ-style 323 (model-written).
    """
    from kbvec.evaluation.benchmarks import standard
    from kbvec.evaluation.report import report
    from kbvec.export import results
    from kbvec.layers.baselines import BASELINES
    from kbvec.model.opening import as_model, open_target

    tests = [*(pairs or []), *(questions or [])]
    if out:
        word_lists = [entry.rpartition("=")[2] for entry in words or []]
        inputs.check_not_read(out, [target, *tests, *(against or []), *(corpus or []), *word_lists])
        results.check_results_path(out, overwrite=overwrite)
    files = inputs.Inputs(
        [target],
        tests,
        against or [],
        format=file_format,
        columns=columns,
        encoding=encoding,
        separator=separator,
        words=words,
    )
    benchmarks = standard.read_benchmarks(files.each(pairs), files.each(questions))
    benchmarks = benchmarks or standard.standard_benchmarks()
    methods = (BASELINES if baselines else {}) | {name: _method(name) for name in method or []}
    with progress_bars() as progress:
        tables = report(
            open_target(files[target], progress=progress),
            [*benchmarks, *(standard.simlex_parts() if by_pos else [])],
            methods=methods,
            others=[
                as_model(open_target(o, progress=progress)).vectors() for o in files.each(against)
            ],
            test=test,
            with_audit=audit,
            without=without or [],
            seeds=seeds,
            corpus=corpus,
            holdout=holdout,
            with_published=published,
            progress=progress,
            stage=stage,
            alpha=alpha,
            beta=beta,
            gamma=gamma,
            delta=delta,
            relations=relations,
            sources=sources,
        )
    print_tables(tables, as_json)
    if out:
        results.save_results(tables, out, overwrite=overwrite)
