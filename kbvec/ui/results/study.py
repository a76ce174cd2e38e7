"""`Study`: the rows and the tests that a visitor compares, and the lines that repeat them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from kbvec.evaluation.benchmarks.items import Benchmark
from kbvec.evaluation.comparison import Comparison, by_name
from kbvec.evaluation.scoring import evaluate
from kbvec.shell import Command, Option, options
from kbvec.ui.common.reproduce import command, load_lines, reproduce
from kbvec.ui.common.view import View
from kbvec.vectors.store import Vectors


class Test(NamedTuple):
    """A benchmark, with the Python and the command's options that name it.

    `options` is None for questions whose file is not known here. `path` is a visitor's file.
    """

    benchmark: Benchmark
    python: str
    options: list[Option] | None
    path: str | None = None


class Other(NamedTuple):
    """Vectors from elsewhere, with the Python and the command's options that name them."""

    vectors: Vectors
    python: str
    options: list[Option]


@dataclass(frozen=True, eq=False)
class Study:
    """`test` is the one of `tests` that the visitor has chosen."""

    view: View
    tests: Sequence[Test]
    test: Test
    baselines: Sequence[Vectors] = ()
    others: Sequence[Other] = ()

    @property
    def benchmark(self) -> Benchmark:
        return self.test.benchmark

    @property
    def benchmarks(self) -> list[Benchmark]:
        return [test.benchmark for test in self.tests]

    @cached_property
    def rows(self) -> dict[str, Vectors]:
        own = [*self.view.stages().values(), *self.baselines]
        return by_name(own, [other.vectors for other in self.others])

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.rows, [self.benchmark])

    @property
    def on_common_items(self) -> bool:
        return bool(self.baselines or self.others)

    def scores(self, benchmarks: Sequence[Benchmark]) -> pd.DataFrame:
        """What `kbvec evaluate` prints: stages as they are, or all rows on the common items."""
        if self.on_common_items:
            return Comparison(self.rows, list(benchmarks)).table
        return evaluate(self.view.model, benchmarks, **self.view.settings())

    def scores_call(self, tests: str) -> str:
        """Python for `scores`, given the Python for its benchmarks."""
        if self.on_common_items:
            return f"{self.compare_call(tests)}.table"
        return f"kbvec.evaluate(model, {tests}, **settings)"

    def compare_call(self, tests: str) -> str:
        given = ["model", tests]
        if self.baselines:
            given.append("methods=kbvec.BASELINES")
        if self.others:
            given.append(f"others=[{', '.join(other.python for other in self.others)}]")
        return f"kbvec.compare({', '.join(given)}, **settings)"

    def command(self, **more: bool | tuple[str, ...]) -> Command | None:
        """`kbvec evaluate` on these rows and the chosen test; None if it cannot say that."""
        if self.test.options is None:
            return None
        rows = options(baselines=bool(self.baselines))
        rows += [option for other in self.others for option in other.options]
        return command(self.view, "evaluate", options=self.test.options + rows + options(**more))

    def reproduce(self, table: str, shell: Command | None, key: str = "reproduce") -> None:
        """Show a command, and the Python that leaves the same result in `table`."""
        lines = [*load_lines(self.view), f"table = {table}", "print(table)"]
        reproduce(shell=shell, python=lines, key=key)
