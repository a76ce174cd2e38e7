"""Parquet files: kbvec's own tables, and users'."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from kbvec.files.input.compressed import check_size, damaged
from kbvec.files.input.reading import Reading

_BATCH_ROWS = 4096


def write_table(content: pa.Table, target: Path | IO[bytes], *, smallest: bool = False) -> None:
    """Write with zstd; `smallest` spends seconds to save a tenth, for files that ship."""
    # Row numbers mostly rise in small steps, so their differences compress far better.
    numbers = [field.name for field in content.schema if field.type == pa.int32()]
    pq.write_table(
        content,
        target,
        compression="zstd",
        compression_level=19 if smallest else 3,
        use_dictionary=[
            field.name for field in content.schema if pa.types.is_dictionary(field.type)
        ],
        column_encoding=dict.fromkeys(numbers, "DELTA_BINARY_PACKED"),
    )


def read_table(path: Path) -> pa.Table:
    """The whole table, each column in one piece."""
    with pq.ParquetFile(path) as file:
        return file.read().combine_chunks()


@contextmanager
def open_parquet(
    reading: Reading, limit: int
) -> Iterator[tuple[pa.Schema, Iterator[pa.RecordBatch]]]:
    """A user's file of up to `limit` bytes unpacked: its schema, and its rows in batches."""

    def batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
        done = unpacked = 0
        for batch in file.iter_batches(_BATCH_ROWS):
            done, unpacked = done + len(batch), unpacked + batch.nbytes
            check_size(reading.path, unpacked, limit)
            reading.progress(f"Reading {reading.path.name}", done, file.metadata.num_rows)
            yield batch

    with reading.open() as stream:
        try:
            file = pq.ParquetFile(stream)
            yield file.schema_arrow, batches(file)
        except pa.ArrowException as error:
            raise damaged(str(reading), error) from error
