"""Compute the tables of `docs/results.md` but the ablation, and write them into it.

python -m recipes.results --tuning-pairs FILE... --vectors SPACY_MODEL --edges FILE --peer FILE
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

import kbvec
from kbvec.cli.common.console import progress_bars
from kbvec.evaluation.audits.opposites import withhold_antonyms
from kbvec.evaluation.benchmarks.items import Benchmark, Questions
from kbvec.evaluation.benchmarks.standard import read_benchmarks
from kbvec.export.results import cell_text
from kbvec.model.stages import Model
from kbvec.model.storage import STARTERS
from kbvec.pipeline.rebuilding import rebuild
from kbvec.progress import Progress

PAGE = Path(__file__).resolve().parents[1] / "docs" / "results.md"
OPPOSITES_SEED = 1
Tables = Iterator[tuple[str, pd.DataFrame]]


def wide(table: pd.DataFrame, rows: list[str], columns: str = "benchmark") -> pd.DataFrame:
    """One line for each value of `rows`; a cell has a score, its interval and any missing items."""

    def cell(row: Any) -> str:
        scored = f"{cell_text(row.score)} ({row.low:.2f}–{row.high:.2f})"
        text = "–" if pd.isna(row.score) or not row.covered else scored
        covered = getattr(row, "common", row.covered)
        return text + (f", {covered:,}/{row.total:,}" if covered < row.total else "")

    cells = table.assign(cell=[cell(row) for row in table.itertuples()])
    order = pd.MultiIndex.from_frame(table[rows].drop_duplicates())
    spread = cells.set_index([*rows, columns])["cell"].unstack(columns)
    spread = spread.reindex(order if len(rows) > 1 else order.get_level_values(0))
    return spread[list(table[columns].unique())].reset_index()


def markdown(table: pd.DataFrame) -> str:
    lines = [list(table), ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "".join(f"| {' | '.join(map(cell_text, line))} |\n" for line in lines)


def starter_tables(tuning: list[Benchmark], peer: Path, progress: Progress) -> Tables:
    models = {name: kbvec.load(name) for name in STARTERS}
    best = models["best"]
    tests: list[Benchmark] = [kbvec.simlex(), kbvec.iq_style()]
    sets = {"starters": None, "tuning": tuning, "parts": kbvec.simlex_parts()}
    for name, benchmarks in sets.items():
        scores = pd.concat(kbvec.evaluate(model, benchmarks) for model in models.values())
        yield name, wide(scores, ["model", "stage"])
    alphas = pd.concat(
        kbvec.evaluate(models[name], tests[0], stage="layer2", alpha=alpha).assign(
            at=f"α = {alpha}"
        )
        for name in STARTERS[:2]
        for alpha in (0.25, 1, 8)
    )
    yield "alpha", wide(alphas, ["model"], "at")
    compared = kbvec.compare(best, methods=kbvec.BASELINES, progress=progress)
    yield "baselines", wide(compared.table, ["row"])
    rivals = ["layer2", *kbvec.BASELINES]
    paired = pd.concat(compared.test("layer3", rival) for rival in rivals)
    yield "paired", paired.assign(p_value=paired.p_value.map("{:.1g}".format))
    others = [kbvec.read_vectors(peer).labelled("Numberbatch", "base", best.tuned_items[:0])]
    pairs = [kbvec.simlex(), kbvec.wordsim()]
    yield "peer", wide(kbvec.compare(best, pairs, others=others).table, ["row"])
    audit = kbvec.audit(best, tests, rows=compared.rows).query("items != 'all'")
    audit["part"] = [f"{r.benchmark}, {r.total} {r.items}" for r in audit.itertuples()]
    yield "audit", wide(audit, ["row"], "part")
    reruns = pd.concat(kbvec.stored_reruns(m).assign(model=name) for name, m in models.items())
    reruns["part"] = reruns.benchmark + " without its " + reruns.removed
    yield "reruns", wide(reruns.query("row != 'base'"), ["model", "row"], "part")
    yield "opposites", opposites(best, progress)


def opposites(model: Model, progress: Progress) -> pd.DataFrame:
    knowledge, vocabulary = model.require_graph().knowledge, model.base.vocabulary
    less, direct, indirect = withhold_antonyms(knowledge, vocabulary, seed=OPPOSITES_SEED)
    both = Questions("all", direct.items + indirect.items, opposites=True)
    again = rebuild(model, less, progress=progress)
    table = kbvec.compare(again, [both, direct, indirect], methods=kbvec.BASELINES).table
    return wide(
        table.assign(benchmark=table.benchmark + table.total.map(" ({:,})".format)), ["row"]
    )


def imported_tables(
    vectors: str, edges: Path, tuning: list[Benchmark], progress: Progress
) -> Tables:
    model = kbvec.enhance(vectors, ["wordnet", edges], progress=progress)
    benchmarks = [kbvec.simlex(), kbvec.iq_style(), kbvec.wordsim(), *tuning[:-1]]
    compared = kbvec.compare(model, benchmarks, methods=kbvec.BASELINES, progress=progress)
    yield "imported", wide(compared.table, ["row"])
    table = kbvec.rerun(model, kbvec.simlex(), remove="words", progress=progress)
    yield "imported-without", wide(table, ["row"])


def publish(name: str, table: pd.DataFrame) -> None:
    """Replace the page's text between `<!-- name -->` and `<!-- end -->` with the table."""
    page = PAGE.read_text(encoding="utf-8")
    place = re.search(rf"(?s)<!-- {name} -->\n(.*?)<!-- end -->", page)
    assert place, f"{PAGE.name} has no place for the table {name}"
    page = page[: place.start(1)] + markdown(table) + page[place.end(1) :]
    PAGE.write_text(page, encoding="utf-8")


def main(
    tuning_pairs: Annotated[list[Path], typer.Option(help="The pairs that chose the settings.")],
    vectors: Annotated[str, typer.Option(help="spaCy's en_core_web_lg.")],
    edges: Annotated[Path, typer.Option(help="The ConceptNet subset.")],
    peer: Annotated[Path, typer.Option(help="Numberbatch's vectors.")],
) -> None:
    """Compute the tables, and write each into the page."""
    tuning = [*read_benchmarks(tuning_pairs), kbvec.iq_style_dev()]
    with progress_bars() as progress:
        for tables in (
            starter_tables(tuning, peer, progress),
            imported_tables(vectors, edges, tuning, progress),
        ):
            for name, table in tables:
                publish(name, table)


if __name__ == "__main__":
    typer.run(main)
