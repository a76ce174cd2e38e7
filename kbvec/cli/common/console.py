"""What commands print: results on standard output; notices and progress on standard error."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from rich.console import Console

from kbvec.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

# Words and paths are the user's text, so nothing in them is markup.
errors = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
# Gets the progress in place of the bars, when a command runs as a background job.
watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)


class NoticeHandler(logging.Handler):
    """Hands the library's notices to `notify`."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        super().__init__()
        self._notify = notify

    def emit(self, record: logging.LogRecord) -> None:
        self._notify(record.getMessage())


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each step in a terminal, and a line for each step elsewhere."""
    from rich import progress as rich

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, rich.TaskID] = {}
    with rich.Progress(*columns, console=errors, disable=not errors.is_terminal) as bars:

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                tasks[step] = bars.add_task(step)
                if not errors.is_terminal:
                    errors.print(f"{step}...")
            bars.update(tasks[step], completed=done, total=total or None)

        yield watcher.get() or show


def print_table(table: "pd.DataFrame", title: str | None = None) -> None:
    """Aligned columns that are never cut short: text to the left, numbers to the right."""
    from kbvec.export.results import cell_text

    columns = []
    for name in table:
        cells = [str(name), *map(cell_text, table[name])]
        align = str.rjust if table[name].dtype.kind in "fiu" else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    if title:
        print(f"\n{title}")
    print("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))


def print_tables(tables: dict[str, "pd.DataFrame"], as_json: bool) -> None:
    from kbvec.export.results import for_reading, to_json

    if as_json:
        print(to_json(tables))
        return
    for title, table in tables.items():
        print_table(for_reading(table), title if len(tables) > 1 else None)
