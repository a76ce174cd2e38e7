"""`kbvec tune`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from kbvec.cli.common import inputs, options
from kbvec.cli.common.console import errors, print_tables
from kbvec.errors import KbvecError


def tune(
    model: options.ModelName,
    pairs: options.PairFiles = None,
    questions: options.QuestionFiles = None,
    stage: options.Stage = None,
    save: Annotated[bool, Option("--save", help="Make them the model's defaults.")] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save a tuned copy here instead.")
    ] = None,
    file_format: inputs.Format = None,
    columns: inputs.Columns = None,
    encoding: inputs.Encoding = None,
    separator: inputs.Separator = None,
    as_json: options.Json = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Search α, γ/β and δ on your pairs or questions, and give a cross-validated score.

    With no files it uses IQ-style dev 200 (model-written).
    """
    from kbvec.evaluation import tuning
    from kbvec.evaluation.benchmarks.standard import read_benchmarks
    from kbvec.model.folder import check_claimable
    from kbvec.model.opening import load, locate
    from kbvec.model.storage import STARTER_FOLDER

    if out:
        check_claimable(out, overwrite=overwrite)
    opened, folder = load(model), Path(locate(model) or model)
    if save and not out and folder.resolve().is_relative_to(STARTER_FOLDER):
        raise KbvecError(f"{model} is a starter model. Save a tuned copy with --out DIR.")
    files = inputs.Inputs(
        [],
        [*(pairs or []), *(questions or [])],
        format=file_format,
        columns=columns,
        encoding=encoding,
        separator=separator,
    )
    benchmarks = read_benchmarks(files.each(pairs), files.each(questions))
    result = tuning.tune(opened, benchmarks or None, stage=stage)
    weights = asdict(result.weights)
    if as_json:
        print_tables({"tuning": result.table.assign(**weights)}, as_json)
    else:
        print("Best weights: " + " ".join(f"--{name} {value:g}" for name, value in weights.items()))
        print(f"Scores by {tuning.FOLDS}-fold cross-validation; before is at the current weights.")
        print_tables({"tuning": result.table}, as_json)
    if out or save:
        result.model.save(out or folder, overwrite=overwrite or not out)
        errors.print(f"Saved as the defaults of {out or folder}.")
