"""The kernels of co-occurrence counting.

The matrix is symmetric, so only cells with column <= row are kept. Rows are stored shard by shard
(see `shard_rows`), and a row's place in that order is its slot. A row is summed in one dense array,
from an index of its word's positions, so that counting needs no sorting and no hashing.

Sums are integers, in units of `1 / UNIT`. They are thus the same however the work was split.
"""

from typing import NamedTuple

import numpy as np

from kbvec.corpus.stored import LINE_BREAK
from kbvec.parallel.intrinsics import COMPARED, at_most, kernel, lowest_bit, prefetch

# Every distance up to 16 divides it, and int64 has room for a count of 10¹³.
UNIT = 720_720
SHARD_ROWS = 256
# Fills the `window` places after a line. No row is so high, so it is never counted.
BLANK = np.iinfo(np.int32).max

_LOOKAHEAD = 12


class Rows(NamedTuple):
    """Consecutive slots: the cells in each, then all their int32 columns and their sums."""

    lengths: np.ndarray
    columns: np.ndarray
    sums: np.ndarray


def shard_rows(words: int) -> np.ndarray:
    """The rows of each shard, (shards, SHARD_ROWS). Those from `words` on are always empty.

    Rows are dealt out in turn, so that each shard has both frequent and rare words.
    """
    shards = -(-words // SHARD_ROWS)
    return np.arange(shards * SHARD_ROWS).reshape(SHARD_ROWS, shards).T.copy()


@kernel
def fill_chunk(
    ids: np.ndarray, rows: np.ndarray, window: int, chunk: np.ndarray, filled: int
) -> tuple[int, int]:
    """Append the rows of known words to `chunk`. Returns the ids used and the new `filled`."""
    for used in range(len(ids)):
        if filled + window > len(chunk):
            return used, filled
        row = rows[np.uint32(ids[used])]
        if row != LINE_BREAK:
            chunk[np.uint64(filled)] = row
            filled += row >= 0
        elif chunk[filled - 1] != BLANK:
            chunk[filled : filled + window] = BLANK
            filled += window
    return len(ids), filled


@kernel
def index_positions(
    chunk: np.ndarray, window: int, slot_rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where each slot's word occurs, margins aside: `positions[starts[slot]:starts[slot + 1]]`."""
    inner = chunk[window : len(chunk) - window - COMPARED]
    places = np.zeros(len(slot_rows), np.int64)
    for row in inner:
        if row != BLANK:
            places[np.uint32(row)] += 1
    starts = np.zeros(len(slot_rows) + 1, np.int64)
    for slot, row in enumerate(slot_rows):
        starts[slot + 1] = starts[slot] + places[row]
        places[row] = starts[slot]
    positions = np.empty(starts[-1], np.int32)
    for position, row in enumerate(inner):
        if row != BLANK:
            positions[np.uint64(places[np.uint32(row)])] = position + window
            places[np.uint32(row)] += 1
    return starts, positions


def most_cells(slot_rows: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """The most cells that each slot can have, if its word has so many `neighbours`."""
    return np.minimum(slot_rows + 1, neighbours)


def count_rows(
    chunk: np.ndarray, window: int, slot_rows: np.ndarray, starts: np.ndarray, positions: np.ndarray
) -> Rows:
    """Count some slots in `chunk`: the shard function that threads and clusters both run."""
    distances = np.abs(np.arange(-window, window + 1))
    weights = np.where(distances, np.rint(UNIT / distances.clip(1)), 0).astype(np.int64)
    result, totals = _make_room(slot_rows, np.diff(starts) * 2 * window)
    cells = _count(chunk, weights, slot_rows, starts - starts[0], positions, totals, *result)
    return Rows(result.lengths, result.columns[:cells], result.sums[:cells])


def add_rows(slot_rows: np.ndarray, parts: list[Rows]) -> Rows:
    """The sum of several counts of the same slots."""
    lengths = np.stack([part.lengths for part in parts])
    starts = (np.cumsum(lengths) - lengths.ravel()).reshape(lengths.shape)
    columns = np.concatenate([part.columns for part in parts])
    sums = np.concatenate([part.sums for part in parts])
    result, totals = _make_room(slot_rows, lengths.sum(axis=0))
    cells = _add(starts, lengths, columns, sums, totals, *result)
    return Rows(result.lengths, result.columns[:cells], result.sums[:cells])


def _make_room(slot_rows: np.ndarray, neighbours: np.ndarray) -> tuple[Rows, np.ndarray]:
    room = most_cells(slot_rows, neighbours).sum() + 1
    result = Rows(
        np.empty(len(slot_rows), np.int64), np.empty(room, np.int32), np.empty(room, "i8")
    )
    return result, np.zeros(slot_rows.max() + 1, np.int64)


@kernel
def _move_totals(
    totals: np.ndarray, columns: np.ndarray, sums: np.ndarray, start: int, stop: int
) -> None:
    for cell in range(np.uint64(start), np.uint64(stop)):
        column = np.uint32(columns[cell])
        sums[cell] = totals[column]
        totals[column] = 0


@kernel
def _count(
    chunk: np.ndarray,
    weights: np.ndarray,
    slot_rows: np.ndarray,
    starts: np.ndarray,
    positions: np.ndarray,
    totals: np.ndarray,
    lengths: np.ndarray,
    columns: np.ndarray,
    sums: np.ndarray,
) -> int:
    # Unsigned indices spare Numba's test for negative ones. Which columns are new is
    # unpredictable, so the inner loop always lists its column, and advances only if it was.
    window = len(weights) // 2
    in_window = np.zeros(len(weights) // COMPARED + 1, np.uint64)
    for offset, weight in enumerate(weights):
        in_window[offset // COMPARED] |= np.uint64(weight > 0) << np.uint64(offset % COMPARED)
    cells = np.uint64(0)
    for slot, row in enumerate(slot_rows):
        first = cells
        for occurrence in range(starts[slot], starts[slot + 1]):
            ahead = positions[min(occurrence + _LOOKAHEAD, len(positions) - 1)]
            prefetch(chunk, ahead - window)
            prefetch(chunk, ahead)
            prefetch(chunk, ahead + window)
            left = np.uint64(positions[occurrence] - window)
            for group, wanted in enumerate(in_window):
                skipped = np.uint64(group * COMPARED)
                counted = at_most(chunk, left + skipped, row) & wanted
                while counted:
                    place = skipped + lowest_bit(counted)
                    counted &= counted - np.uint64(1)
                    column = np.uint32(chunk[left + place])
                    total = totals[column]
                    columns[cells] = column
                    cells += np.uint64(total == 0)
                    totals[column] = total + weights[place]
        _move_totals(totals, columns, sums, first, cells)
        lengths[slot] = cells - first
    return int(cells)


@kernel
def _add(
    part_starts: np.ndarray,
    part_lengths: np.ndarray,
    part_columns: np.ndarray,
    part_sums: np.ndarray,
    totals: np.ndarray,
    lengths: np.ndarray,
    columns: np.ndarray,
    sums: np.ndarray,
) -> int:
    cells = 0
    for slot in range(len(lengths)):
        first = cells
        for part in range(len(part_starts)):
            start = part_starts[part, slot]
            for cell in range(start, start + part_lengths[part, slot]):
                column = part_columns[cell]
                columns[cells] = column
                cells += totals[column] == 0
                totals[column] += part_sums[cell]
        _move_totals(totals, columns, sums, first, cells)
        lengths[slot] = cells - first
    return cells
