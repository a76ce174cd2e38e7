"""Arrow tables as compact Parquet files."""

from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq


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
