"""`Mapper`: what layer III learns that applies to any vector, with or without constraints."""

from dataclasses import dataclass, fields, replace

import numpy as np

from kbvec.layers.three.network import Network, train_network, untrained_network
from kbvec.layers.three.settings import Layer3Settings
from kbvec.progress import Progress, silent
from kbvec.vectors.algebra import centred_unit, unit
from kbvec.vectors.store import Vectors

_RECOVERED_FROM = 30_000


@dataclass(frozen=True, eq=False)
class Mapper:
    """Centring, whitening and a rotation `align` a vector, and then a network `specialize`s it.

    `trust`, from 0 to 1, is how far the network's result replaces its input.
    """

    centre: np.ndarray
    whitening: np.ndarray
    rotation: np.ndarray
    network: Network
    trust: float = 0.0

    @staticmethod
    def aligning(base: np.ndarray, layer1: np.ndarray, settings: Layer3Settings) -> "Mapper":
        """A mapper that only aligns.

        The strongest directions mostly carry frequency, so they are scaled down. The rotation onto
        `layer1` lets δ move words, and not the whole space.
        """
        from scipy.linalg import orthogonal_procrustes

        vectors = centred_unit(base)
        count, dim = vectors.shape
        variances, axes = np.linalg.eigh(vectors.T @ vectors * (dim / count))
        shrunk = variances.clip(0) + 0.01 + 10 * dim / count  # Few words give noisy variances.
        whitening = (axes * shrunk**-settings.whitening) @ axes.T
        # The product of the two matrices is all that Procrustes needs of them.
        rotation, _ = orthogonal_procrustes(whitening, vectors.T @ layer1)
        return Mapper(base.mean(axis=0), whitening, rotation, untrained_network(dim, 0))

    def trained(
        self,
        aligned: np.ndarray,
        targets: np.ndarray,
        chances: np.ndarray,
        settings: Layer3Settings,
        seed: int,
        progress: Progress,
    ) -> "Mapper":
        """With a network fitted to these rows. Too few show too little of the space to trust it."""
        if not len(aligned):
            return self
        network = train_network(aligned, targets, chances, settings, seed, progress)
        trust = len(aligned) / max(len(aligned), settings.trusted_words)
        return replace(self, network=network, trust=trust)

    def align(self, matrix: np.ndarray) -> np.ndarray:
        return unit((matrix - self.centre) @ (self.whitening @ self.rotation))

    def specialize(self, aligned: np.ndarray) -> np.ndarray:
        return self.trust * self.network(aligned) + (1 - self.trust) * aligned

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        """Unit rows in layer III's space, for rows in that of `base`."""
        return unit(self.specialize(self.align(matrix)))

    def to_arrays(self) -> dict[str, np.ndarray]:
        own = {"centre": self.centre, "whitening": self.whitening, "rotation": self.rotation}
        return own | {"trust": np.array(self.trust)} | vars(self.network)

    @staticmethod
    def from_arrays(arrays: dict[str, np.ndarray]) -> "Mapper":
        network = Network(*(arrays[each.name] for each in fields(Network)))
        aligning = arrays["centre"], arrays["whitening"], arrays["rotation"]
        return Mapper(*aligning, network, float(arrays["trust"]))


def recovered_mapper(base: Vectors, layer1: Vectors, layer3: Vectors) -> Mapper:
    """For a model that stores none: the mapper that is fitted to its own words' vectors."""
    settings = Layer3Settings()
    mapper = Mapper.aligning(base.matrix, layer1.matrix, settings)
    rows = np.arange(min(len(base), _RECOVERED_FROM))
    aligned, targets = mapper.align(base.rows(rows)), unit(layer3.rows(rows))
    return mapper.trained(aligned, targets, np.ones(len(rows)), settings, 0, silent)
