"""What every reader of vectors yields, and the limits and checks that they share."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from kbvec.errors import KbvecError
from kbvec.files.input.reading import Reading

MAX_DIMENSIONS = 16_384
MAX_BYTES = 64 << 30
# word2vec's first line, in its text and its binary files: the rows and the dimensions.
HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(?:\n|\Z)")


class Batch(NamedTuple):
    """Some float32 rows and their words, not yet decoded. None where the file has no words."""

    words: list[bytes] | None
    matrix: np.ndarray


def check_dimensions(reading: Reading, dim: int) -> None:
    if dim == 0:
        raise KbvecError(
            f"{reading}, line 1: expected a header such as `400000 300`, or a word and its "
            "numbers. Name a word2vec, GloVe or fastText .vec file, or a table of vectors."
        )
    if dim > MAX_DIMENSIONS:
        raise KbvecError(
            f"{reading}, line 1: the vectors have {dim:,} dimensions, and the limit is "
            f"{MAX_DIMENSIONS:,}. Check the header, or reduce the vectors."
        )


def counted(reading: Reading, batches: Iterable[Batch], promised: int | None) -> Iterator[Batch]:
    """The batches, with a notice if they have another number of rows than a header `promised`."""
    rows = 0
    for batch in batches:
        rows += len(batch.matrix)
        yield batch
    if promised not in (None, rows):
        reading.notices.append(
            f"{reading}: the header counts {promised:,} rows, but there are {rows:,}. "
            "All were read."
        )
