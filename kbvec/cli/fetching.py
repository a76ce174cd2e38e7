"""`kbvec fetch`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from kbvec.cli.console import errors, print_table, progress_bars

if TYPE_CHECKING:
    from kbvec.files.downloads import Download


def _size(entry: "Download") -> str:
    return f"{entry.size / 1e6:,.0f} MB" if entry.size else "size unknown"


def fetch(
    name: Annotated[str | None, Argument(help="Leave it out to list what there is.")] = None,
) -> None:
    """Download ConceptNet, published vectors or text8, and print the file's path."""
    from kbvec.files import downloads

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
