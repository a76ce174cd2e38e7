"""Random numbers for kernels: SplitMix64, whose whole state is one integer."""

import numpy as np

from kbvec.parallel.intrinsics import kernel

_ALIAS = np.dtype([("threshold", np.uint32), ("alias", np.int32)])
_HALF = np.uint64(32)


def streams(count: int, seed: int, job: int) -> np.ndarray:
    """`count` starting states for a job, so that its numbers depend on no other job."""
    return np.random.SeedSequence(seed, spawn_key=[job]).generate_state(count, np.uint64)


@kernel
def advance(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state, and 64 random bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@kernel
def below(bits: np.uint64, limit: int) -> np.int64:
    """A number from 0 to `limit` - 1, made of the upper half of `bits`."""
    return np.int64(((bits >> _HALF) * np.uint64(limit)) >> _HALF)


@kernel
def shuffle(items: np.ndarray, state: np.uint64) -> None:
    """Put a one-dimensional array of numbers in random order."""
    for last in range(len(items) - 1, 0, -1):
        state, bits = advance(state)
        other = below(bits, last + 1)
        items[last], items[other] = items[other], items[last]


@kernel
def fill_uniform(matrix: np.ndarray, columns: int, limit: float, seed: int) -> None:
    """Fill the first `columns` of `matrix` evenly between -`limit` and `limit`."""
    state = advance(np.uint64(seed))[1]
    for row in range(len(matrix)):
        for column in range(columns):
            state, bits = advance(state)
            matrix[row, column] = np.float32(np.int32(bits)) * np.float32(limit / 2**31)


def alias_table(weights: np.ndarray) -> np.ndarray:
    """Walker's table, from which `draw` picks `i` in proportion to `weights[i]` in one look-up."""
    table = np.empty(len(weights), _ALIAS)
    table["threshold"], table["alias"] = 0, np.arange(len(weights))
    _pair_up(weights * (len(weights) / weights.sum()), table)
    return table


@kernel
def _pair_up(shares: np.ndarray, table: np.ndarray) -> None:
    """Fill each entry whose share is below 1 from one whose share is above."""
    donor = 0
    for start in range(len(shares)):
        entry = start
        while entry <= start and shares[entry] < 1 and table[entry].alias == entry:
            while donor < len(shares) and shares[donor] < 1:
                donor += 1
            if donor == len(shares):
                return
            table[entry].threshold, table[entry].alias = shares[entry] * 2.0**32, donor
            shares[donor] -= 1 - shares[entry]
            entry = donor


@kernel
def draw(table: np.ndarray, bits: np.uint64) -> int:
    """One index from an `alias_table`."""
    entry = below(bits, len(table))
    chosen = table[np.uint64(entry)]
    alias = np.int64(chosen.alias)
    return alias + (entry - alias) * (np.uint32(bits) < chosen.threshold)
