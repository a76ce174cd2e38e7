import numpy as np
import pytest
from scipy.special import expit

from kbvec.parallel import sampling
from kbvec.parallel.lanes import LANES, aligned_zeros, padded
from kbvec.training import glove_kernels, skipgram_kernels


def plain_step(table, inputs, outputs, labels, rate):
    left, right = table[0, inputs], table[1, outputs]
    scores = left @ right.T
    gradients = rate * (labels - expit(scores)) * (np.abs(scores) < 9.94)
    np.add.at(table[0], inputs, gradients @ right)
    np.add.at(table[1], outputs, gradients.T @ left)


def random_table(words, dim):
    table = aligned_zeros(2, words, padded(dim))
    table[:, :, :dim] = np.random.default_rng(dim).normal(0, 1.5 / dim**0.25, (2, words, dim))
    return table


def planned_outputs(table, plan, active, index):
    """The output rows that take part for one target, and their labels."""
    rows = (plan[index, :, : skipgram_kernels.TILE] - table[1].ctypes.data) // table.strides[1]
    chosen = rows[(active[index, :, None] >> np.arange(skipgram_kernels.TILE)) & 1 == 1]
    return chosen, np.arange(len(chosen)) == 0


@pytest.mark.parametrize("dim", [1, 16, 37, 300])
@pytest.mark.parametrize("negative", [1, 5, 15])
def test_lines_follow_the_gradient(dim, negative):
    table, rate, window, state = random_table(9, dim), 1e-4, 3, np.uint64(5)
    start, expected = table.copy(), table.astype(np.float64)
    words, ends = np.int32([0, 1, 2, 2, 3, 4, 5, 0, 6, 7, 8] * 4), np.int32([8, 8, 9, 12, 44])
    noise = sampling.alias_table(np.ones(9))
    plan = skipgram_kernels.plan_tiles(table, words, words, noise, negative, 1, state)
    room = np.empty(2 * window, np.int64), aligned_zeros(window, LANES)
    skipgram_kernels.train_lines(table, words, ends, *plan, window, (rate, rate), *room, state)
    for first, end in zip([0, *ends], ends, strict=False):
        for centre in range(first, end):
            if centre == 0 or (centre + 1) % skipgram_kernels.REACH_RUN == 0:
                state, bits = map(np.uint64, sampling.advance(state))
                reach = 1 + sampling.below(bits, window)
            near = [words[at] for at in range(first, end) if 0 < abs(at - centre) <= reach]
            outputs, labels = planned_outputs(table, *plan, centre)
            assert outputs[0] == words[centre] and words[centre] not in outputs[1:]
            assert len(outputs) <= negative + 1
            plain_step(expected, np.array(near, int), outputs, labels, rate)
    assert np.linalg.norm(table - expected) < 0.01 * np.linalg.norm(expected - start)
    assert not table[:, :, dim:].any()


@pytest.mark.parametrize("dim", [3, 100])
def test_pairs_follow_the_gradient(dim):
    table = random_table(7, dim)
    expected = table.astype(np.float64)
    heads, tails = np.random.default_rng(0).integers(0, 7, (2, 20), np.int32)
    noise = sampling.alias_table(np.arange(7.0))
    plan = skipgram_kernels.plan_tiles(table, tails, heads, noise, 5, 4, np.uint64(1))
    skipgram_kernels.train_listed(table, *plan, (0.1, 0.0), aligned_zeros(LANES))
    for pair, head in enumerate(heads):
        plain_step(expected, [head], *planned_outputs(table, *plan, pair), 0.1 * (1 - pair / 20))
    np.testing.assert_allclose(table, expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_negatives_follow_their_weights(seed):
    random = np.random.default_rng(seed)
    weights = random.pareto(1, 30) * (random.random(30) < 0.8)
    table = sampling.alias_table(weights)
    drawn = [sampling.draw(table, bits) for bits in random.integers(0, 2**64, 20_000, np.uint64)]
    shares = np.bincount(drawn, minlength=30) / len(drawn)
    np.testing.assert_allclose(shares, weights / weights.sum(), atol=0.012)
    assert not shares[weights == 0].any()


@pytest.mark.parametrize("dim", [1, 16, 50])
def test_glove_follows_adagrad(dim):
    random, width, rate = np.random.default_rng(dim), padded(dim), 0.2
    vectors = random.normal(0, 0.3, (2, 6, dim))
    biases, squares, bias_squares = np.zeros((2, 6)), np.ones((2, 6)), np.ones((2, 6))
    table = aligned_zeros(6, 2 * width + LANES)
    table[:, :dim], table[:, width : width + dim] = vectors
    listed = [(*random.integers(0, 6, 2), random.normal(1), random.random()) for _ in range(60)]
    glove_kernels.train_cells(table, np.array(listed, glove_kernels.CELL), dim, rate)
    for row, column, log_count, weight in listed:
        for i, j in {(row, column), (column, row)}:
            fit = vectors[0, i] @ vectors[1, j] + biases[0, i] + biases[1, j]
            error = weight * (fit - log_count)
            moves = rate * error * vectors[1, j], rate * error * vectors[0, i]
            for place, move in zip(((0, i), (1, j)), moves, strict=True):
                vectors[place] -= move / np.sqrt(squares[place])
                biases[place] -= error / np.sqrt(bias_squares[place])
                squares[place] += np.mean(move**2)
                bias_squares[place] += error**2
    np.testing.assert_allclose([table[:, :dim], table[:, width : width + dim]], vectors, atol=1e-4)
    first_bias = 2 * width + glove_kernels.BIASES
    np.testing.assert_allclose(table[:, first_bias : first_bias + 2].T, biases, atol=1e-4)
