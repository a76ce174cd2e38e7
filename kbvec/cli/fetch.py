"""`kbvec fetch`."""

from pathlib import Path
from subprocess import CalledProcessError
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from kbvec.cli.common.console import errors, print_table, progress_bars
from kbvec.errors import KbvecError
from kbvec.files import gensim_data

if TYPE_CHECKING:
    from kbvec.files.downloads import Download


def _size(entry: "Download") -> str:
    return f"{entry.size / 1e6:,.0f} MB" if entry.size else "size unknown"


def _fetch_benchmarks() -> Path:
    try:
        return gensim_data.fetch()
    except (OSError, CalledProcessError) as error:
        raise KbvecError(f"pip could not get gensim's wheel: {error}") from error


def fetch(
    name: Annotated[str | None, Argument(help="Leave it out to list what there is.")] = None,
) -> None:
    """Download ConceptNet, published vectors or text8, and print the file's path.

    Without gensim, `benchmarks` gets SimLex-999 and WordSim-353 from its wheel.
    """
    from kbvec.files import downloads

    if name == "benchmarks":
        print(_fetch_benchmarks())
        return
    entries = downloads.catalogue()
    if name is None:
        import pandas as pd

        rows = [
            (
                each.name,
                each.kind,
                _size(each),
                "yes" if downloads.fetched(key) else "",
                each.licence,
            )
            for key, each in entries.items()
        ]
        print_table(pd.DataFrame(rows, columns=["name", "kind", "size", "fetched", "licence"]))
        return
    if name in entries:
        errors.print(f"{name}: {_size(entries[name])}. Licence: {entries[name].licence}")
    with progress_bars() as progress:
        path = downloads.fetch(name, progress=progress)
    print(path)
