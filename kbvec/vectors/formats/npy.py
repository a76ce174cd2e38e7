"""A NumPy matrix, whose words are in a file of their own."""

from collections.abc import Iterator
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from kbvec.errors import KbvecError
from kbvec.files.input.compressed import BLOCK_BYTES, check_size
from kbvec.files.input.reading import Format, Reading
from kbvec.vectors.formats.batches import MAX_BYTES, Batch, check_dimensions


def read(reading: Reading) -> Iterator[Batch]:
    """Only the header is parsed, so an array of pickled objects is refused unopened."""
    with reading.open() as stream:
        try:
            is_first_version = npy.read_magic(stream)[0] == 1
            parse = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, by_column, dtype = parse(stream)
        except (ValueError, SyntaxError, TokenError) as error:
            raise KbvecError(f"{reading} is not a NumPy array ({error}).") from error
        if len(shape) != 2 or dtype.kind not in "fiu" or min(shape) < 1:
            raise KbvecError(
                f"{reading} holds {dtype} in the shape {shape}. Save a matrix of numbers, with a "
                "row for each word."
            )
        rows, dim = shape
        check_dimensions(reading, dim)
        check_size(reading.path, rows * dim * dtype.itemsize, MAX_BYTES)
        step = rows if by_column else max(1, BLOCK_BYTES // (dim * dtype.itemsize))
        for first in range(0, rows, step):
            count = min(step, rows - first)
            content = stream.read(count * dim * dtype.itemsize)
            if len(content) < count * dim * dtype.itemsize:
                raise KbvecError(f"{reading} is cut off. Get a whole copy.")
            matrix = np.frombuffer(content, dtype).reshape(
                count, dim, order="F" if by_column else "C"
            )
            reading.progress(f"Reading {reading.path.name}", first + count, rows)
            yield Batch(None, matrix)


FORMAT = Format(
    "npy",
    "a NumPy array",
    lambda reading: reading.start.startswith(b"\x93NUMPY"),
    read,
    settings=("words", "encoding"),
)
