"""Tables of results as people read them, and as CSV, JSON and LaTeX."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from kbvec.errors import KbvecError
from kbvec.files.output.atomic import atomic_file, check_free
from kbvec.files.output.spreadsheet import to_csv as spreadsheet_csv

Tables: TypeAlias = pd.DataFrame | Mapping[str, pd.DataFrame]

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
_LATEX |= {character: "\\" + character for character in "&%$#_{}"}


def cell_text(value: object) -> str:
    """A number to three places, a dash for a missing one, and anything else as it is."""
    if isinstance(value, float):
        return "-" if pd.isna(value) else f"{value:.3f}"
    return str(value)


def for_reading(table: pd.DataFrame) -> pd.DataFrame:
    """With one column for the interval and one for the coverage, and a note on any tuning."""
    shown = table.drop(columns=["model", *(["stage"] if "row" in table else [])], errors="ignore")
    if "low" in shown:
        bounds = zip(shown.pop("high"), shown["low"], strict=True)
        shown["low"] = ["-" if pd.isna(lo) else f"{lo:.3f} to {hi:.3f}" for hi, lo in bounds]
    if "covered" in shown:
        shown["covered"] = shown["covered"].astype(str) + "/" + shown.pop("total").astype(str)
    if "p_value" in shown:
        shown["p_value"] = ["-" if pd.isna(p) else f"{p:.2g}" for p in shown["p_value"]]
    if "tuned_on" in shown and (tuned := shown.pop("tuned_on")).any():
        shown["note"] = [f"tuned on {count} of these items" if count else "" for count in tuned]
    names = {"low": "95% interval", "p_value": "p", "own_score": "own score"}
    return shown.rename(columns=names)


def _named(tables: Tables) -> Mapping[str, pd.DataFrame]:
    return {"scores": tables} if isinstance(tables, pd.DataFrame) else tables


def to_json(tables: Tables) -> str:
    """One list of objects; `table` names each one's table, and a missing number is null."""
    records = [
        record | {"table": name}
        for name, table in _named(tables).items()
        for record in json.loads(table.to_json(orient="records"))
    ]
    return json.dumps(records, indent=1)


def to_csv(tables: Tables) -> str:
    """One sheet, safe to open in a spreadsheet; with several tables, a column names them."""
    named = _named(tables)
    if len(named) == 1:
        return spreadsheet_csv(*named.values())
    sheets = [table.convert_dtypes().assign(table=name) for name, table in named.items()]
    return spreadsheet_csv(pd.concat(sheets, ignore_index=True))


def to_latex(tables: Tables) -> str:
    """A `tabular` for each table, for the booktabs package."""

    def line(cells: Iterable[object]) -> str:
        texts = (re.sub(r"\W|_", lambda m: _LATEX.get(m[0], m[0]), cell_text(c)) for c in cells)
        return " & ".join(texts) + r" \\"

    lines = []
    for table in map(for_reading, _named(tables).values()):
        columns = "".join("r" if dtype.kind in "fiu" else "l" for dtype in table.dtypes)
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(table.columns), r"\midrule"]
        lines += [*map(line, table.itertuples(index=False)), r"\bottomrule", r"\end{tabular}", ""]
    return "\n".join(lines)


FORMATS: dict[str, Callable[[Tables], str]] = {".csv": to_csv, ".json": to_json, ".tex": to_latex}


def check_results_path(path: Path, *, overwrite: bool) -> None:
    """Refuse a path that `save_results` would refuse, before the work is done."""
    if path.suffix.lower() not in FORMATS:
        raise KbvecError(f"{path}: results are saved as {', '.join(FORMATS)}. Use such an ending.")
    check_free(path, overwrite=overwrite)


def save_results(tables: Tables, path: str | Path, *, overwrite: bool = False) -> None:
    """Write tables of results to a file.

    Args:
        tables: One table, or several by name.
        path: Its ending chooses the format: .csv, .json or .tex.
        overwrite: Whether to replace what is there.

    >>> kbvec.save_results(kbvec.evaluate(kbvec.load("best"), kbvec.iq_style()), "scores.tex")
    """
    path = Path(path)
    check_results_path(path, overwrite=overwrite)
    with atomic_file(path, overwrite=overwrite) as stream:
        stream.write(FORMATS[path.suffix.lower()](tables).encode())
