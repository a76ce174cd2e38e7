"""GloVe's step, which takes a cell and its mirror image together.

The table is (words, 2 * padded dim + 16): a word's W, its W~, and one vector of scalars. For the
cell (i, j), `error = weight * (W[i] · W~[j] + b[i] + b~[j] - log count)`. The step is Stanford's
AdaGrad, but with one accumulator for a whole vector, which holds the mean of theirs.
"""

from typing import Any

import numpy as np
from numba import types

from kbvec.parallel.intrinsics import intrinsic, kernel
from kbvec.parallel.lanes import LANES, Row, Total, Vector, each_vector, lane_sums
from kbvec.parallel.sampling import advance, below

CELL = np.dtype([("row", "i4"), ("column", "i4"), ("log_count", "f4"), ("weight", "f4")])

# Where a word's scalars are. Each comes twice, for W and then for W~. AdaGrad's sums of squares
# are stored less the 1 at which they start.
VECTOR_SQUARES, BIAS_SQUARES, BIASES = 0, 2, 4

_ERROR_LIMIT = 100.0
# Words are prefetched so many cells ahead that about this much is on its way.
_PREFETCH_BYTES = 8192


@intrinsic
def _step(
    typing: Any,
    first: Any,
    second: Any,
    next_first: Any,
    next_second: Any,
    vectors: Any,
    log_count: Any,
    weight: Any,
    rate: Any,
    share: Any,
) -> Any:
    """Update the words at two addresses, and prefetch two others. `share` is rate² / dim."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first, second, *upcoming = (Row(builder, address) for address in values[:4])
        vectors = values[4]
        log_count, weight, rate, share = (Vector.of(builder, value) for value in values[5:])
        end = builder.add(vectors, vectors)

        def parts(at: Any) -> list[tuple[Row, Any]]:
            """W[i], W~[i], W[j] and W~[j]. Part `p` is multiplied with part `3 - p`."""
            return [
                (row, half) for row in (first, second) for half in (at, builder.add(at, vectors))
            ]

        totals = [Total(builder) for _ in range(6)]
        with each_vector(builder, vectors) as at:
            old = [row[place] for row, place in parts(at)]
            for total, (p, q) in zip(totals, _PRODUCTS, strict=True):
                total.add(old[p] * old[q])
            for row in upcoming:
                row.prefetch(at)
        sums = lane_sums([total.value for total in totals])

        def scalars(place: int) -> Vector:
            return first[end].pick(
                [place, place + 1, LANES + place, LANES + place + 1], second[end]
            )

        biases = scalars(BIASES)
        misfit = sums.pick([4, 5, 5, 4]) + (biases + biases.pick([3, 2, 1, 0]) - log_count)
        errors = (misfit * weight).clip(_ERROR_LIMIT)
        # Lanes 0 to 3 now serve the four vectors, and lanes 4 to 7 their biases.
        halves = [0, 1, 2, 3, LANES, LANES + 1, LANES + 2, LANES + 3]
        one = Vector.of(builder, 1)
        squares = scalars(VECTOR_SQUARES).pick(halves, scalars(BIAS_SQUARES))
        moves = errors * (rate.pick(halves, one) / (squares + 1).sqrt() * -1)
        growth = errors * errors * (sums * share).pick(halves, one)
        changes = growth.pick([*range(8), *range(LANES + 4, LANES + 8), 0, 0, 0, 0], moves)
        for row, before, p in ((first, first[end], 0), (second, second[end], 2)):
            lanes = [p, p + 1, p + 4, p + 5, p + 8, p + 9, *[LANES] * 10]
            row[end] = before + changes.pick(lanes, Vector.of(builder, 0))
        gains = [moves.spread(p) for p in range(4)]
        with each_vector(builder, vectors) as at:
            places = parts(at)
            old = [row[place] for row, place in places]
            for p, (row, place) in enumerate(places):
                row[place] = old[p] + gains[p] * old[3 - p]
            for row in upcoming:
                row.prefetch(places[1][1])
        for row in upcoming:
            row.prefetch(end)

    return types.void(*[types.int64] * 5, *[types.float32] * 4), emit


# The squared length of each part's partner, then the cell's and its mirror's dot product.
_PRODUCTS = ((3, 3), (2, 2), (1, 1), (0, 0), (0, 3), (1, 2))


@kernel
def train_cells(table: np.ndarray, cells: np.ndarray, dim: int, rate: float) -> None:
    """Take one step for each of `cells`, in order."""
    base, row_bytes = np.int64(table.ctypes.data), table.strides[0]
    vectors = table.shape[1] // LANES // 2
    ahead = min(max(_PREFETCH_BYTES // row_bytes, 2), 10)
    for index in range(len(cells)):
        cell, upcoming = cells[index], cells[min(index + ahead, len(cells) - 1)]
        _step(
            base + cell.row * row_bytes,
            base + cell.column * row_bytes,
            base + upcoming.row * row_bytes,
            base + upcoming.column * row_bytes,
            vectors,
            cell.log_count,
            cell.weight,
            np.float32(rate),
            np.float32(rate * rate / dim),
        )


@kernel
def shuffle_cells(
    rows: np.ndarray,
    columns: np.ndarray,
    log_counts: np.ndarray,
    weights: np.ndarray,
    state: np.uint64,
) -> np.ndarray:
    """The cells as `CELL` records, in random order."""
    cells = np.empty(len(rows), CELL)
    for index in range(len(rows)):
        state, bits = advance(state)
        place = np.uint64(below(bits, index + 1))
        cells[index] = cells[place]
        cell = cells[place]
        cell.row, cell.column = rows[index], columns[index]
        cell.log_count, cell.weight = log_counts[index], weights[index]
    return cells
