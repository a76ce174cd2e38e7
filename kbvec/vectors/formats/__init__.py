"""A module for each format of vectors. A file gets the first that recognizes it."""

from collections.abc import Callable, Iterable

from kbvec.files.input.reading import Format, Reading
from kbvec.vectors.formats import binary, npy, parquet, table, text
from kbvec.vectors.formats.batches import Batch

FORMATS: list[Format[Callable[[Reading], Iterable[Batch]]]] = [
    npy.FORMAT,
    parquet.FORMAT,
    binary.FORMAT,
    table.FORMAT,
    text.FORMAT,
]
