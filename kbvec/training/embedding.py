"""What training returns."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Embedding:
    """Two float32 matrices, (words, dim): skip-gram's input and output, or GloVe's W and W~."""

    input: np.ndarray
    output: np.ndarray
