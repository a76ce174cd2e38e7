"""Parquet: a column of words, and a column of lists or one for each dimension."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kbvec.errors import KbvecError
from kbvec.files.input.reading import Format, Reading
from kbvec.files.parquet import open_parquet
from kbvec.vectors.formats.batches import MAX_BYTES, Batch, check_dimensions
from kbvec.vectors.formats.columns import Columns, choose_columns


def _kind(kind: pa.DataType) -> str:
    if pa.types.is_floating(kind) or pa.types.is_integer(kind):
        return "number"
    if pa.types.is_dictionary(kind) or "string" in str(kind).partition("<")[0]:
        return "text"
    return "list" if hasattr(kind, "value_type") and _kind(kind.value_type) == "number" else "other"


def read(reading: Reading) -> Iterator[Batch]:
    with open_parquet(reading, MAX_BYTES) as (schema, batches):
        columns = choose_columns(reading, schema.names, [_kind(field.type) for field in schema])
        for batch in filter(len, batches):
            yield as_batch(reading, batch.columns, columns)


def as_batch(reading: Reading, arrays: list[pa.Array], columns: Columns) -> Batch:
    """From Arrow columns of words and of numbers, or of lists of numbers."""
    first = arrays[columns.numbers[0]]
    if _kind(first.type) == "list":
        lengths = pc.list_value_length(first).unique().to_pylist()
        if len(lengths) != 1 or lengths[0] is None:
            raise KbvecError(f"{reading}: its vectors are not all equally long. Mend the rows.")
        check_dimensions(reading, lengths[0])
        matrix = first.flatten().to_numpy(zero_copy_only=False).reshape(len(first), -1)
    else:
        matrix = np.stack(
            [arrays[c].to_numpy(zero_copy_only=False) for c in columns.numbers], axis=1
        )
    if columns.word is None:
        return Batch(None, matrix)
    words = arrays[columns.word].cast(pa.string()).cast(pa.binary()).to_pylist()
    if not any(words) or None in words:
        raise KbvecError(f"{reading}: a row has no word. Fill it in, or delete the row.")
    return Batch(words, matrix)


FORMAT = Format(
    "parquet",
    "Parquet",
    lambda reading: reading.start.startswith(b"PAR1"),
    read,
    settings=("columns", "words", "encoding"),
)
