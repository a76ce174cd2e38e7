"""A small network that learns where the fit would move a word, from its vector alone."""

from dataclasses import dataclass

import numpy as np

from kbvec.layers.three.settings import Layer3Settings
from kbvec.progress import Progress
from kbvec.vectors.algebra import dots, unit

_BATCH, _MOST_STEPS = 512, 1500
_RATE, _WARM_UP_STEPS = 0.003, 30


@dataclass(frozen=True, eq=False)
class Network:
    """x ↦ x `direct` + relu(x `first` + `bias`) `second`, where x has a mean square of 1."""

    direct: np.ndarray
    first: np.ndarray
    bias: np.ndarray
    second: np.ndarray

    def forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The hidden layer and the output."""
        hidden = inputs @ self.first
        hidden += self.bias
        np.maximum(hidden, 0, out=hidden)
        return hidden, inputs @ self.direct + hidden @ self.second

    def gradients(self, inputs: np.ndarray, targets: np.ndarray) -> list[np.ndarray]:
        """Each field's gradient of the outputs' summed cosine with the unit `targets`."""
        hidden, output = self.forward(inputs)
        length = np.sqrt(dots(output, output) + 1e-12)[:, None]
        output /= length
        to_output = (targets - output * dots(targets, output)[:, None]) / length
        to_hidden = to_output @ self.second.T
        to_hidden *= hidden > 0
        return [inputs.T @ to_output, inputs.T @ to_hidden, to_hidden.sum(0), hidden.T @ to_output]

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """Unit outputs for unit rows."""
        return unit(self.forward(vectors * vectors.shape[1] ** 0.5)[1])


def untrained_network(dim: int, hidden: int, random: np.random.Generator | None = None) -> Network:
    """One that keeps each vector's direction."""
    first = (random or np.random.default_rng(0)).standard_normal((dim, hidden), np.float32)
    direct, bias = 0.5 * np.eye(dim, dtype=np.float32), np.zeros(hidden, np.float32)
    return Network(direct, first / dim**0.5, bias, np.zeros((hidden, dim), np.float32))


def train_network(
    vectors: np.ndarray,
    targets: np.ndarray,
    chances: np.ndarray,
    settings: Layer3Settings,
    seed: int,
    progress: Progress,
) -> Network:
    """Fit unit `vectors` to unit `targets` with Adam, drawing rows in proportion to `chances`.

    scikit-learn's MLPRegressor has no cosine loss, skip connection or input noise.
    """
    random, dim = np.random.default_rng(seed), vectors.shape[1]
    network = untrained_network(dim, settings.hidden, random)
    parameters = list(vars(network).values())
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    steps = min(_MOST_STEPS, settings.epochs * len(vectors) // _BATCH + 1)
    batches = random.choice(len(vectors), (steps, _BATCH), p=chances / chances.sum())
    # Drawing noise costs as much as a step, so each batch takes a slice of one store.
    noise = settings.noise * random.standard_normal((9 * _BATCH, dim), np.float32)
    for step, batch in enumerate(batches, 1):
        offset = random.integers(8 * _BATCH)
        inputs = vectors[batch] * dim**0.5 + noise[offset : offset + _BATCH]
        schedule = min(1, step / _WARM_UP_STEPS) * (1 - step / (steps + 1))
        rate = _RATE * schedule * (1 - 0.99**step) ** 0.5
        gradients = network.gradients(inputs, targets[batch])
        for value, gradient, mean, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            value += rate * mean / (np.sqrt(square) + 1e-8)
        progress("Layer III: learning the mapper", step, steps)
    return network
