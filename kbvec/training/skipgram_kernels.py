"""Skip-gram's step, and the loops that feed it from a corpus or from pairs.

A step takes some input rows and some output rows, of which the first is the target and the others
are negatives. With `g[i, k] = rate * (label[k] - sigmoid(input[i] · output[k]))`, it adds
`g @ output` to the inputs and `g.T @ input` to the outputs. It works in tiles of two inputs by six
outputs, whose twelve sums or gradients stay in registers. Rows are passed as addresses.
Numba frees an array after its last use by name, so arrays used by address belong to the caller.
"""

from typing import Any

import numpy as np
from numba import types

from kbvec.corpus.stored import LINE_BREAK
from kbvec.parallel.intrinsics import inline, intrinsic, kernel
from kbvec.parallel.lanes import LANES, Row, Total, Vector, each_vector, lane_sums, rows_at
from kbvec.parallel.sampling import advance, below, draw

TILE = 6
# So many words in a row share one random reach, which lets the processor predict the loops.
REACH_RUN = 16
# The inputs of one step all move an output before any sees the effect. If their rates add up to
# much more than this, they overshoot and the vectors grow without bound.
_BATCH_RATE = 0.4
# As in gensim, a pair whose score is out of range is skipped, so that one overgrown vector cannot
# pass its size on to every word that draws it as a negative.
_LARGEST_SCORE = 9.94

# Each half of a step prefetches `_STREAMS` rows of the plan, less one for each of its inputs, up to
# so many tiles ahead. A steady trickle hides the memory's delay, whereas a burst would stall.
_STREAMS = 5
_PREFETCH_TILES = 4
_TILE_BYTES = 8 * (TILE + 1)


def _sigmoid(score: Vector) -> Vector:
    """(1 + tanh(score / 2)) / 2, by Lambert's continued fraction for tanh, to within 0.0001."""
    half = (score * 0.5).clip(_LARGEST_SCORE / 2)
    square = half * half
    above = ((square + 378) * square + 17325) * square + 135135
    under = ((square * 56 + 6300) * square + 124740) * square + 270270
    return half * above / under + 0.5


def _tile_functions(height: int) -> tuple[Any, Any]:
    """The two halves of a step on `height` inputs. Lane `TILE * i + k` belongs to `g[i, k]`."""
    address = types.int64

    @intrinsic
    def score(
        typing: Any,
        inputs: Any,
        outputs: Any,
        vectors: Any,
        gradients: Any,
        targets: Any,
        active: Any,
        rate: Any,
        upcoming: Any,
    ) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
            inputs, outputs, vectors, gradients, targets, active, rate, upcoming = values
            input_rows = rows_at(builder, inputs, height)
            output_rows = rows_at(builder, outputs, TILE)
            upcoming_rows = rows_at(builder, upcoming, _STREAMS - height)
            dots = [Total(builder) for _ in range(height * TILE)]
            with each_vector(builder, vectors) as at:
                left, right = [row[at] for row in input_rows], [row[at] for row in output_rows]
                for row in upcoming_rows:
                    row.prefetch(at)
                for lane, dot in enumerate(dots):
                    dot.add(left[lane // TILE] * right[lane % TILE])
            labels = Vector.of(builder, 1).only(targets)
            scores = lane_sums([dot.value for dot in dots])
            errors = (labels - _sigmoid(scores)).only(scores.within(_LARGEST_SCORE))
            Row(builder, gradients)[0] = (errors * Vector.of(builder, rate)).only(active)

        return types.void(*[address] * 6, types.float32, address), emit

    @intrinsic
    def update(
        typing: Any, inputs: Any, outputs: Any, vectors: Any, gradients: Any, upcoming: Any
    ) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
            inputs, outputs, vectors, gradients, upcoming = values
            input_rows = rows_at(builder, inputs, height)
            output_rows = rows_at(builder, outputs, TILE)
            upcoming_rows = rows_at(builder, upcoming, _STREAMS - height)
            gains = [Row(builder, gradients).spread(lane) for lane in range(height * TILE)]
            with each_vector(builder, vectors) as at:
                for row in upcoming_rows:
                    row.prefetch(at)
                left, right = [row[at] for row in input_rows], [row[at] for row in output_rows]
                for i, row in enumerate(input_rows):
                    _add_products(row, at, gains[TILE * i : TILE * (i + 1)], right)
                for k, row in enumerate(output_rows):
                    _add_products(row, at, gains[k::TILE], left)

        return types.void(*[address] * 5), emit

    return score, update


def _add_products(row: Row, at: Any, gains: list[Vector], vectors: list[Vector]) -> None:
    # Reading the row afresh keeps every update of a word that is twice in the tile.
    total = row[at]
    for gain, vector in zip(gains, vectors, strict=True):
        total = total + gain * vector
    row[at] = total


_score_one, _update_one = _tile_functions(1)
_score_two, _update_two = _tile_functions(2)


@inline
def _step(
    inputs: int,
    count: int,
    outputs: int,
    active: int,
    has_target: bool,
    vectors: int,
    gradients: int,
    rate: float,
    cursor: int,
) -> int:
    """Update `count` inputs and one tile of outputs. Returns how far prefetching has come.

    `inputs` is the address of a list of row addresses, and `outputs` and `cursor` point into the
    plan. Bit `k` of `active` says whether output `k` takes part. `gradients` is aligned room for
    8 floats an input.
    """
    both = 1 + (1 << TILE)
    targets, lanes = has_target * both, active * both
    cursor, limit = max(cursor, outputs + _TILE_BYTES), outputs + _PREFETCH_TILES * _TILE_BYTES
    # All scores come first, because they do not wait for one another.
    for i in range(0, count, 2):
        rows, room, height = inputs + 8 * i, gradients + 32 * i, min(count - i, 2)
        if height == 2:
            _score_two(rows, outputs, vectors, room, targets, lanes, rate, cursor)
        else:
            _score_one(rows, outputs, vectors, room, targets, lanes, rate, cursor)
        cursor = min(cursor + 8 * (_STREAMS - height), limit)
    for i in range(0, count, 2):
        rows, room, height = inputs + 8 * i, gradients + 32 * i, min(count - i, 2)
        if height == 2:
            _update_two(rows, outputs, vectors, room, cursor)
        else:
            _update_one(rows, outputs, vectors, room, cursor)
        cursor = min(cursor + 8 * (_STREAMS - height), limit)
    return cursor


@kernel
def thin_out(
    ids: np.ndarray, rows: np.ndarray, keep: np.ndarray, state: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the known words that stay, each with chance `keep[id] / 2³²`, and line ends."""
    kept = np.empty(len(ids), np.int32)
    ends = np.empty(len(ids) + 1, np.int32)
    words = lines = 0
    for token in ids:
        state, bits = advance(state)
        row = rows[np.uint32(token)]
        kept[np.uint64(words)] = row
        words += np.uint32(bits) < keep[np.uint32(token)]
        if row == LINE_BREAK:
            ends[lines] = words
            lines += 1
    ends[lines] = words
    return kept[:words], ends[: lines + 1]


@kernel
def plan_tiles(
    table: np.ndarray,
    targets: np.ndarray,
    newcomers: np.ndarray,
    noise: np.ndarray,
    negative: int,
    sharing: int,
    state: np.uint64,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw the negatives, anew after every `sharing` targets, and list each tile's rows.

    Returns (targets + spare, tiles, TILE + 1) addresses and (targets, tiles) bits of the active
    outputs. The last address of a tile is the input row of its target's newcomer, to prefetch.
    """
    tiles = negative // TILE + 1
    plan = np.empty((len(targets) + _PREFETCH_TILES + 1, tiles, TILE + 1), np.int64)
    plan[len(targets) :] = 0
    active = np.empty((len(targets), tiles), np.uint8)
    inputs, row_bytes = np.int64(table.ctypes.data), table.strides[1]
    outputs = inputs + table.strides[0]
    drawn = np.empty(tiles * TILE, np.int64)
    uses = 0
    for index in range(len(targets)):
        if uses == 0:
            uses = sharing
            for k in range(negative):
                state, bits = advance(state)
                drawn[k + 1] = draw(noise, bits)
        uses -= 1
        target = targets[index]
        for tile in range(tiles):
            taking_part = np.int64(tile == 0)
            for k in range(TILE):
                place = tile * TILE + k
                row = drawn[place] if 0 < place <= negative else target
                plan[index, tile, k] = outputs + row * row_bytes
                taking_part |= np.int64(row != target) << k
            plan[index, tile, TILE] = inputs + newcomers[index] * row_bytes
            active[index, tile] = taking_part
    return plan, active


@kernel
def train_lines(
    table: np.ndarray,
    words: np.ndarray,
    ends: np.ndarray,
    plan: np.ndarray,
    active: np.ndarray,
    window: int,
    rates: tuple[float, float],
    context: np.ndarray,
    gradients: np.ndarray,
    state: np.uint64,
) -> None:
    """Let each word's context, up to a random reach within `window`, predict it.

    `table` is (2, words, padded dim): inputs, then outputs. The rate moves between `rates`.
    """
    base, row_bytes = np.int64(table.ctypes.data), table.strides[1]
    inputs, room = np.int64(context.ctypes.data), np.int64(gradients.ctypes.data)
    outputs = cursor = np.int64(plan.ctypes.data)
    vectors, slope = table.shape[2] // LANES, (rates[1] - rates[0]) / max(len(words), 1)
    state, bits = advance(state)
    batch = 2 * max(1, int(_BATCH_RATE / 2 / rates[0]))
    start, reach = 0, 1 + below(bits, window)
    for end in ends:
        for centre in range(start, end):
            if centre % REACH_RUN == REACH_RUN - 1:
                state, bits = advance(state)
                reach = 1 + below(bits, window)
            first = max(start, centre - reach)
            count = min(end, centre + reach + 1) - first - 1
            for i in range(count):
                context[i] = base + row_bytes * words[np.uint64(first + i + (first + i >= centre))]
            rate = np.float32(rates[0] + slope * centre)
            for tile in range(plan.shape[1]):
                lanes = active[centre, tile]
                for done in range(0, count, batch):
                    some, size = inputs + 8 * done, min(batch, count - done)
                    cursor = _step(
                        some, size, outputs, lanes, tile == 0, vectors, room, rate, cursor
                    )
                outputs += _TILE_BYTES
        start = end


@kernel
def train_listed(
    table: np.ndarray,
    plan: np.ndarray,
    active: np.ndarray,
    rates: tuple[float, float],
    gradients: np.ndarray,
) -> None:
    """Let the newcomer of each target in `plan` predict it."""
    room = np.int64(gradients.ctypes.data)
    outputs = np.int64(plan.ctypes.data)
    vectors, slope = table.shape[2] // LANES, (rates[1] - rates[0]) / len(active)
    for pair in range(len(active)):
        rate = np.float32(rates[0] + slope * pair)
        for tile in range(plan.shape[1]):
            head, lanes = outputs + 8 * TILE, active[pair, tile]
            cursor = outputs + 3 * _TILE_BYTES
            _step(head, 1, outputs, lanes, tile == 0, vectors, room, rate, cursor)
            outputs += _TILE_BYTES
